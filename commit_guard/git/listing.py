"""The files of a diff, from git's raw format, which gives the id of each version and no patch."""

import os
from collections.abc import Iterator

from commit_guard.core.errors import GuardError

RAW_OPTIONS = ("--raw", "-z", "-r", "--no-abbrev")
UNREADABLE_LISTING = "git printed a list of files that cannot be read"
ABSENT_MODE, SUBMODULE_MODE = b"000000", b"160000"


class ListedFile:
    """A path that differs between a tree or index and its parents.

    `new` is the id of its content, and None if it is deleted or a submodule. `olds` has the ids of
    the parents' versions. `source` is the path that it was renamed from. `letter` is git's status.
    """

    __slots__ = ("path", "new", "olds", "source", "letter", "copy")

    def __init__(
        self,
        path: str,
        new: str | None,
        olds: list[str],
        source: str | None = None,
        letter: str = "A",
    ) -> None:
        self.path = path
        self.new = new
        self.olds = olds
        self.source = source
        self.letter = letter
        self.copy: str | None = None  # a file on disk that probably has the new content

    def ids_to_read(self) -> list[str]:
        """None are needed if it brings no new content."""
        if self.new is None or self.new in self.olds:
            return []
        return [*self.olds, self.new]


def fields_of(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The fields of an output in which a NUL ends each."""
    unfinished: list[bytes] = []
    for chunk in chunks:
        *fields, rest = chunk.split(b"\0")
        if fields:
            fields[0] = b"".join([*unfinished, fields[0]])
            unfinished.clear()
        unfinished.append(rest)
        yield from fields


def listed_files(chunks: Iterator[bytes]) -> list[ListedFile]:
    fields = fields_of(chunks)
    return [listed_file(details, fields) for details in fields]


def listed_file(details: bytes, fields: Iterator[bytes]) -> ListedFile:
    """The file whose entry starts with `details`. Its paths are the next of `fields`."""
    try:
        (*olds, new), status = parse_details(details)
        # For a merge, git gives no parent's path.
        is_renamed = status.startswith(b"R") and len(olds) == 1
        source = os.fsdecode(next(fields)) if is_renamed else None
        path = os.fsdecode(next(fields))
    except (ValueError, StopIteration):
        raise GuardError(UNREADABLE_LISTING) from None
    old_ids = [old[1] for old in olds if old]
    return ListedFile(path, new[1] if new else None, old_ids, source, chr(status[0]))


def parse_details(details: bytes) -> tuple[list[tuple[bytes, str] | None], bytes]:
    """The mode and id in each parent and then in the result, or None for no file; and a status."""
    *words, status = details.lstrip(b"\n:").split()
    modes, names = words[: len(words) // 2], words[len(words) // 2 :]
    versions = [
        None if mode in (ABSENT_MODE, SUBMODULE_MODE) else (mode, name.decode())
        for mode, name in zip(modes, names, strict=True)
    ]
    return versions, status
