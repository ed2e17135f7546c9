"""Applying the baseline to the secrets of commits and tags.

The runner never does that itself, so no baseline can exempt a secret from a push or from `fix`.
Only a check of published history asks for it, here.
"""

from collections.abc import Iterable

from commit_guard.checks.known_findings import keys_of, known_keys
from commit_guard.core.finding import BASELINE, SECRET, Outcome
from commit_guard.core.policy import Policy
from commit_guard.git.revisions import commits_to_push, has_remote_branches
from commit_guard.git.run import Git

# A commit that only tags reach, and that no reflog has, came with a fetched tag.
LOCAL_WORK = ("--reflog", "--exclude=refs/tags/*", "--all")


def apply_baseline(outcome: Outcome, policy: Policy, git: Git | None = None) -> None:
    """Allow the secrets that the baseline lists. With `git`, leave out the unpushed commits'."""
    secrets = [finding for finding in outcome.reported() if finding.kind == SECRET]
    if not secrets:
        return
    known = known_keys(policy)
    listed = [each for each in secrets if known.intersection(keys_of(each, whole_files=False))]
    unpushed: set[str] = set()
    if listed and git and has_remote_branches(git):
        unpushed = unpushed_commits(git, (finding.commit for finding in listed))
    for finding in listed:
        if finding.commit not in unpushed:
            finding.allowed_by = BASELINE
    for findings in (outcome.findings, outcome.warnings):
        outcome.allowed += [finding for finding in findings if finding.allowed_by]
        findings[:] = [finding for finding in findings if not finding.allowed_by]


def unpushed_commits(git: Git, commits: Iterable[str | None]) -> set[str]:
    """Those of these commits that no remote has. A bare clone is a remote, or a copy of one."""
    wanted = {commit for commit in commits if commit}
    if not wanted or git.text("rev-parse", "--is-bare-repository") == "true":
        return set()
    unpushed = wanted.intersection(commits_to_push(git, wanted))
    if unpushed and has_remote_branches(git):
        unpushed &= set(git.text("rev-list", *LOCAL_WORK, "--not", "--remotes", "--").split())
    return unpushed
