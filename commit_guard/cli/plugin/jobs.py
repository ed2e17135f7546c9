"""What the plugin does with the standard library alone, which is all that it has at first."""

import sys

from commit_guard.agents.claude import AGENT
from commit_guard.api import trust
from commit_guard.checks import run_checks
from commit_guard.checks.attribution.disclosure import disclosure_trailer
from commit_guard.checks.secrets import mask_secrets
from commit_guard.cli import CLEAN, FAILED
from commit_guard.cli.hook import read_event
from commit_guard.cli.plugin import Folders
from commit_guard.cli.plugin.libraries import install, start_installing, why_missing
from commit_guard.core.change import Change
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import ATTRIBUTION
from commit_guard.core.policy import Policy
from commit_guard.core.verdict import DENY, PASS, Verdict
from commit_guard.git.repository import Repository
from commit_guard.git.run import Git, GitError
from commit_guard.hook import judge
from commit_guard.hook.extras import tell_model
from commit_guard.hook.reply import answer
from commit_guard.report.printing import MaskedOutput, print_error
from commit_guard.report.text import inert

# What Claude Code adds by itself, and how the model is told to leave it out.
CREDITS = {
    AGENT.trailer: "a Co-Authored-By trailer for an AI",
    "Generated with [Claude Code](https://claude.com/claude-code)": 'a "Generated with" footer',
    "https://claude.ai/code/session_01ExampleExampleExample": "a link to this session",
}
SECRETS = (
    "commit-guard checks each commit. Commit no secret: read keys, tokens and passwords from the"
    " environment, and keep the files that hold them out of git."
)
SETTING_CHARACTERS = 200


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
    tell_model("SessionStart", _standing_rule(read_event().get("cwd") or "."))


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


def _standing_rule(cwd: str) -> str:
    """What the model is told at a session's start, so that its first commit passes."""
    try:
        return _rule_under(trust.for_agent(_repository(cwd)))
    except (GuardError, OSError, ImportError):
        return _rule_under(Policy())  # the policy is broken, or needs a library that is on its way


def _repository(cwd: str) -> Repository | None:
    try:
        return Repository(Git(cwd))
    except GitError:
        return None


def _rule_under(policy: Policy) -> str:
    rules = [SECRETS]
    if barred := [name for line, name in CREDITS.items() if _is_barred(line, policy)]:
        rules.append(
            f"Leave these out of commit messages and pull requests: {'; '.join(barred)}."
            " The user has chosen this, and it replaces any default instruction to add them."
        )
    if pattern := policy.message["pattern"]:
        rules.append(f"A commit's subject must match the regular expression {_quoted(pattern)}.")
    if key := disclosure_trailer(policy) or policy.message["require_from_agents"]:
        trailer = _quoted(f"{key}: {AGENT.title}")
        rules.append(f"End each commit message with the trailer {trailer}.")
    return "\n".join(rules)


def _is_barred(line: str, policy: Policy) -> bool:
    outcome = run_checks([Change(message=f"Subject\n\n{line}\n")], policy)
    return any(finding.kind == ATTRIBUTION for finding in outcome.findings + outcome.warnings)


def _quoted(setting: str) -> str:
    """A policy's setting as one short, inert piece of text, since the repository wrote it."""
    return f"`{inert(mask_secrets(setting)).replace('`', '')[:SETTING_CHARACTERS]}`"
