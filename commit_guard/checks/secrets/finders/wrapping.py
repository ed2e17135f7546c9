"""Undoing what hides a secret by accident: base64, percent-encoding and JSON escapes."""

from __future__ import annotations

from commit_guard.checks.secrets.text import TOKEN_BYTES, Text, compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from re import Match

# The escapes of : / = _ - + and the quote, which are what a token or its name would need.
KEYWORDS = (
    *("%3a", "%2f", "%3d", "%5f", "%2d", "%2b", "%22", "\\/", "&quot;", "&#34;", "&#39;"),
    *("\\u002", "\\u003d", "\\u005f"),
)

# What lies under more layers than this is not read, so it is reported under this rule.
MOST_LAYERS, TOO_DEEP = 8, "deeply-encoded"

# JSON inside JSON doubles the backslashes. They are all one layer.
_ESCAPE = rb"%([2-7][0-9A-Fa-f])|\\(?<!\\\\)\\*+(?:u00([2-7][0-9A-Fa-f])|/)|&quot;|&#3[49];"
_REACH = 2048
_STANDARD = bytes.maketrans(b"-_", b"+/")
_NOT_BASE64 = bytes(range(256)).translate(None, TOKEN_BYTES)
_PRINTABLE = bytes([9, 10, 13, *range(32, 127)])


def from_base64(encoded: bytes) -> bytes:
    """Of either alphabet, with or without padding and line breaks. It never fails."""
    from binascii import a2b_base64

    digits = encoded.translate(_STANDARD, _NOT_BASE64)
    return a2b_base64(digits[: len(digits) - (len(digits) % 4 == 1)] + b"==")


def holds_text(encoded: bytes) -> bool:
    return len(from_base64(encoded[:48]).replace(b"\0", b"").translate(None, _PRINTABLE)) == 0


def escaped_spans(text: Text, places: list[int]) -> Iterator[tuple[int, int]]:
    """The line around each escape, or as much of a long one as a token could take."""
    start = end = 0
    for place in places:
        if place < end and text.data[end : end + 1] in (b"\n", b""):
            continue
        if place - _REACH > end or b"\n" in text.data[end:place]:
            if end:
                yield start, end
            start = place - len(text.before(place, _REACH))
        if place + _REACH // 2 > end:
            end = place + len(text.after(place, _REACH))
    yield start, end


def unescape(escaped: bytes) -> bytes:
    return bytes(compiled(_ESCAPE).sub(_character, escaped))


def places_before_unescaping(escaped: bytes, places: list[int]) -> dict[int, int]:
    """Where each place in unescape(escaped) came from."""
    origins, waiting, lost = {}, sorted(places, reverse=True), 0
    for match in compiled(_ESCAPE).finditer(escaped):
        while waiting and waiting[-1] + lost <= match.start():
            place = waiting.pop()
            origins[place] = place + lost
        lost += len(match[0]) - 1
    return origins | {place: place + lost for place in waiting}


def _character(match: Match[bytes]) -> bytes:
    if digits := match[1] or match[2]:
        return bytes([int(digits, 16)])
    return b"/" if match[0].endswith(b"/") else b'"'
