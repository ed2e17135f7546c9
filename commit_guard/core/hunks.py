"""Cutting a file of any size into Hunks, and the Files that are on disk or in memory."""

import os
from collections.abc import Iterable, Iterator

from commit_guard.core.change import ADDED, File, Hunk

HUNK_BYTES = 1 << 20
# Longer than any credential, so that each lies whole in at least one hunk.
OVERLAP_BYTES = 1 << 14
# Where a hunk may end, best first: after a line, a row of an SQL INSERT, a statement or a word.
_BREAKS = (b"\n", b"),", b";", b",", b" ")


def pieces(blocks: Iterable[bytes], most: int = HUNK_BYTES) -> Iterator[tuple[bytes, int]]:
    """Overlapping pieces of a text, each with the place in it where the next starts, or else 0.

    The cuts depend on the text alone, so a commit and a scan judge the same pieces.
    """
    held: list[bytes] = []
    size = 0
    for block in blocks:
        held.append(block)
        size += len(block)
        while size > most:
            text = b"".join(held)
            end = _break_before(text, most)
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


def hunks_without_added(
    path: str, blocks: Iterable[bytes], most: int = HUNK_BYTES
) -> Iterator[Hunk]:
    line = 1
    for text, next_start in pieces(blocks, most):
        hunk = Hunk(path, line, text, [])
        hunk.next_start = next_start
        yield hunk
        line += _count_line_breaks(text[:next_start])


def _count_line_breaks(text: bytes) -> int:
    """Twice as fast as `count`, which compares every byte itself."""
    return len(text) - len(text.replace(b"\n", b""))


def whole_hunks(path: str, blocks: Iterable[bytes], most: int = HUNK_BYTES) -> Iterator[Hunk]:
    """A whole file, as if every line were added, in pieces of at most `most` bytes."""
    for hunk in hunks_without_added(path, blocks, most):
        count = _count_line_breaks(hunk.text) + (not hunk.text.endswith(b"\n"))
        hunk.added = [range(hunk.line, hunk.line + count)]
        yield hunk


def whole_contents(file: File) -> Iterator[File | Hunk]:
    yield file
    yield from whole_hunks(file.path, file.blocks())


def contents_of_file(location: str, path: str) -> Iterator[File | Hunk]:
    """The file on disk at `location`, which reports call `path`."""
    return whole_contents(FileOnDisk(location, path, ADDED))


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
