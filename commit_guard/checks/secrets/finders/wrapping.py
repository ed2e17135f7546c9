"""Percent-encoding, JSON escapes and HTML entities, which can hide a secret by accident."""

from collections.abc import Iterator
from re import Match

from commit_guard.checks.secrets.text import Text, compiled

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
