"""The allow comments of detect-secrets and of the other scanners."""

from collections.abc import Iterator

from commit_guard.checks.secrets.text import Text, compiled

# These count anywhere in a comment, and allow its own line. The last is ggshield's.
_MARKS = (
    "gitleaks:allow",
    "betterleaks:allow",
    "trufflehog:ignore",
    "kingfisher:ignore",
    "ggignore",
)
KEYWORDS = ("allowlist", "whitelist", *_MARKS)

_REACH = 2000
_OPENER = rb"(?:#|//|/\*|--|;|%|'|\bREM\b)"
_PRAGMA_LEAD = _OPENER + rb"[ \t#]{0,40}pragma: ?\Z"
_PRAGMA = rb"(?:allow|white)list([ -]nextline)?[ -]secret"
_MARK = rb"(?<![\w.-])(?:%s)(?![\w-])" % "|".join(_MARKS).encode()
_STRING = rb"""(?<![\w\\])[bfru]{0,2}(["'`])(?>(?:\\.|(?!\1).)*)\1"""


def find(text: Text, places: list[int]) -> Iterator[tuple[int, bool]]:
    """Each comment's place, and whether it is about the next line rather than its own."""
    done = 0
    for place in places:
        if place < done:
            continue
        lead, rest = text.before(place, _REACH), text.after(place, _REACH)
        if compiled(_MARK).match(text.data, place):
            is_next_line = False
        elif b"pragma:" in lead[-8:] and (pragma := compiled(_PRAGMA).match(rest)):
            opener = compiled(_PRAGMA_LEAD).search(lead[-60:])
            is_next_line = bool(pragma[1])
            if not opener or (is_next_line and lead[: -len(opener[0])].strip(b" \t<!/#")):
                continue
        else:
            continue
        done = place + len(rest)
        if _is_comment(text, lead, rest):
            yield place, is_next_line


def _is_comment(text: Text, lead: bytes, rest: bytes) -> bool:
    """False where the words are only quoted, in a string or in prose."""
    line = lead + rest
    if text.suffix != "ipynb":  # there, every line of code is a string
        line = compiled(_STRING).sub(lambda string: b" " * len(string[0]), line)
    outside = line[: len(lead)].replace(b"://", b"")
    is_quoted = line[len(lead) : len(lead) + 1] == b" "
    return not is_quoted and bool(compiled(_OPENER).search(outside))
