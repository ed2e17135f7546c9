"""What the commit check and the push check share: whose policy counts, and how they report."""

import sys

from commit_guard.agents.markers import run_by_agent
from commit_guard.api import trust
from commit_guard.core.finding import Outcome
from commit_guard.core.policy import Policy
from commit_guard.gate import SKIP_VARIABLE
from commit_guard.gate.installed import PUSH_EVENT
from commit_guard.git.repository import Repository


def policy_for(repository: Repository, commits: list[str]) -> Policy:
    """The policy in force. An agent's is the first commit's, so no uncommitted file counts."""
    if repository.top and not run_by_agent():
        return trust.for_person(repository.top)
    if commits:
        policy = trust.in_commit(repository.git, commits[0], f"commit {commits[0][:12]}")
        return trust.with_known_values(policy, repository.top)
    return trust.for_agent(repository)


def tell(news: str) -> None:
    print(f"commit-guard: {news}", file=sys.stderr, flush=True)


def conclude(repository: Repository, outcome: Outcome, refusal: str, advice: list[str]) -> bool:
    """Print and log any report, and return whether git may go on. Warnings get no advice."""
    if not (outcome.findings or outcome.warnings):
        return True
    from commit_guard.report import text
    from commit_guard.report.log import log_outcome

    lines = [text.render(outcome, for_agent=run_by_agent(), colour=text.wants_colour(sys.stderr))]
    if outcome.findings:
        lines = [refusal, "", *lines, *map(text.inert, advice)]
        if not run_by_agent():
            lines.append(f"To go ahead on purpose, run the command again with {SKIP_VARIABLE}=1.")
    print("\n".join(lines), file=sys.stderr, flush=True)
    log_outcome("git", repository.top or repository.git_dir, outcome)
    return not outcome.findings


def log_skip(repository: Repository, event: str, lines: list[str]) -> None:
    """Record what went unchecked. The lines are those that the check would have been given."""
    from commit_guard.report.log import write_entries

    if event == PUSH_EVENT:
        _, tip, ref, _ = lines[0].rsplit(" ", 3)
        place = f"push of {tip[:12]} to {ref}"
    else:
        place = f"{lines[0][:12]} on {lines[-1].rpartition(' ')[2]}"
    entry = {"decision": "skip", "rule": SKIP_VARIABLE, "place": place}
    write_entries("git", repository.top or repository.git_dir, [entry])
