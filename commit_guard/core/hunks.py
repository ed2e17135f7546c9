"""Cutting a file of any size into Hunks, and telling which of their lines are added."""

from __future__ import annotations

import os

from commit_guard.core.change import ADDED, File, Hunk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

HUNK_BYTES = 1 << 20
# Longer than any credential, so that each lies whole in at least one hunk.
OVERLAP_BYTES = 1 << 14
# Further lines of a large file's old versions are forgotten, and so count as added.
MOST_OLD_LINES = 600_000
# Where a hunk may end, best first: after a line, a row of an SQL INSERT, a statement or a word.
_BREAKS = (b"\n", b"),", b";", b",", b" ")
_COMPARED_AT_ONCE = 256


class OldLines:
    """The older versions of one file. A line is added if none of them has it in its place.

    Lines that only move, or that repeat a line beside them, publish nothing new, so the order of
    the lines between a file's first and last edit is not compared.
    """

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
                    self._hashes.update(map(hash, _lines_of(each)))
            self._text = b""

    def hunks_of(self, path: str, blocks: Iterable[bytes]) -> Iterator[Hunk]:
        """Every piece of the new version, whether or not it has added lines."""
        line = 1
        for text, next_start in pieces(blocks):
            hunk = self._hunk(path, line, text)
            hunk.next_start = next_start
            yield hunk
            line += text.count(b"\n", 0, next_start)

    def _hunk(self, path: str, line: int, text: bytes) -> Hunk:
        start, replaced = 0, b""
        if self._text:
            start, kept_end = _shared_ends(self._text, text)
            replaced = self._text[start : len(self._text) - kept_end]
            lines = _lines_of(text[start : len(text) - kept_end])
            are_old = bytes(map(set(_lines_of(replaced)).__contains__, lines))
        elif self._hashes:
            lines = _lines_of(text)
            are_old = bytes(map(self._hashes.__contains__, map(hash, lines)))
        else:
            count = text.count(b"\n") + (not text.endswith(b"\n"))
            return Hunk(path, line, text, [range(line, line + count)])
        hunk = Hunk(path, line, text, [], replaced)
        _mark_added(hunk, start, lines, are_old)
        return hunk


def _mark_added(hunk: Hunk, start: int, lines: list[bytes], are_old: bytes) -> None:
    """`lines` begin at byte `start` of the hunk. `are_old` has a 0 for each that is added."""
    first_number = hunk.line + hunk.text.count(b"\n", 0, start)
    hunk.added_spans = []
    are_old += b"\1"
    last, end = 0, start
    while (first := are_old.find(0, last)) >= 0:
        start = end + sum(map(len, lines[last:first])) + first - last
        last = are_old.find(1, first)
        end = start + sum(map(len, lines[first:last])) + last - first
        hunk.added.append(range(first_number + first, first_number + last))
        hunk.added_spans.append((start, end))


def _lines_of(text: bytes) -> list[bytes]:
    lines = text.split(b"\n")
    if not lines[-1]:
        lines.pop()
    return lines


def _shared_ends(old: bytes, new: bytes) -> tuple[int, int]:
    """How many bytes of whole lines the two texts share at their start, and then at their end."""
    most = min(len(old), len(new))
    start = new.rfind(b"\n", 0, _shared_start(old, new, most)) + 1
    end = _shared_end(old, new, most - start)
    first_break = new.find(b"\n", len(new) - end)
    return start, len(new) - first_break - 1 if first_break >= 0 else 0


def _shared_start(old: bytes, new: bytes, most: int) -> int:
    """Bisects, since Python compares slices quickly. An XOR finds the byte in the last stretch."""
    least = 0
    while most - least > _COMPARED_AT_ONCE:
        middle = (least + most) // 2
        if old.startswith(new[least:middle], least):
            least = middle
        else:
            most = middle
    return most - _bytes_from_first_difference(old[least:most], new[least:most])


def _shared_end(old: bytes, new: bytes, most: int) -> int:
    old_end, new_end, least = len(old), len(new), 0
    while most - least > _COMPARED_AT_ONCE:
        middle = (least + most) // 2
        if old.startswith(new[new_end - middle : new_end - least], old_end - middle):
            least = middle
        else:
            most = middle
    old, new = old[old_end - most : old_end - least], new[new_end - most : new_end - least]
    return most - _bytes_from_first_difference(old[::-1], new[::-1])


def _bytes_from_first_difference(one: bytes, other: bytes) -> int:
    return ((int.from_bytes(one) ^ int.from_bytes(other)).bit_length() + 7) // 8


def pieces(blocks: Iterable[bytes]) -> Iterator[tuple[bytes, int]]:
    """Overlapping pieces of a text, each with the place in it where the next starts, or else 0.

    The cuts depend on the text alone, so a commit and a scan judge the same pieces.
    """
    held: list[bytes] = []
    size = 0
    for block in blocks:
        held.append(block)
        size += len(block)
        while size > HUNK_BYTES:
            text = b"".join(held)
            end = _break_before(text, HUNK_BYTES)
            next_start = _break_before(text, end - OVERLAP_BYTES)
            yield text[:end], next_start
            held, size = [text[next_start:]], size - next_start
    if size:
        yield b"".join(held), 0


def _break_before(text: bytes, position: int) -> int:
    """A place near `position` that splits no line or, in a very long line, no value."""
    for separator in _BREAKS:
        found = text.rfind(separator, position - OVERLAP_BYTES, position)
        if found >= 0:
            return found + len(separator)
    return position


def whole_hunks(path: str, blocks: Iterable[bytes]) -> Iterator[Hunk]:
    """A whole file, as if every line were added."""
    return OldLines().hunks_of(path, blocks)


def whole_contents(file: File) -> Iterator[File | Hunk]:
    yield file
    yield from whole_hunks(file.path, file.blocks())


def contents_of_file(location: str, path: str, status: str = ADDED) -> Iterator[File | Hunk]:
    """The file on disk at `location`, which reports call `path`."""
    return whole_contents(FileOnDisk(location, path, status))


def contents_of_bytes(path: str, data: bytes, status: str = ADDED) -> Iterator[File | Hunk]:
    return whole_contents(_FileInMemory(data, path, status))


def blocks_of_file(location: str) -> Iterator[bytes]:
    with open(location, "rb", buffering=0) as file:
        # Room for a whole block would cost more than reading a small file.
        size = min(HUNK_BYTES, max(OVERLAP_BYTES, os.fstat(file.fileno()).st_size))
        while block := file.read(size):
            yield block


class FileOnDisk(File):
    def __init__(self, location: str, path: str, status: str) -> None:
        super().__init__(path, status)
        self.location = location

    def size(self) -> int:
        return os.path.getsize(self.location)

    def blocks(self) -> Iterator[bytes]:
        return blocks_of_file(self.location)


class _FileInMemory(File):
    def __init__(self, data: bytes, path: str, status: str) -> None:
        super().__init__(path, status)
        self._data = data

    def size(self) -> int:
        return len(self._data)

    def blocks(self) -> Iterator[bytes]:
        for start in range(0, len(self._data), HUNK_BYTES):
            yield self._data[start : start + HUNK_BYTES]
