"""Long strings of token characters, which no keyword announces."""

from commit_guard.checks.secrets.text import TOKEN_BYTES, Text

SHORTEST = 32

_MASK = bytes([120 if byte in TOKEN_BYTES else 32 for byte in range(256)])  # "x" or a space
_SHORTEST_WRAPPED = 60
_DIGESTS = (b"sha512-", b"sha384-", b"sha256-", b"sha1-")  # lock files are full of these


def long_strings(text: Text, windows: list[tuple[int, int]] | None = None) -> list[tuple[int, int]]:
    """Where those that could be random start and end: in the whole text, or in these spans.

    A block of wrapped base64 is one string.
    """
    if windows is None:
        return _long_strings(text.data)
    spans = []
    for offset, window_end in windows:
        if strings := _long_strings(text.data[offset:window_end]):
            spans += [(offset + start, offset + end) for start, end in strings]
    return spans


def _long_strings(data: bytes) -> list[tuple[int, int]]:
    # Searching a mask is eight times as fast as a pattern.
    mask = data.translate(_MASK)
    spans: list[tuple[int, int]] = []
    for start, end in runs(mask, SHORTEST):
        if spans and start < spans[-1][1]:
            continue
        string = data[start:end]
        is_after_dot = data[start - 1 : start] == b"."  # the last part of a token may lack digits
        has_digit = len(string.translate(None, b"0123456789")) < len(string)
        if not (has_digit or is_after_dot) or string.startswith(_DIGESTS):
            continue
        if data[start - 1 : start + 1] in (b"\\n", b"\\t", b"\\r"):
            start += 1
        if end - start >= _SHORTEST_WRAPPED and may_be_base64(string):
            end = _end_of_block(data, mask, end, end - start)
        spans.append((start, end))
    return spans


def padded_end(text: Text, end: int) -> int:
    return end + text.data.startswith(b"=", end) + text.data.startswith(b"==", end)


def may_be_base64(string: bytes) -> bool:
    """False for words, paths, hexadecimal digits and alphabets."""
    letters = string.translate(None, b"0123456789")
    if len(letters) == len(string) or not letters.strip(b"abcdef"):
        return False
    if string.islower() and not string.isalnum():
        return False
    return not (b"0123456789" in string and b"ABCDEFGH" in string)


def runs(mask: bytes, shortest: int) -> list[tuple[int, int]]:
    """The spans of `shortest` or more "x" in a mask of "x" and spaces."""
    # Backwards, a search can skip a run's length at every space, and is twice as fast.
    spans, place, run = [], len(mask), b" " + b"x" * shortest
    while (place := mask.rfind(run, 0, place)) >= 0:
        spans.append((place + 1, _end_of_run(mask, place + shortest)))
    if mask.startswith(run[1:]):
        spans.append((0, _end_of_run(mask, 0)))
    return spans[::-1]


def _end_of_run(mask: bytes, place: int) -> int:
    end = mask.find(b" ", place)
    return end if end >= 0 else len(mask)


def _end_of_block(data: bytes, mask: bytes, end: int, width: int) -> int:
    """Wrapped lines have one width, but for the last, which ends the block."""
    line_width = width
    while line_width == width and data.startswith((b"\n", b"\r\n"), end):
        start = mask.find(b"x", end, end + 80)
        if start < 0 or data[end:start].strip():
            break
        line_end = _end_of_run(mask, start)
        line_width = line_end - start
        if line_width > width or data[line_end : line_end + 4].lstrip(b"=")[:1] not in b"\r\n":
            break
        end = line_end
    return end
