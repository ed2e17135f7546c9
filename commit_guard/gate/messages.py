"""Taking AI credit out of a message as its commit is made, where the policy asks for that."""

from __future__ import annotations

from commit_guard.agents.markers import run_by_agent
from commit_guard.api import trust
from commit_guard.core.policy import Policy
from commit_guard.gate.installed import COMMIT_EVENT, EDITED_EVENT, Installed
from commit_guard.gate.repair import add_hook
from commit_guard.gate.reporting import tell
from commit_guard.git.message import is_edited, split_comments
from commit_guard.git.repository import Repository


def prepare_message(repository: Repository, path: str) -> None:
    """What git's message hooks run. Whatever it leaves in, the check of the commit refuses."""
    gate = Installed(repository)
    # A newer git installed the gate in its config, which this git ignores.
    if not gate.runs(COMMIT_EVENT):
        add_hook(repository, COMMIT_EVENT)
    policy = trust.on_disk(".")
    if run_by_agent():  # it can write any file, so only what is committed counts
        policy = trust.for_proposal(repository.git, repository.head)
    if policy.attribution["on_credit"] == "refuse":
        return
    # Only now, because tools such as Gerrit's do not install their own commit-msg beside another.
    if is_edited() and not gate.runs(EDITED_EVENT):
        add_hook(repository, EDITED_EVENT)
    rewrite_message_file(path, policy)


def rewrite_message_file(path: str, policy: Policy) -> None:
    """Apply `on_credit` to a message file, and say so in one line."""
    if policy.attribution["on_credit"] == "refuse":
        return
    from commit_guard.checks.attribution.disclosure import disclosure_trailer
    from commit_guard.checks.attribution.rewriting import rewrite_credit

    with open(path, "rb") as file:
        message, comments = split_comments(file.read().decode(errors="surrogateescape"))
    rewritten = rewrite_credit(message, policy)
    if rewritten == message or not rewritten.strip():
        return
    with open(path, "wb") as file:
        file.write((rewritten + comments).encode(errors="surrogateescape"))
    if key := disclosure_trailer(policy):
        tell(f"the AI credit in the message became a trailer, {key}, as the policy asks.")
    else:
        tell("the AI credit was removed from the message, as the policy asks.")
