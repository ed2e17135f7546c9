"""Checking commits that already exist: one, a branch's, or a whole history's."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from commit_guard.checks import run_checks
from commit_guard.core.change import Change
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import Outcome
from commit_guard.core.policy import Policy
from commit_guard.git.base import Base, BaseOfCommits
from commit_guard.git.changes import commit_changes, is_partial_clone, partial_clone_changes
from commit_guard.git.repository import Repository
from commit_guard.git.run import Git, GitError

# With fewer commits than this for each, starting workers costs more than they save.
COMMITS_PER_WORKER = 125
# A git that skips the others' turns needs more than its usual 96 MB, or it unpacks objects twice.
LARGER_CACHE = ("-c", "core.deltaBaseCacheLimit=256m")


def outcome_of_commits(
    git: Git,
    commits: Sequence[str],
    policy: Policy,
    *,
    bases: Sequence[str] | None = None,
    by_agent: bool = False,
    is_local_work: bool = False,
    use_workers: bool = True,
    advance: Callable[[int], object] = lambda count: None,
) -> Outcome:
    """The findings come in the order of `commits`.

    A secret that one of `bases` holds is not new. By default they are what the commits build on.
    `by_agent` says that an agent is making these commits now.
    `is_local_work` says that what a partial clone lacks came from its remote, and needs no check.
    """
    base = BaseOfCommits(git, commits) if bases is None else Base(git, bases)
    # Packs store old versions as deltas of newer ones, so newest first is much the faster.
    newest_first = commits[::-1]
    try:
        if len(commits) < 2 * COMMITS_PER_WORKER or by_agent or not use_workers:
            outcome = run_checks(_marked(commit_changes(git, newest_first, base), by_agent), policy)
        else:
            outcome = _check_in_workers(git, newest_first, base, policy, advance)
    except GitError:
        if not is_partial_clone(git):
            raise
        changes = partial_clone_changes(git, commits, base, skip_absent=is_local_work)
        outcome = run_checks(_marked(changes, by_agent), policy)
    position = {commit: number for number, commit in enumerate(commits)}
    for findings in outcome.lists():
        findings.sort(key=lambda finding: position[finding.commit or ""])
    return outcome


def _check_in_workers(
    git: Git, commits: Sequence[str], base: Base, policy: Policy, advance: Callable[[int], object]
) -> Outcome:
    from commit_guard.api.workers import TURNS_PER_WORKER, check_in_workers, worker_count

    count = worker_count(len(commits) // COMMITS_PER_WORKER)
    # Neighbours share the versions of files, so they stay together.
    turn_length = len(commits) // (count * TURNS_PER_WORKER) + 1
    parts: list[list[str]] = [[] for _ in range(count)]
    for turn, start in enumerate(range(0, len(commits), turn_length)):
        parts[turn % count] += commits[start : start + turn_length]
    git = Git(git.cwd, git.env, [*git.options, *LARGER_CACHE])
    shares = [partial(commit_changes, git, part, base) for part in parts]
    return check_in_workers(shares, policy, advance)


def _marked(changes: Iterable[Change], by_agent: bool) -> Iterator[Change]:
    for change in changes:
        change.by_agent = by_agent
        yield change


def shallow_commits(repository: Repository) -> set[str]:
    """The commits whose parents a shallow clone lacks."""
    try:
        with open(os.path.join(repository.common_dir, "shallow")) as file:
            return set(file.read().split())
    except FileNotFoundError:
        return set()


def require_whole(repository: Repository, commits: Sequence[str]) -> None:
    if not shallow_commits(repository).isdisjoint(commits):
        raise GuardError(
            "the clone is shallow, so it lacks commits that must be checked. "
            "Run `git fetch --unshallow`."
        )
