"""The files below a folder, as git sees them."""

import os
from collections.abc import Iterator

from commit_guard.core.errors import GuardError
from commit_guard.core.paths import relative_path, work_tree_around
from commit_guard.git.run import Git


def files_at(location: str, top: str) -> Iterator[tuple[str, str]]:
    """The file itself, or those in the folder that git does not ignore.

    Each is given as its path from `top`, and its location.
    """
    if os.path.isdir(location):
        yield from _files_below(location, top, _ignored_below(location))
    elif os.path.exists(location):
        yield relative_path(location, top), location
    else:
        raise GuardError(f"{location} does not exist")


def _files_below(start: str, top: str, ignored: set[str]) -> Iterator[tuple[str, str]]:
    folders = [start]
    while folders:
        folder = folders.pop()
        prefix = f"{relative_path(folder, top)}/".removeprefix("./")
        with os.scandir(folder) as listing:
            entries = {entry.name: entry for entry in listing}
        if entries.pop(".git", None) and folder != start:
            ignored |= _ignored_below(folder)
        for name, entry in sorted(entries.items()):
            if entry.path in ignored:
                continue
            # Git stores a link, not its target, and a pipe would never end.
            if entry.is_file(follow_symlinks=False):
                yield prefix + name, entry.path
            elif entry.is_dir(follow_symlinks=False):
                folders.append(entry.path)


def _ignored_below(folder: str) -> set[str]:
    if not work_tree_around(folder):
        return set()
    options = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
    paths = (Git(folder).ask("ls-files", *options) or "").split("\0")
    return {os.path.join(folder, os.path.normpath(path)) for path in paths if path}


def clean_filters(git: Git, paths: list[str]) -> dict[str, str]:
    """For each path that git filters before it stores the file, the filter's name."""
    settings = git.ask("config", "--name-only", "--get-regexp", r"^filter\..*\.(clean|process)$")
    names = {key.partition(".")[2].rpartition(".")[0] for key in (settings or "").splitlines()}
    if not (names and paths):
        return {}
    request = os.fsencode("".join(f"{path}\0" for path in paths))
    fields = git.text("check-attr", "-z", "--stdin", "filter", stdin=request).split("\0")
    pairs = zip(fields[::3], fields[2::3], strict=False)
    return {path: name for path, name in pairs if name in names}
