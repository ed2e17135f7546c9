"""The file that a path in a command names."""

import os

from commit_guard.core.paths import from_git_bash
from commit_guard.shell.syntax import UNKNOWN

LONGEST_PATH = 4096


def is_device(path: str) -> bool:
    """/dev/shm is an ordinary folder in memory, and may hold a repository."""
    return path.startswith("/dev/") and not (path + "/").startswith("/dev/shm/")


def resolved(name: str, cwd: str, *, follow: bool = True) -> str:
    """An absolute path. Without `follow`, a link stands for itself."""
    path = os.path.join(cwd, from_git_bash(name))
    if len(path) > LONGEST_PATH:
        return path[:LONGEST_PATH] + UNKNOWN
    if UNKNOWN in path or "\0" in path:
        return path.replace("\0", UNKNOWN)
    if is_device(name) and "/." not in name:  # on Windows, `path` has gained a drive
        return name
    if is_device(path) or path.startswith("/proc/"):  # links there lead elsewhere in our process
        return os.path.normpath(path)
    folder, last = os.path.split(path)
    if follow or last in ("", ".", ".."):
        return as_on_disk(os.path.realpath(path), cwd)
    return as_on_disk(os.path.join(os.path.realpath(folder), last), cwd)


def as_on_disk(path: str, known: str = "") -> str:
    """The path in the letter case of the disk, if that ignores case. `known` is so already."""
    names = []
    while not (known + os.sep).startswith(path + os.sep) and os.path.basename(path):
        path, name = os.path.split(path)
        names.append(name)
    for name in reversed(names):
        path = os.path.join(path, _stored_name(path, name))
    return path


def _stored_name(folder: str, name: str) -> str:
    other = name.swapcase()
    if other == name or not os.path.lexists(os.path.join(folder, other)):
        return name
    try:
        names = os.listdir(folder)
    except OSError:
        return name
    if name in names or not os.path.lexists(os.path.join(folder, name)):
        return name
    return next((stored for stored in names if stored.casefold() == name.casefold()), name)
