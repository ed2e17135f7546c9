"""Git's objects as bytes, so that a rewrite changes only what it means to."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from commit_guard.core import edits
from commit_guard.git.blobs import Batch
from commit_guard.git.repository import Repository
from commit_guard.git.run import Git, GitError

TREE_MODE = b"40000"


class Entry(NamedTuple):
    """What a tree holds under one name."""

    mode: bytes
    id: str


@dataclass
class Record:
    """A commit or an annotated tag. Undecodable bytes are surrogates, and survive."""

    headers: list[tuple[str, str]]
    message: str

    @classmethod
    def parse(cls, content: bytes) -> Record:
        head, _, message = content.decode(errors="surrogateescape").partition("\n\n")
        headers: list[tuple[str, str]] = []
        for line in head.removesuffix("\n").split("\n"):
            if line.startswith(" "):
                name, value = headers.pop()
                headers.append((name, f"{value}\n{line}"))
            else:
                name, _, value = line.partition(" ")
                headers.append((name, value))
        return cls(headers, message)

    def __bytes__(self) -> bytes:
        head = "".join(f"{name} {value}\n" for name, value in self.headers)
        return f"{head}\n{self.message}".encode(errors="surrogateescape")

    def values(self, name: str) -> list[str]:
        return [value for key, value in self.headers if key == name]

    def value(self, name: str) -> str:
        return next(iter(self.values(name)), "")

    def replace(self, name: str, replacements: Mapping[str, str]) -> None:
        self.headers = [
            (key, replacements.get(value, value) if key == name else value)
            for key, value in self.headers
        ]

    def remove(self, *names: str) -> None:
        self.headers = [header for header in self.headers if header[0] not in names]


class Objects:
    """Reads and writes through a few running gits, which `close` ends."""

    def __init__(self, repository: Repository, *, dry_run: bool) -> None:
        self.git = git = repository.git
        self.dry_run = dry_run
        self._folder = TemporaryDirectory(prefix="commit-guard-")
        if dry_run:  # what is written is thrown away
            alternates = Path(self._folder.name, "info", "alternates")
            edits.write(alternates, os.fsencode(repository.objects) + b"\n")
            self.git = Git(git.cwd, git.env | {"GIT_OBJECT_DIRECTORY": self._folder.name})
        self._reader = Batch(self.git, "cat-file", "--batch")
        # With --literally, what git once accepted, such as a malformed date, is kept as it is.
        options = ("-w", "--literally", "--no-filters", "--stdin-paths")
        self._writers = {
            kind: Batch(self.git, "hash-object", "-t", kind, *options)
            for kind in ("blob", "tree", "commit", "tag")
        }

    def close(self) -> None:
        for batch in (self._reader, *self._writers.values()):
            batch.stop()
        self._folder.cleanup()

    def read(self, name: str) -> bytes:
        self._reader.ask([name])
        size = self._reader.stream.read_to(b"\n").rpartition(b" ")[2]
        if not size.isdigit():
            raise GitError(f"git lacks the object {name}. Is this a partial clone?")
        content = self._reader.stream.take(int(size))
        self._reader.stream.read_to(b"\n")
        return content

    def write(self, kind: str, content: bytes) -> str:
        draft = Path(self._folder.name, "object")
        draft.write_bytes(content)
        try:
            self._writers[kind].ask([str(draft)])
            return self._writers[kind].stream.read_to(b"\n").decode()
        finally:
            draft.unlink()

    def read_tree(self, tree: str) -> dict[bytes, Entry]:
        content, entries, start = self.read(tree), {}, 0
        while start < len(content):
            id_start = content.index(b"\0", start) + 1
            mode, _, name = content[start : id_start - 1].partition(b" ")
            start = id_start + len(tree) // 2
            entries[name] = Entry(mode, content[id_start:start].hex())
        return entries

    def write_tree(self, entries: Mapping[bytes, Entry]) -> str:
        """`entries` must be in git's order."""
        lines = (
            b"%s %s\0%s" % (entry.mode, name, bytes.fromhex(entry.id))
            for name, entry in entries.items()
        )
        return self.write("tree", b"".join(lines))
