"""A private temporary folder, for indexes and objects that must not reach the repository."""

import os
import stat
import sys
import time

from commit_guard.core.errors import GuardError
from commit_guard.core.locks import Lock

PREFIX = "commit-guard-"
RANDOM_BYTES = 8
# A run locks this file for as long as it lives. The file is empty until the lock is held.
LOCK_FILE = "lock"
# A folder that never got its lock is left over if it is this old.
OLDEST_UNLOCKED_SECONDS = 3600
# On a slow disk, another process removes what is left after this time.
REMOVAL_SECONDS = 0.5
REMOVER = "import sys; from commit_guard.git.scratch import _remove; [*map(_remove, sys.argv[1:])]"


class Scratch:
    """Made on first use. tempfile and shutil take longer to import than a usual commit to check."""

    def __init__(self) -> None:
        self.root: str | None = None
        self.lock: Lock | None = None
        self.count = 0

    def new_path(self) -> str:
        self.count += 1
        return os.path.join(self.root or self._make_root(), str(self.count))

    def new_folder(self) -> str:
        os.mkdir(path := self.new_path())
        return path

    def copy_of_index(self, index: str) -> str:
        copy = self.new_path()
        try:
            with open(index, "rb") as source, open(copy, "wb") as target:
                status = os.fstat(source.fileno())
                while block := source.read(1 << 20):
                    target.write(block)
        except FileNotFoundError:
            return copy  # git takes a missing index for an empty one
        # Git distrusts entries that are as new as the index, and would miss an edit otherwise.
        os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))
        return copy

    def remove(self) -> None:
        """Remove this folder, and any that a killed run has left. Never raises, nor takes long."""
        if self.lock:
            self.lock.__exit__()
        folders = dict.fromkeys(filter(None, [self.root, *_abandoned_folders()]))
        self.root = self.lock = None
        stop = time.monotonic() + REMOVAL_SECONDS
        if left := [folder for folder in folders if not _remove(folder, stop)]:
            _remove_in_background(left)

    def _make_root(self) -> str:
        parent = _temporary_folder()
        root = os.path.join(parent, PREFIX + os.urandom(RANDOM_BYTES).hex())
        try:
            os.mkdir(root, 0o700)
            self.root = root
            lock = Lock(os.path.join(root, LOCK_FILE), 0)
            is_held, self.lock = lock.__enter__(), lock
            if is_held:
                os.write(lock.descriptor, b"\n")
        except OSError as error:
            raise GuardError(
                f"the temporary folder {parent} cannot be used ({error.strerror})"
            ) from None
        return root


def _temporary_folder() -> str:
    named = filter(None, map(os.environ.get, ("TMPDIR", "TEMP", "TMP")))
    return os.path.abspath(next(named, "/tmp"))


def _abandoned_folders() -> list[str]:
    parent = _temporary_folder()
    try:
        paths = [os.path.join(parent, name) for name in os.listdir(parent) if _is_our_name(name)]
    except OSError:
        return []
    return list(filter(_is_abandoned, paths))


def _is_our_name(name: str) -> bool:
    digits = name.removeprefix(PREFIX)
    is_random = len(digits) == 2 * RANDOM_BYTES and not digits.strip("0123456789abcdef")
    return name.startswith(PREFIX) and is_random


def _is_abandoned(folder: str) -> bool:
    lock_file = os.path.join(folder, LOCK_FILE)
    try:
        status = os.lstat(folder)
        is_foreign = sys.platform != "win32" and status.st_uid != os.geteuid()
        if is_foreign or not stat.S_ISDIR(status.st_mode):
            return False
        if not (os.path.exists(lock_file) and os.path.getsize(lock_file)):
            return time.time() - status.st_mtime > OLDEST_UNLOCKED_SECONDS
        with Lock(lock_file, 0) as is_free:
            return is_free
    except OSError:
        return False


def _remove(root: str, stop: float = float("inf")) -> bool:
    """Whether it is gone by the time `stop`. The lock file goes last, as it marks what to sweep."""
    try:
        for folder, inner, names in os.walk(root, topdown=False):
            links = [name for name in inner if os.path.islink(os.path.join(folder, name))]
            for name in sorted(links + names, key=lambda name: name == LOCK_FILE):
                if time.monotonic() > stop:
                    return False
                path = os.path.join(folder, name)
                if sys.platform == "win32" and not os.path.islink(path):
                    os.chmod(path, 0o600)  # git's objects are read-only
                os.unlink(path)
            os.rmdir(folder)
    except FileNotFoundError:
        pass  # another run is sweeping it too
    except OSError:
        return False
    return True


def _remove_in_background(folders: list[str]) -> None:
    """The process holds none of our streams, since an agent waits for those to close."""
    import subprocess

    package_folder = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    nowhere = subprocess.DEVNULL
    try:
        subprocess.Popen(
            [sys.executable, "-E", "-c", REMOVER, *folders],
            cwd=package_folder,
            stdin=nowhere,
            stdout=nowhere,
            stderr=nowhere,
            start_new_session=True,
        )
    except OSError:
        pass  # the next run sweeps them
