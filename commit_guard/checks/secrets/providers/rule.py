"""The shape of a provider rule."""

from __future__ import annotations


class Rule:
    """One credential format that its issuer has published.

    `pattern` is a regular expression, compiled as bytes only once one of the lower-case `keywords`
    is seen, and searched in a window around that keyword. The secret is its group 1, if it has
    one, or else all that it matches. The engine rejects a secret that a letter or digit touches,
    and one that is filler, so a pattern need not.

    `remedy` says where to revoke the credential.

    An `anchored` pattern starts where its keyword does, so it is tried only there: that keeps a
    common keyword cheap. A credential with no prefix may give a `run_length`, and is then also
    looked for around each run of exactly so many token characters.
    """

    __slots__ = ("id", "provider", "keywords", "pattern", "remedy", "anchored", "run_length")

    def __init__(
        self,
        id: str,
        provider: str,
        keywords: tuple[str, ...],
        pattern: str,
        remedy: str,
        *,
        anchored: bool = False,
        run_length: int = 0,
    ) -> None:
        self.id = id
        self.provider = provider
        self.keywords = keywords
        self.pattern = pattern
        self.remedy = remedy
        self.anchored = anchored
        self.run_length = run_length

    def advice(self) -> str:
        return f"Its owner can {self.remedy[0].lower()}{self.remedy[1:]}"


UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_OPENERS = " \t\n\"'`=:>("


def at_start(prefix: str, after_comma: bool = True) -> tuple[str, ...]:
    """Keywords for a prefix that is common inside words, as `re_` is in `ignore_case`.

    Source maps are full of `,EAAA` and its like: such a prefix cannot count after a comma.
    """
    openers = _OPENERS + "," if after_comma else _OPENERS
    return tuple([opener + prefix for opener in openers])


def before_hex(prefix: str) -> tuple[str, ...]:
    """Keywords for a common prefix that, in a credential, a hexadecimal digit follows."""
    return tuple([prefix + digit for digit in "0123456789abcdef"])
