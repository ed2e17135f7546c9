"""Changing files: a plan that a dry run only tells, and a write that is all or nothing."""

import os
import stat
from collections.abc import Callable
from pathlib import Path

from commit_guard.core.errors import GuardError

PAST_TENSE = {
    "add": "added",
    "change": "changed",
    "list": "listed",
    "move": "moved",
    "remove": "removed",
    "renew": "renewed",
    "set": "set",
    "write": "wrote",
}


class Plan:
    """Edits that are all worked out before the first is made. `subject` starts each line."""

    def __init__(self, subject: str) -> None:
        self.subject = subject
        self.lines: list[str] = []
        self.steps: list[Callable[[], object]] = []

    def add(self, line: str, *steps: Callable[[], object]) -> None:
        """`line` starts with a verb of PAST_TENSE. Any other line is told as it stands."""
        self.lines.append(line)
        self.steps += steps

    def carry_out(self, *, dry_run: bool = False) -> list[str]:
        """Returns the lines to tell."""
        if not dry_run:
            for step in self.steps:
                step()
        return [f"{self.subject}: {_in_tense(line, dry_run)}" for line in self.lines]


def _in_tense(line: str, dry_run: bool) -> str:
    verb, _, rest = line.partition(" ")
    if verb not in PAST_TENSE:
        return line
    return f"would {line}" if dry_run else f"{PAST_TENSE[verb]} {rest}"


def write(path: Path, content: bytes, mode: int | None = None) -> None:
    """Replace the file in one step, so that a reader or a crash meets the old one or the new.

    Missing folders are made, a symlink stays one, and without `mode` the file keeps its own.
    """
    target = Path(os.path.realpath(path))
    try:
        if mode is None and target.exists():
            mode = stat.S_IMODE(target.stat().st_mode)
        target.parent.mkdir(parents=True, exist_ok=True)
        _replace(target, content, mode)
    except OSError as error:
        raise GuardError(f"{target} could not be written: {error.strerror}") from None


def _replace(target: Path, content: bytes, mode: int | None) -> None:
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    # Settings can hold keys, so the draft is never more readable than the file.
    draft.touch(0o666 if mode is None else 0o600, exist_ok=False)
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            draft.chmod(mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def remove_if_empty(folder: Path) -> None:
    if folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir()):
        folder.rmdir()
