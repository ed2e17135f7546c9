"""Stopping our own work in time to say so."""

import os
import signal
import sys

# Well below the handler's timeout, because an agent runs the command when its hook times out.
DEADLINE_SECONDS = 25
DEADLINE_VARIABLE = "COMMIT_GUARD_DEADLINE"
# Python drops an exception that is raised in a finalizer, so the timer repeats.
SECONDS_BETWEEN_REPEATS = 1


class Stopped(BaseException):
    """Not an Exception, so that no handler on the way can put it off."""


class Deadline:
    """Raises Stopped in the main thread when time is up, or when the process is told to end."""

    def __init__(self) -> None:
        text = os.environ.get(DEADLINE_VARIABLE, "")
        is_shorter = text.isdecimal() and 0 < int(text) < DEADLINE_SECONDS
        self.seconds = int(text) if is_shorter else DEADLINE_SECONDS
        self.is_running = False
        self.timer = _Timer()

    def __enter__(self) -> None:
        self.is_running = True
        for name in ("SIGTERM", "SIGINT", "SIGHUP", "SIGALRM"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), self._stop)
        self.timer.start(self.seconds)

    def __exit__(self, *error: object) -> None:
        self.is_running = False
        self.timer.cancel()

    def _stop(self, number: int, frame: object) -> None:
        if not self.is_running:
            return  # the verdict is on its way
        if number != self.timer.signal_number:
            raise Stopped("the check was interrupted.")
        raise Stopped(
            f"the check did not finish in {self.seconds} seconds."
            " Commit fewer or smaller files at a time, or ask the user to make this commit."
        )


if sys.platform == "win32":

    class _Timer:
        """The system calls Python's own C function, which acts as Ctrl-C does.

        A Python thread could not: it gets no turn while a regular expression is being matched.
        """

        signal_number = signal.SIGINT

        def start(self, seconds: int) -> None:
            import ctypes

            self.kernel, self.handle = ctypes.windll.kernel32, ctypes.c_void_p()
            interrupt = ctypes.pythonapi.PyErr_SetInterrupt
            times = seconds * 1000, SECONDS_BETWEEN_REPEATS * 1000
            handle = ctypes.byref(self.handle)
            if not self.kernel.CreateTimerQueueTimer(handle, None, interrupt, None, *times, 0):
                raise ctypes.WinError()

        def cancel(self) -> None:
            self.kernel.DeleteTimerQueueTimer(None, self.handle, None)

else:

    class _Timer:
        signal_number = signal.SIGALRM

        def start(self, seconds: int) -> None:
            signal.setitimer(signal.ITIMER_REAL, seconds, SECONDS_BETWEEN_REPEATS)

        def cancel(self) -> None:
            signal.setitimer(signal.ITIMER_REAL, 0)
