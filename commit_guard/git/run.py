"""The one place that starts git."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence

from commit_guard.core.errors import GuardError
from commit_guard.core.startup import while_waiting
from commit_guard.core.startup.children import Child

CHUNK_BYTES = 1 << 18

SETTINGS = {
    "GIT_NO_REPLACE_OBJECTS": "1",  # a replacement would hide the commit that gets pushed
    "GIT_OPTIONAL_LOCKS": "0",  # never refresh the user's index
    "GIT_TERMINAL_PROMPT": "0",
    "LANGUAGE": "en",  # git's errors become part of ours
    # Otherwise glibc gives memory back after each file, and asks the system for it again.
    "MALLOC_TRIM_THRESHOLD_": str(32 << 20),
    "MALLOC_MMAP_THRESHOLD_": str(16 << 20),
}
# A partial clone would otherwise fetch what it lacks.
OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}


class GitError(GuardError):
    """Git ran, and failed."""


class Git:
    """Git in one folder. `env` replaces this process's environment; `options` precede each call."""

    def __init__(
        self,
        cwd: str | None = None,
        env: Mapping[str, str] | None = None,
        options: Sequence[str] = (),
        *,
        online: bool = False,
    ) -> None:
        self.cwd = cwd
        self.env = {**(os.environ if env is None else env), **SETTINGS}
        if not online:
            self.env.update(OFFLINE)
        self.options = list(options)

    def start(self, *arguments: str, stdin: bytes | None = b"") -> Process:
        """Start git now, so that it works while we do. With None, its input is sent later."""
        if self.cwd and not os.path.isdir(self.cwd):
            raise GuardError(f"the folder {self.cwd} does not exist")
        # A file system monitor is a program, and may leave a daemon behind.
        options = ["-C", self.cwd or ".", *self.options, "-c", "core.fsmonitor=false"]
        return Process(["git", *options, *arguments], self.env, stdin)

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return self.start(*arguments, stdin=stdin).output()

    def text(self, *arguments: str, stdin: bytes = b"") -> str:
        return os.fsdecode(self.run(*arguments, stdin=stdin)).removesuffix("\n")

    def ask(self, *arguments: str, stdin: bytes = b"") -> str | None:
        """For questions to which failing is git's way of saying no."""
        try:
            return self.text(*arguments, stdin=stdin)
        except GitError:
            return None


class Process:
    """A running git. Reading its output to the end raises GitError if it failed."""

    def __init__(self, argv: list[str], env: Mapping[str, str], stdin: bytes | None) -> None:
        try:
            self.child = Child(argv, env)
        except FileNotFoundError:
            raise GuardError("git was not found. Install it, or add it to PATH.") from None
        if stdin is not None:
            self.child.send(stdin, is_last=True)

    def send(self, data: bytes) -> None:
        self.child.send(data, is_last=False)

    def chunks(self) -> Iterator[bytes]:
        try:
            while while_waiting and not self.child.has_output():
                while_waiting.pop(0)()
            while chunk := self.child.read(CHUNK_BYTES):
                yield chunk
            status = self.child.finish(kill=False)
        finally:
            self.stop()
        if status:
            raise GitError(f"git failed: {self._complaint() or f'exit status {status}'}")

    def output(self) -> bytes:
        return b"".join(self.chunks())

    def stop(self) -> None:
        self.child.finish(kill=True)

    def _complaint(self) -> str:
        lines = self.child.errors.decode(errors="replace").splitlines()
        told = [line.strip() for line in lines if line.strip() and not line.startswith("hint:")]
        return " ".join(told[-6:])[:600]
