"""A value that is known to be a secret is found by itself, whatever its shape or place.

Nothing of it leaves the process: a finding names its variable, and has no fingerprint.
"""

import re
from binascii import b2a_base64
from functools import cached_property

from commit_guard.checks.secrets.text import TOKEN_BYTES, Secret, Text, compiled
from commit_guard.core.finding import KNOWN_SECRET

_ALPHANUMERIC = TOKEN_BYTES[:62]
_WORDS_ONLY = bytes(byte if byte in _ALPHANUMERIC else ord(" ") for byte in range(256))
_LONGEST_KEYWORD = 24
# What XML, SQL, Compose files, forms and base64 for URLs write for a character.
_OTHER_SPELLINGS = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "''|&apos;"}
_OTHER_SPELLINGS |= {"$": r"\$\$", " ": r"\+", "+": "-", "/": "_"}


class KnownValue:
    """What the variable `name` holds in `source`. The engine takes it as one more rule.

    `kind` is what its name promises, if anything.
    """

    id = KNOWN_SECRET

    def __init__(
        self, value: bytes, kind: str | None, name: str, source: str, *, gives_way: bool = False
    ) -> None:
        self.value = value
        self.kind = kind
        self.name = name
        self.source = source
        self._gives_way = gives_way
        self._in_base64 = [_base64_after(offset, value) for offset in range(3)]
        self.keywords = tuple({_keyword(spelling) for spelling in (value, *self._in_base64)} - {""})

    def __repr__(self) -> str:
        return f"<KnownValue {self.name} in {self.source}>"

    @cached_property
    def is_secret(self) -> bool:
        """False for filler and plain words. Judging is slow, so it waits for a match."""
        from commit_guard.checks.secrets.known.judging import is_secret

        return is_secret(self.value, self.kind)

    def find(self, text: Text, places: list[int]) -> list[Secret]:
        """The value as it is, escaped, percent-encoded or in base64."""
        if not self.is_secret:
            return []
        secrets = []
        for match in compiled(self._pattern).finditer(text.data):
            start, end = match.span() if match["plain"] else _whole_digits(text, *match.span())
            secret = Secret(self.id, start, end, self.value, advice=self.advice(text.path))
            secret.is_wrapped = not match["plain"]
            secret.gives_way = self._gives_way
            secrets.append(secret)
        return secrets

    def advice(self, path: str) -> str:
        if path == self.source.lower():
            return f"{self.source} holds your own secrets, such as {self.name}. Keep it out of git."
        origin = f"This is the secret that {self.name} holds in {self.source}."
        return f"{origin} Read {self.name} from the environment." if path else origin

    @cached_property
    def _pattern(self) -> bytes:
        encoded = b"|".join(map(_any_spelling, self._in_base64))
        return b"(?P<plain>%s)|%s" % (_any_spelling(self.value), encoded)


def _base64_after(offset: int, value: bytes) -> bytes:
    """The digits that the value alone decides, when `offset` other bytes come before it."""
    digits = b2a_base64(bytes(offset) + value, newline=False)
    return digits[(offset * 4 + 2) // 3 : (offset + len(value)) * 4 // 3]


def _keyword(spelling: bytes) -> str:
    """Its longest run of letters and digits, which no escaping changes."""
    runs = spelling.translate(_WORDS_ONLY).split()
    return max(runs, key=len, default=b"")[:_LONGEST_KEYWORD].decode()


def _whole_digits(text: Text, start: int, end: int) -> tuple[int, int]:
    """In base64, the digit on each side holds some bits of the value too."""
    before, after = text.before(start, 1), text.after(end, 3)
    start -= len(before) - len(before.rstrip(TOKEN_BYTES))
    return start, end + len(after) - len(after.lstrip(TOKEN_BYTES + b"="))


def _any_spelling(value: bytes) -> bytes:
    characters = value.decode(errors="surrogateescape")
    pattern = "".join(map(_any_escape, characters)).encode(errors="surrogateescape")
    is_hexadecimal = not value.strip(b"0123456789abcdefABCDEF-")
    return b"(?i:%s)" % pattern if is_hexadecimal else pattern


def _any_escape(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    percent = "".join(f"%{byte:02x}" for byte in character.encode(errors="surrogateescape"))
    code = ord(character)
    spellings = [rf"(?i:{percent}|\\u{code:04x}|&#0*{code};|&#x0*{code:x};)"]
    if character in _OTHER_SPELLINGS:
        spellings.append(_OTHER_SPELLINGS[character])
    spellings.append(r"\\{0,3}" + re.escape(character))
    return f"(?:{'|'.join(spellings)})"
