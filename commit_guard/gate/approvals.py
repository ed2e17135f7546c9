"""What the user has approved, so that neither the hook nor the gate stops it again.

No agent tells a hook the user's answer. But a command runs only after a yes, and before the
agent's next call. So a question counts as an approval only until that next call, only once, and
only for the very tree that the hook predicted.

An entry that the user adds with `commit-guard allow` is approved for the commit that follows.
"""

import hashlib
import os
import time
from collections.abc import Iterable
from contextlib import suppress

from commit_guard.agents.markers import run_by_agent
from commit_guard.core.paths import is_within, state_folder, work_tree_around
from commit_guard.core.policy import ALLOW_FOLDER
from commit_guard.core.verdict import OPEN_QUESTIONS

# The subject of a question about `commit-guard allow`. Any other subject is a tree's id.
ALLOW_COMMAND = "allow"
ALLOWED_ENTRIES = "approvals/allowed"
LIFETIME_SECONDS = {OPEN_QUESTIONS: 24 * 3600, ALLOWED_ENTRIES: 7 * 24 * 3600}


def approvals_folder() -> str:
    return os.path.join(state_folder(), "approvals")


def record_question(folder: str, subject: str, session: str) -> None:
    """Note that the user is being asked about `subject`, in the work tree around `folder`."""
    _store(OPEN_QUESTIONS, folder, subject, f"{session}\0{_top(folder)}")


def withdraw_questions(session: str, cwd: str) -> None:
    """An agent makes another call, so the command that was asked about has run or was refused."""
    for path in _files(OPEN_QUESTIONS):
        with suppress(OSError):
            with open(path, "rb") as file:
                asked_in, _, top = os.fsdecode(file.read()).partition("\0")
            if asked_in == session or is_within(os.path.realpath(cwd), top):
                os.unlink(path)


def was_asked(folder: str, subject: str) -> bool:
    return _is_current(OPEN_QUESTIONS, _path(OPEN_QUESTIONS, folder, subject))


def spend(folder: str, subject: str) -> None:
    with suppress(OSError):  # an agent's sandbox may forbid it; its next call withdraws it then
        os.unlink(_path(OPEN_QUESTIONS, folder, subject))


def approve_allowed(top: str, fingerprints: Iterable[str]) -> None:
    """Approve the entries that `commit-guard allow` has stored, if the user ran or approved it."""
    if run_by_agent() and not was_asked(top, ALLOW_COMMAND):
        return
    for fingerprint in fingerprints:
        _store(ALLOWED_ENTRIES, top, f"{ALLOW_FOLDER}/{fingerprint}")


def is_allowed_by_user(top: str | None, path: str) -> bool:
    """Whether `path` is an entry of the allow list that the user has added."""
    return top is not None and _is_current(ALLOWED_ENTRIES, _path(ALLOWED_ENTRIES, top, path))


def _store(kind: str, folder: str, subject: str, content: str = "") -> None:
    """Never raises: without its record, a change is only asked about again."""
    with suppress(OSError):
        os.makedirs(state_folder(), 0o700, exist_ok=True)
        os.makedirs(os.path.join(state_folder(), kind), exist_ok=True)
        with open(_path(kind, folder, subject), "wb") as file:
            file.write(os.fsencode(content))
        for path in _files(kind):
            if not _is_current(kind, path):
                os.unlink(path)


def _files(kind: str) -> list[str]:
    try:
        return [entry.path for entry in os.scandir(os.path.join(state_folder(), kind))]
    except OSError:
        return []


def _path(kind: str, folder: str, subject: str) -> str:
    key = f"{os.path.normcase(_top(folder))}\0{subject}".encode(errors="backslashreplace")
    return os.path.join(state_folder(), kind, hashlib.sha256(key).hexdigest())


def _top(folder: str) -> str:
    """A work tree that the command is yet to make stands for itself."""
    folder = os.path.realpath(folder)
    if not os.path.isdir(folder):
        return folder
    return work_tree_around(folder) or folder


def _is_current(kind: str, path: str) -> bool:
    return os.path.isfile(path) and time.time() - os.path.getmtime(path) < LIFETIME_SECONDS[kind]
