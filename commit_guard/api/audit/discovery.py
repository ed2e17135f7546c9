"""Finding the clones that an audit is asked for."""

import os
from collections.abc import Iterable, Iterator

from commit_guard.core.errors import GuardError
from commit_guard.core.paths import work_tree_around
from commit_guard.git.repository import Repository
from commit_guard.git.run import Git


def open_clone(path: str) -> Repository:
    # Git would otherwise take a damaged clone for a folder of the repository around it.
    return Repository(Git(path, os.environ | {"GIT_CEILING_DIRECTORIES": os.path.dirname(path)}))


def find_clones(paths: Iterable[str], errors: dict[str, str]) -> dict[str, int]:
    """Each clone's size in KiB, by its path. `errors` gets what cannot be opened."""
    found = {clone for path in paths for clone in _clones_at(path, errors)}
    sizes, histories = {}, set()
    # Linked work trees share their history with the main one, which stands for them.
    for clone in sorted(found, key=lambda path: (os.path.isfile(f"{path}/.git"), path)):
        try:
            repository = open_clone(clone)
            counts = repository.git.text("count-objects", "-v").split("\n")
        except GuardError as error:
            errors[clone] = str(error)
            continue
        if (history := os.path.realpath(repository.common_dir)) not in histories:
            histories.add(history)
            numbers = dict(line.split(": ", 1) for line in counts)
            sizes[clone] = int(numbers["size"]) + int(numbers["size-pack"])
    return sizes


def _clones_at(path: str, errors: dict[str, str]) -> list[str]:
    """The clones at or below `path`, and the one around it, if that one has files there."""
    path = os.path.realpath(path)
    clones = list(_clones_below(path, errors))
    if path in clones or path in errors:
        return clones
    around = work_tree_around(path)
    if around and (not clones or Git(path).ask("ls-files")):
        clones.append(around)
    if not clones:
        errors[path] = "there is no clone in this folder"
    return clones


def _clones_below(folder: str, errors: dict[str, str]) -> Iterator[str]:
    if _is_clone(folder):
        yield folder
        return
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        errors[folder] = error.strerror or "it cannot be read"
        return
    for entry in entries:
        # A link is followed only to a clone, so that none leads in a circle.
        if entry.is_dir(follow_symlinks=False) or _is_clone(entry.path):
            yield from _clones_below(os.path.realpath(entry.path), errors)


def _is_clone(folder: str) -> bool:
    """Whether the folder is a clone, even a damaged one, which must be named as an error."""
    names = (".git", "HEAD", "objects", "refs", "packed-refs")
    present = [name for name in names if os.path.lexists(os.path.join(folder, name))]
    return ".git" in present or len(present) > 1
