"""Telling which lines of a file are added, by comparing it with its older versions.

A line is added if it stands in an edited part of the file, and no edited part of an older version
has it. So a line that only moves is not added: it publishes nothing new.
"""

from __future__ import annotations

from commit_guard.core.hunks import hunks_without_added, pieces, whole_hunks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from commit_guard.core.change import Hunk

    Span = tuple[int, int]

# Further lines of a large file's old versions are forgotten, and so count as added.
MOST_OLD_LINES = 600_000
# Equal text is skipped in steps of these sizes, since Python compares slices quickly.
_STEPS = (2048, 256, 32)
# After an edit, the texts are taken to go on alike if they share this many bytes.
_PROBE_BYTES = 64
_SHORTEST_EDIT = 256


class OldLines:
    """The older versions of one file."""

    def __init__(self) -> None:
        self._text = b""  # the usual case: one version, of one piece
        self._hashes: set[int] = set()

    def add(self, blocks: Iterable[bytes]) -> None:
        for text, _ in pieces(blocks):
            if not (self._text or self._hashes):
                self._text = text
                continue
            for each in (self._text, text):
                if each and len(self._hashes) < MOST_OLD_LINES:
                    self._hashes.update(map(hash, each.split(b"\n")))
            self._text = b""

    def hunks_of(self, path: str, blocks: Iterable[bytes]) -> Iterator[Hunk]:
        """Every piece of the new version, whether or not it has added lines."""
        if not (self._text or self._hashes):
            return whole_hunks(path, blocks)
        return (self._compared(hunk) for hunk in hunks_without_added(path, blocks))

    def _compared(self, hunk: Hunk) -> Hunk:
        if self._hashes:
            whole = [(0, len(hunk.text))]
            _mark_added(hunk, whole, lambda lines: map(self._hashes.__contains__, map(hash, lines)))
            return hunk
        old, new = self._text, hunk.text
        old_edits, new_edits = _edits(old, new)
        hunk.replaced = b"".join([old[start:end] for start, end in _whole_lines(old, old_edits)])
        is_replaced = set(hunk.replaced.removesuffix(b"\n").split(b"\n")).__contains__
        _mark_added(hunk, _whole_lines(new, new_edits), lambda lines: map(is_replaced, lines))
        # Most of a long line may be as it was.
        hunk.new_spans = min(hunk.new_spans or [], new_edits, key=_total_size)
        return hunk


def _mark_added(
    hunk: Hunk, stretches: list[Span], are_old: Callable[[list[bytes]], Iterable[bool]]
) -> None:
    """Each of `stretches` is whole lines, of which some may be added."""
    text, number, counted_to = hunk.text, hunk.line, 0
    hunk.new_spans = spans = []
    for stretch_start, stretch_end in stretches:
        number += text.count(b"\n", counted_to, stretch_start)
        counted_to = end = stretch_start
        lines = text[stretch_start:stretch_end].split(b"\n")
        if not lines[-1]:
            lines.pop()
        flags = bytes(are_old(lines)) + b"\1"
        last = 0
        while (first := flags.find(0, last)) >= 0:
            start = end + sum(map(len, lines[last:first])) + first - last
            last = flags.find(1, first)
            end = start + sum(map(len, lines[first:last])) + last - first
            hunk.added.append(range(number + first, number + last))
            spans.append((start, end))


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
