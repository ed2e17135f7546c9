"""The versions of files that commits bring. Listing them reads no file's content."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from commit_guard.git.listing import ABSENT_MODE, SUBMODULE_MODE
from commit_guard.git.revisions import as_lines
from commit_guard.git.run import Git


class Entry(NamedTuple):
    """What a tree holds under one name."""

    mode: bytes
    id: str


def new_versions(
    git: Git, commits: Iterable[str]
) -> Iterator[tuple[str, Entry, list[Entry | None]]]:
    """Each file that differs from all of a commit's parents: its path, its entry, and theirs.

    None stands for a parent that has no file there. A root commit has one such parent.
    """
    options = ("--stdin", "--root", "-r", "-c", "--raw", "-z", "--no-commit-id", "--no-renames")
    fields = git.run("diff-tree", *options, stdin=as_lines(commits)).split(b"\0")[:-1]
    for details, path in zip(fields[::2], fields[1::2], strict=True):
        # The modes of the parents and of the commit, their ids, and a status.
        *words, _ = details.lstrip(b":").split()
        modes, ids = words[: len(words) // 2], words[len(words) // 2 :]
        *in_parents, entry = (
            None if mode in (ABSENT_MODE, SUBMODULE_MODE) else Entry(mode, id.decode())
            for mode, id in zip(modes, ids, strict=True)
        )
        if entry:
            yield os.fsdecode(path), entry, in_parents
