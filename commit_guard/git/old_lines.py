"""Telling which lines of a file are added, by comparing it with its older versions.

A line is added if it stands in an edited part of the file, and no edited part of an older version
has it. So a line that only moves is not added: it publishes nothing new.
"""

from collections.abc import Iterable

from commit_guard.core.change import Hunk
from commit_guard.core.hunks import hunks_without_added, pieces, whole_hunks

# A file of one piece, or the blocks of any file.
Content = bytes | Iterable[bytes]
Span = tuple[int, int]

# Further lines of a large file's old versions are forgotten, and so count as added.
MOST_OLD_LINES = 600_000
# Equal text is skipped in steps of these sizes, since Python compares slices quickly.
_STEPS = (2048, 256, 32)
# After an edit, the texts are taken to go on alike if they share this many bytes.
_PROBE_BYTES = 64
_SHORTEST_EDIT = 256
_LONG_LINE_BYTES = 256
_UNTOUCHED = b"\1" * 10  # the flags of so many old lines in a row


class OldLines:
    """The older versions of one file."""

    def __init__(self) -> None:
        self._text = b""  # the first version, unless it is large
        self._hashes: set[int] = set()  # of the lines of all others, and of its replaced lines

    def add(self, content: Content) -> None:
        if isinstance(content, bytes) and not self._text:
            self._text = content
            return
        for text, _ in pieces(_blocks(content)):
            if len(self._hashes) < MOST_OLD_LINES:
                self._hashes.update(map(hash, text.split(b"\n")))

    def hunks_of(self, path: str, content: Content) -> Iterable[Hunk]:
        """Every piece of the new version, whether or not it has added lines."""
        if not (self._text or self._hashes):
            return whole_hunks(path, _blocks(content))
        if isinstance(content, bytes):
            return [self._compared(Hunk(path, 1, content, []))]
        return map(self._compared, hunks_without_added(path, content))

    def _compared(self, hunk: Hunk) -> Hunk:
        old, new = self._text, hunk.text
        old_edits, new_edits = _edits(old, new)
        hunk.replaced = b"".join([old[start:end] for start, end in _whole_lines(old, old_edits)])
        replaced_lines = hunk.replaced.removesuffix(b"\n").split(b"\n")
        self._hashes.update(map(hash, replaced_lines))
        _mark_added(hunk, _whole_lines(new, new_edits), self._hashes)
        if len(hunk.replaced) > _LONG_LINE_BYTES * len(replaced_lines):
            # Most of so long a line may be as it was.
            hunk.new_spans = min(hunk.new_spans or [], new_edits, key=_total_size)
        return hunk


def _blocks(content: Content) -> Iterable[bytes]:
    return [content] if isinstance(content, bytes) else content


def _mark_added(hunk: Hunk, stretches: list[Span], old_hashes: set[int]) -> None:
    """Each of `stretches` is whole lines, of which some may be added."""
    text, number, counted_to = hunk.text, hunk.line, 0
    hunk.new_spans = []
    for start, end in stretches:
        lines = text[start:end].removesuffix(b"\n").split(b"\n")
        flags = bytes(map(old_hashes.__contains__, map(hash, lines))) + _UNTOUCHED
        first = flags.find(0)
        if first < 0:
            continue
        number += text.count(b"\n", counted_to, start)
        counted_to = place = start
        done = 0
        while first >= 0:
            # Edits that are near each other make one span.
            last = flags.find(_UNTOUCHED, first)
            span_start = place + sum(map(len, lines[done:first])) + first - done
            place = span_start + sum(map(len, lines[first:last])) + last - first
            hunk.new_spans.append((span_start, place))
            while 0 <= first < last:
                done = flags.find(1, first)
                hunk.added.append(range(number + first, number + done))
                first = flags.find(0, done)


def _total_size(spans: list[Span]) -> int:
    return sum([end - start for start, end in spans])


def _edits(old: bytes, new: bytes) -> tuple[list[Span], list[Span]]:
    """The spans of each text outside which the two are the same. They have some slack."""
    old_edits, new_edits = [], []
    in_old = in_new = 0
    while not (len(old) - in_old == len(new) - in_new and old.endswith(new[in_new:])):
        for step in _STEPS:
            last = len(new) - step
            while in_new <= last and old.startswith(new[in_new : in_new + step], in_old):
                in_old += step
                in_new += step
        old_end, new_end = _next_match(old, in_old, new, in_new)
        old_edits.append((in_old, old_end))
        new_edits.append((in_new, new_end))
        in_old, in_new = old_end, new_end
    return old_edits, new_edits


def _next_match(old: bytes, in_old: int, new: bytes, in_new: int) -> tuple[int, int]:
    """Where the texts go on alike after an edit, or else their ends.

    A match in the wrong place does no harm: the lines that it skips count as replaced.
    """
    distance = _SHORTEST_EDIT
    while (place := in_new + distance) + _PROBE_BYTES <= len(new):
        found = old.find(new[place : place + _PROBE_BYTES], in_old, in_old + 8 * distance)
        if found >= 0:
            return found, place
        distance *= 2
    return len(old), len(new)


def _whole_lines(text: bytes, spans: list[Span]) -> list[Span]:
    """The stretches of lines that the spans touch."""
    stretches: list[Span] = []
    done = 0
    for start, end in spans:
        if end < done:
            continue
        if start < done:
            start = stretches.pop()[0]
        done = text.find(b"\n", end) + 1 or len(text) + 1
        stretches.append((text.rfind(b"\n", 0, start) + 1, done))
    return stretches
