"""Taking AI credit out of a message as its commit is made, where the policy asks for that."""

from commit_guard.agents.markers import run_by_agent
from commit_guard.api import trust
from commit_guard.core.policy import Policy
from commit_guard.gate.installed import COMMIT_EVENT, EDITED_EVENT, Installed
from commit_guard.gate.repair import add_hook
from commit_guard.gate.reporting import tell
from commit_guard.git.message import is_edited, read_message, split_template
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
    if news := rewrite_message_file(path, policy):
        tell(news)


def rewrite_message_file(path: str, policy: Policy) -> str:
    """Apply `on_credit` to a message file. If that changed it, return a line that says so."""
    if policy.attribution["on_credit"] == "refuse":
        return ""
    from commit_guard.checks.attribution.disclosure import disclosure_trailer
    from commit_guard.checks.attribution.rewriting import rewrite_credit

    without_comments = read_message(path)
    rewritten = rewrite_credit(without_comments, policy)
    if rewritten == without_comments or not rewritten.strip():
        return ""
    with open(path, "rb") as file:
        message, template = split_template(file.read().decode(errors="surrogateescape"))
    content = (rewrite_credit(message, policy) + template).encode(errors="surrogateescape")
    with open(path, "wb") as file:
        file.write(content)
    if key := disclosure_trailer(policy):
        return f"the AI credit in the message became a trailer, {key}, as the policy asks."
    return "the AI credit was removed from the message, as the policy asks."
