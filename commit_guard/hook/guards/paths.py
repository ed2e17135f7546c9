"""Comparing paths so that backslashes, letter case and links make no difference."""

from __future__ import annotations

import os

from commit_guard.core.paths import folded_names, from_git_bash
from commit_guard.shell.syntax import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator

    from commit_guard.shell.command import Command

MOST_ENTRIES_WALKED = 5000
MOST_LINKS = 10


def word_set(names: str) -> frozenset[str]:
    return frozenset(names.split())


def spellings(cwd: str, name: str) -> list[str]:
    """The absolute path as typed, then each path that its links lead to."""
    typed = os.path.join(cwd, from_git_bash(name).replace("\\", "/")).replace("\0", "?")
    found = [os.path.normpath(typed)]
    if found[0].startswith("/proc/"):
        return found
    while os.path.islink(found[-1]) and len(found) < MOST_LINKS:
        folder = os.path.realpath(os.path.dirname(found[-1]))
        found.append(os.path.normpath(os.path.join(folder, os.readlink(found[-1]))))
    return list(dict.fromkeys([*found, os.path.realpath(typed)]))


def home_folder() -> str:
    return os.path.realpath(os.path.expanduser("~"))


def is_missing(path: str) -> bool:
    """Whether we can tell that no such file exists now."""
    return not (any(mark in path for mark in (UNKNOWN, "*", "?")) or os.path.exists(path))


def expand_home(name: str) -> str:
    return os.path.expanduser(name) if name[:2] in ("~", "~/", "~\\") else name


def as_typed(command: Command, paths: list[str]) -> list[list[str]]:
    """The spellings of paths that the shell has already resolved: `.env` may be a link."""
    if not paths:
        return []
    found = {path: [os.path.normpath(path.replace("\\", "/"))] for path in paths}
    for word in dict.fromkeys([*command.argv[1:], *command.redirected]):
        each = spellings(command.cwd, word)
        if each[-1] in found:
            found[each[-1]] = list(dict.fromkeys([*each, *found[each[-1]]]))
    return list(found.values())


def ends_with(path: str, endings: Collection[str]) -> bool:
    """Whether the path's last names, up to three, are one of `endings`, which are in lower case."""
    names = folded_names(path)
    return any("/".join(names[-count:]) in endings for count in (1, 2, 3))


def start_of(path: str, size: int) -> bytes | None:
    """A file's first bytes, or None if we cannot read it. Opening a pipe would hang."""
    try:
        if not os.path.isfile(path) or path.startswith("/proc/"):
            return None
        with open(path, "rb") as file:
            return file.read(size)
    except OSError:
        return None


def files_below(folder: str, enters: Callable[[str], bool] = lambda name: True) -> Iterator[str]:
    """The files below a folder, the nearest first, and only so many that nobody has to wait."""
    folders, seen = [folder], 0
    for parent in folders:
        try:
            entries = list(os.scandir(parent))
        except OSError:
            continue
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                yield entry.path
            elif entry.name not in (".git", "node_modules") and enters(entry.name):
                folders.append(entry.path)
        seen += len(entries)
        if seen > MOST_ENTRIES_WALKED:
            return
