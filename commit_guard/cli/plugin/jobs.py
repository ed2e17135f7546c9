"""What the plugin does with the standard library alone, which is all that it has at first."""

import sys

from commit_guard.agents.claude import AGENT
from commit_guard.cli import CLEAN, FAILED
from commit_guard.cli.hook import read_event
from commit_guard.cli.plugin import Folders
from commit_guard.cli.plugin.libraries import install, start_installing, why_missing
from commit_guard.cli.plugin.standing_rule import standing_rule
from commit_guard.core.errors import GuardError
from commit_guard.core.verdict import DENY, PASS, Verdict
from commit_guard.hook import judge
from commit_guard.hook.extras import tell_model
from commit_guard.hook.reply import answer
from commit_guard.report.printing import MaskedOutput, print_error


def run_job(folders: Folders, job: str) -> int:
    jobs = {"prepare": _start_session, "install": install, "guard": _guard, "command": _load}
    with MaskedOutput():
        try:
            jobs[job](folders)
        except Exception as error:
            print_error(error)
            return FAILED
    return CLEAN


def _start_session(folders: Folders) -> None:
    if not folders.is_ready():
        start_installing(folders)
    sys.path.append(folders.libraries)
    tell_model("SessionStart", standing_rule(read_event().get("cwd") or "."))


def _load(folders: Folders) -> None:
    """Make the libraries importable, and install them first if that is needed."""
    if not folders.is_ready() and (cause := why_missing(folders)):
        raise GuardError(cause)
    sys.path.append(folders.libraries)


def _guard(folders: Folders) -> None:
    """Judge a call while the libraries are missing. A commit waits for them, or is refused."""
    event = read_event()
    call = AGENT.read_call(event)
    # Reading a call needs no library. Only checking what it commits does.
    verdict = judge(call)
    if verdict.decision != PASS or verdict.commits:
        try:
            _load(folders)
            verdict = judge(call)
        except GuardError as error:
            reason = f"Blocked, because it could not be checked. No part of it ran.\n\n{error}"
            verdict = Verdict(DENY, reason, [("could-not-check", "plugin")], verdict.repository)
    answer(AGENT, event, verdict)
