"""Values whose name is not joined to them: it stands earlier on the line, or is the file's."""

from __future__ import annotations

from commit_guard.checks.secrets.finders.literals import key_bytes
from commit_guard.checks.secrets.judging.names import kind_of, whole_name
from commit_guard.checks.secrets.text import (
    APP_PASSWORD,
    INDIRECT,
    KEY,
    PASSWORD,
    SECRET,
    SETTING,
    Candidate,
    Secret,
    Text,
    compiled,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from re import Match

_SOLE_WORD = rb"\s*+([!-9;<>-~]++=*+|" + APP_PASSWORD + rb")\s*"
# What may stand between a name and its string.
_GIVES_VALUE = (
    rb"(?:^(?:: | As | ?\{ ?get)[^=,(#]*="  # a type
    rb"|^[\s:=,)\]]*+(?:->|to|\{|\[|<<|\|\|=)|^(?:\(\))?:? \w+ ?\{ return"  # a pair, a block
    rb"|^[^,;]*(?:\?| else)"  # a choice
    rb"|\W[Dd]efault\w*[ =(]*"
    rb") *[bru@L]?\Z"
)


def string_after_name(text: Text, match: Match[bytes]) -> Candidate | None:
    """The match's groups are the end of a name, a gap, quotes, and the string in them."""
    name = whole_name(text, match)[1]
    kind, (_, gap, quotes, value) = kind_of(name), match.groups()
    if kind is None or kind == KEY:
        return None
    is_nested = gap.strip() in (b"=", b":", b",") and len(quotes) > 1
    if is_nested or compiled(_GIVES_VALUE).search(gap):
        return Candidate(match.start(4), value, kind, INDIRECT, name)
    return None


def sole_value(text: Text) -> Iterator[Secret]:
    """A file such as master.key or token.txt names the one word that it holds."""
    is_wallet = text.name == "id.json" or text.name.endswith(("keypair.json", "wallet.json"))
    if is_wallet and text.data.count(b",") == 63 and (key := key_bytes(text, 1, SECRET)):
        yield key
    name = text.name.removesuffix(".txt").encode(errors="replace")
    kind = kind_of(name)
    word = compiled(_SOLE_WORD).fullmatch(text.data) if kind in (PASSWORD, SECRET) else None
    if kind and word:
        found = Candidate(word.start(1), word[1], kind, SETTING, name)
        found.is_stored = True
        yield found
