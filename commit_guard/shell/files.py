"""The file that a path names, and its content at some point of a command."""

import os
from collections.abc import Callable, Iterator

from commit_guard.core.paths import from_git_bash
from commit_guard.shell.budget import Budget
from commit_guard.shell.escapes import to_bytes, to_text
from commit_guard.shell.syntax import UNKNOWN

LARGEST_TEXT = 1 << 24
LONGEST_PATH = 4096


class File:
    """Content that is loaded only if it is needed: `start()`, then `added`."""

    def __init__(self, start: Callable[[], bytes] = bytes, added: bytes = b"") -> None:
        self.start = start
        self.added = added
        # The file on disk that has just this content, if there is one.
        self.copy_of: str | None = None

    def content(self) -> bytes:
        return self.start() + self.added


class Files:
    """The disk as a command sees it. We write nothing. Paths are absolute and resolved."""

    def __init__(self, budget: Budget | None = None) -> None:
        self.budget = budget or Budget()
        # None marks a file, or a whole folder, as removed.
        self.changed: dict[str, File | None] = {}
        self.folders: set[str] = set()
        # Each written path that is not wholly known, and the made-up path that holds its content.
        self.stand_ins: dict[str, str] = {}
        self.edits = 0
        # The last program to run whose effects on files are unknown.
        self.unknown_writer: str | None = None

    def on_disk(self, path: str) -> bool:
        """Whether the disk still tells the truth about this path."""
        self.budget.spend(0.1, characters=len(path) * path.count(os.sep) // 4)
        while self.changed:
            if path in self.changed:
                return False
            path, below = os.path.dirname(path), path
            if path == below:
                break
        return True

    def is_folder(self, path: str) -> bool:
        return path in self.folders or (self.on_disk(path) and os.path.isdir(path))

    def file(self, path: str) -> File | None:
        if path.startswith("/proc/"):  # what is there differs by process, and is not ours to read
            return File(added=UNKNOWN.encode())
        if self.on_disk(path) and os.path.isfile(path):
            file = File(lambda: _read(path))
            file.copy_of = path
            return file
        return self.changed.get(path)

    def exists(self, path: str) -> bool:
        return (
            self.is_folder(path)
            or bool(self.file(path))
            or (self.on_disk(path) and os.path.lexists(path))
        )

    def text(self, path: str) -> str | None:
        if path in (os.devnull, "/dev/null"):
            return ""
        if (is_device(path) or path.startswith("/sys/")) and path not in self.changed:
            return UNKNOWN
        file = self.file(path)
        is_large = file and file.copy_of and os.path.getsize(file.copy_of) > LARGEST_TEXT
        if UNKNOWN in path or is_large:
            return UNKNOWN
        if file is None:
            return UNKNOWN if self.unknown_writer else None
        try:
            content = file.content()
        except OSError:
            return None
        self.budget.spend(characters=len(content))
        return to_text(content)

    def names(self, folder: str) -> list[str]:
        try:
            names = set(os.listdir(folder))
        except (OSError, ValueError):
            names = set()
        self.budget.spend(1 + (len(names) + len(self.changed)) / 10)
        if not self.changed and not self.folders:
            return sorted(names)
        made = map(os.path.split, [*self.changed, *self.folders])
        names.update(name for parent, name in made if parent == folder and name)
        return sorted(name for name in names if self.exists(os.path.join(folder, name)))

    def below(self, folder: str) -> Iterator[str]:
        for name in self.names(folder):
            path = os.path.join(folder, name)
            if self.is_folder(path) and not os.path.islink(path):
                yield from self.below(path)
            else:
                yield path

    def put(self, path: str, file: File | None) -> None:
        self.budget.spend()
        if UNKNOWN in path:
            self.unknown_writer = "a write to a path that is not known"
            if file:
                self.put(self._stand_in(path), file)
        elif not is_device(path):
            if file is None:
                self._forget_below(path)
            else:
                self.make_folder(os.path.dirname(path))
            self.changed[path] = file
            self.edits += 1

    def append(self, path: str, text: str) -> None:
        file = self.file(self.stand_ins.get(path, path)) or File()
        self.budget.spend(0, characters=len(file.added) // 20 + len(text))
        self.put(path, File(file.start, file.added + to_bytes(text)))

    def make_folder(self, path: str) -> None:
        while not self.is_folder(path) and UNKNOWN not in path:
            self.folders.add(path)
            path = os.path.dirname(path)

    def new_pipe(self, text: str) -> str:
        path = f"/dev/fd/{63 + len(self.changed)}"
        self.changed[path] = File(added=to_bytes(text))
        return path

    def _stand_in(self, path: str) -> str:
        made_up = path.replace(UNKNOWN, f"(unknown {len(self.stand_ins) + 1})")
        return self.stand_ins.setdefault(path, os.path.normpath(made_up))

    def _forget_below(self, folder: str) -> None:
        if self.is_folder(folder):
            self.budget.spend((len(self.folders) + len(self.changed)) / 100)
            start = os.path.join(folder, "")
            self.folders = {path for path in self.folders if not (path + os.sep).startswith(start)}
            for path in [path for path in self.changed if path.startswith(start)]:
                del self.changed[path]


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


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
