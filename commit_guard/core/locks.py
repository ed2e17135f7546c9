"""File locks, which the system releases however their holder ends."""

import os
import sys
import time


class Lock:
    """`with Lock(path, seconds) as held:` waits that long at most, and says if it got the lock."""

    def __init__(self, path: str, seconds: float) -> None:
        self.path = path
        self.seconds = seconds

    def __enter__(self) -> bool:
        self.descriptor = os.open(self.path, os.O_RDWR | os.O_CREAT, 0o600)
        deadline = time.monotonic() + self.seconds
        while not (held := self._try()) and time.monotonic() < deadline:
            time.sleep(0.02)
        return held

    def __exit__(self, *_: object) -> None:
        os.close(self.descriptor)

    def _try(self) -> bool:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(self.descriptor, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(self.descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return False
        return True
