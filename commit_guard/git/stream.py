"""Reading a process's output by lines and by blocks, in constant memory."""

from collections.abc import Iterator

from commit_guard.git.run import GitError


class Stream:
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self.chunks = chunks
        self.buffer = b""
        self.at = 0

    def peek(self) -> bytes:
        """The next byte, or nothing at the end."""
        if self.at == len(self.buffer):
            self._fill()
        return self.buffer[self.at : self.at + 1]

    def read_to(self, separator: bytes) -> bytes:
        """Read through the next `separator`, one byte, and return what came before it."""
        parts = []
        while (end := self.buffer.find(separator, self.at)) < 0:
            parts.append(self.buffer[self.at :])
            self.at = len(self.buffer)
            if not self._fill():
                return b"".join(parts)
        last, self.at = self.buffer[self.at : end], end + 1
        return b"".join([*parts, last]) if parts else last

    def take(self, size: int) -> bytes:
        """The next `size` bytes, at once."""
        start, end = self.at, self.at + size
        if end > len(self.buffer):
            return b"".join(self.blocks(size))
        self.at = end
        return self.buffer[start:end]

    def blocks(self, size: int) -> Iterator[bytes]:
        """The next `size` bytes."""
        while size:
            if not self.peek():
                raise GitError("git's output ended early")
            block = self.buffer[self.at : self.at + size]
            self.at += len(block)
            size -= len(block)
            yield block

    def _fill(self) -> bool:
        chunk = next(self.chunks, b"")
        self.buffer, self.at = chunk, 0
        return bool(chunk)
