"""Reading the contents of files from git's objects."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence

from commit_guard.core.hunks import HUNK_BYTES
from commit_guard.git.run import Git, GitError, Process

# The settings bound git's memory: it streams a large object, and maps only a part of a pack.
CAT_FILE = (
    *("-c", "core.bigFileThreshold=16m"),
    *("-c", "core.packedGitWindowSize=16m"),
    *("-c", "core.packedGitLimit=64m"),
    "cat-file",
)
MOST_KEPT_BYTES = 32 << 20


class Blobs:
    """Gives the objects of `plan`, in its order. Git starts on them at once, and works ahead.

    In a history, one commit's old version of a file is another's new one. So git is asked for each
    object once, and a small one is kept until its last use. `copies` are files on disk that may
    hold an object: hashing one takes a quarter of the time that git takes to unpack it.
    """

    def __init__(self, git: Git, plan: Sequence[str], copies: Mapping[str, str]) -> None:
        self.git = git
        self._uses_left = dict.fromkeys(plan, 0)
        for name in plan:
            self._uses_left[name] += 1
        self._copies = copies
        asked = [name for name in self._uses_left if name not in copies]
        self._unread = set(asked)
        self._kept: dict[str, bytes] = {}
        self._kept_bytes = 0
        self._ahead = Batch(git, *CAT_FILE, "--batch")
        self._again = Batch(git, *CAT_FILE, "--batch")
        self._sizes = Batch(git, *CAT_FILE, "--batch-check")
        if asked:
            self._ahead.ask(asked)

    def __enter__(self) -> Blobs:
        return self

    def __exit__(self, *error: object) -> None:
        for batch in (self._ahead, self._again, self._sizes):
            batch.stop()

    def read(self, name: str) -> bytes | Iterator[bytes]:
        """The plan's next object. A large one comes in blocks, which must be read to their end."""
        self._uses_left[name] -= 1
        if name in self._kept:
            content = self._kept.pop(name)
            self._kept_bytes -= len(content)
        elif name in self._copies and (copy := _verified_copy(name, self._copies[name])):
            content = copy
        else:
            if name in self._unread:
                self._unread.remove(name)
                batch = self._ahead
            else:
                batch = self._again
                batch.ask([name])
            size = batch.next_size()
            if size > HUNK_BYTES:
                return batch.stream.blocks(size)
            content = batch.stream.take(size)
        if self._uses_left[name] and self._kept_bytes < MOST_KEPT_BYTES:
            self._kept[name] = content
            self._kept_bytes += len(content)
        return content

    def blocks(self, name: str) -> Iterator[bytes]:
        """Any object, from a process of its own, so that no other reading is disturbed."""
        return self.git.start(*CAT_FILE, "blob", name).chunks()

    def size(self, name: str) -> int:
        self._sizes.ask([name])
        return self._sizes.next_size()


def _verified_copy(name: str, location: str) -> bytes | None:
    """The file's content, if it is small and is that of the object."""
    from hashlib import sha1, sha256

    try:
        if not os.path.isfile(location) or os.path.getsize(location) > HUNK_BYTES:
            return None
        with open(location, "rb", buffering=0) as file:
            content = file.readall()
    except OSError:
        return None
    algorithm = sha1 if len(name) == 40 else sha256
    digest = algorithm(b"blob %d\0" % len(content), usedforsecurity=False)
    digest.update(content)
    return content if digest.hexdigest() == name else None


class Batch:
    """A git that answers each line of its input. It is started when it is first asked."""

    def __init__(self, git: Git, *arguments: str) -> None:
        self._git = git
        self._arguments = arguments
        self._process: Process | None = None
        self.stream = Stream(iter(()))

    def ask(self, names: Iterable[str]) -> None:
        if self._process is None:
            self._process = self._git.start(*self._arguments, stdin=None)
            self.stream = Stream(self._process.chunks())
        self._process.send(os.fsencode("".join(f"{name}\n" for name in names)))

    def next_size(self) -> int:
        """The size in the next header that `cat-file` prints."""
        # An empty line is the end of the object before.
        header = self.stream.read_to(b"\n") or self.stream.read_to(b"\n")
        name, _, size = header.rpartition(b" ")
        if not size.isdigit():
            raise GitError(
                f"git lacks the object {name.decode()}. Either the repository is damaged,"
                " or it is a partial clone and only its promisor remote has it."
            )
        return int(size)

    def stop(self) -> None:
        if self._process:
            self._process.stop()
            self._process = None


class Stream:
    """Reads a process's output by lines and by blocks, in constant memory."""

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
        self.buffer, self.at = next(self.chunks, b""), 0
        return bool(self.buffer)
