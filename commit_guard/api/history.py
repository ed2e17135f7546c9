"""Checking a range of commits, or auditing a whole history."""

from collections.abc import Callable, Sequence

from commit_guard.api import trust
from commit_guard.api.baselined import apply_baseline
from commit_guard.api.commits import outcome_of_commits, require_whole
from commit_guard.api.trust import Path
from commit_guard.checks import run_checks
from commit_guard.checks.secrets.reporting.old_values import ALREADY_COMMITTED
from commit_guard.core.finding import Outcome
from commit_guard.core.policy import Policy
from commit_guard.git.changes import list_commits
from commit_guard.git.repository import Repo, Repository, folder_of
from commit_guard.git.run import Git
from commit_guard.git.tags import all_tags, tag_changes

# Given the number of commits, it returns what is to be told as more of them are read.
Progress = Callable[[int], Callable[[int], object]]


def check_commits(
    repo: Repo = ".",
    revisions: str | None = None,
    *,
    config: Path | None = None,
    use_workers: bool = False,
    progress: Progress | None = None,
) -> Outcome:
    """Check each commit of a range, such as "main..HEAD". With none, check every ref and tag.

    `use_workers` shares a long history among processes, with `multiprocessing`.
    Raises GuardError if the check cannot be made, as in a shallow clone.
    """
    folder = folder_of(repo)
    git = Git(folder)
    policy = trust.for_person(folder, config)
    return outcome_of_range(git, revisions, policy, use_workers=use_workers, progress=progress)


def outcome_of_range(
    git: Git,
    revisions: str | None,
    policy: Policy,
    *,
    use_workers: bool = True,
    progress: Progress | None = None,
) -> Outcome:
    repository = Repository(git)
    commits = list_commits(git, ["--date-order", *_selection(revisions)])
    require_whole(repository, commits)
    advance = progress(len(commits)) if progress else lambda count: None
    outcome = outcome_of_commits(git, commits, policy, use_workers=use_workers, advance=advance)
    advance(len(commits))  # whatever was not yet told
    if revisions is None:
        outcome.add(run_checks(tag_changes(git, all_tags(git)), policy))
    apply_baseline(outcome, policy, git)
    _allow_moves_of_exempt_values(git, outcome, policy)
    return outcome


def starts_at_root(git: Git, revisions: str | None) -> bool:
    return revisions is None or bool(list_commits(git, ["--max-parents=0", *_selection(revisions)]))


def _selection(revisions: str | None) -> Sequence[str]:
    return ["--all"] if revisions is None else ["--end-of-options", revisions]


def _allow_moves_of_exempt_values(git: Git, outcome: Outcome, policy: Policy) -> None:
    """A value that came in with an exemption may move later, as long as each parent holds it."""
    known = {finding.identity for finding in outcome.allowed} - {None}
    reported = outcome.reported()
    moved = set()
    for commit in {f.commit for f in reported if f.commit and f.path and f.identity in known}:
        allowed = outcome_of_commits(git, [commit], policy).allowed
        moved |= {(f.commit, f.identity) for f in allowed if f.allowed_by == ALREADY_COMMITTED}
    for findings in (outcome.findings, outcome.warnings):
        for finding in findings:
            if finding.path and (finding.commit, finding.identity) in moved:
                finding.allowed_by = ALREADY_COMMITTED
                outcome.allowed.append(finding)
        findings[:] = [finding for finding in findings if not finding.allowed_by]
