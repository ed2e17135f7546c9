"""Checking a commit that is about to be made: what is staged, and its message."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import partial

from commit_guard.api import trust
from commit_guard.api.trust import Path
from commit_guard.checks import run_checks
from commit_guard.core.change import Change
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import Outcome
from commit_guard.core.policy import Policy
from commit_guard.git.base import Base
from commit_guard.git.changes import identities
from commit_guard.git.contents import contents_of
from commit_guard.git.index import IndexDiff
from commit_guard.git.listing import ListedFile
from commit_guard.git.repository import Repo, Repository, folder_of
from commit_guard.git.run import Git

# A commit of fewer files is not even measured for workers.
FEWEST_FILES_TO_SHARE = 16


def check_staged(
    repo: Repo = ".",
    *,
    config: Path | None = None,
    also_merging: Sequence[str] = (),
    use_workers: bool = False,
) -> Outcome:
    """Check what is staged in `repo`, and the author and committer that git would record.

    `config` is a further policy file. `also_merging` names the parents of a merge that git has not
    yet recorded. `use_workers` shares a large commit among processes.
    Raises GuardError if the check cannot be made.
    """
    git = Git(folder_of(repo))
    variables = git.start("var", "-l")
    try:
        repository = Repository(git)
        author, committer = identities(variables.output())
    finally:
        variables.stop()
    if repository.top is None:
        raise GuardError("nothing can be staged here, because there is no work tree")
    theirs = also_merging or repository.merge_heads()
    parents = [repository.head or repository.empty_tree, *theirs]
    difference = IndexDiff(git, parents)
    policy = trust.for_person(repository.top, config)
    files = difference.files()
    change = Change(
        author=author, committer=committer, is_merge=bool(theirs), base=Base(git, parents)
    )
    if use_workers and len(files) >= FEWEST_FILES_TO_SHARE:
        outcome = _check_large_commit(repository.top, git, files, change, policy)
    else:
        outcome = run_checks(_share(git, files, change), policy)
    if outcome.reported():
        from commit_guard.api.advice import fit_advice

        fit_advice(outcome.reported(), repository.top, policy)
    return outcome


def _check_large_commit(
    top: str, git: Git, files: list[ListedFile], change: Change, policy: Policy
) -> Outcome:
    from commit_guard.api.workers import check_shares, deal_files

    # Asking git for the sizes would take longer, and those on disk are near enough.
    locations = [os.path.join(top, file.path) for file in files]
    first, *others = deal_files(files, locations)
    if others:
        for file, location in zip(files, locations, strict=True):
            file.copy = location
    without_identities = Change(is_merge=change.is_merge, base=change.base)
    shares = [partial(_share, git, hand, without_identities) for hand in others]
    return check_shares([partial(_share, git, first, change), *shares], policy)


def _share(git: Git, files: list[ListedFile], change: Change) -> list[Change]:
    change.contents = contents_of(git, files)
    return [change]


def check_message(
    text: str,
    *,
    repo: Repo = ".",
    config: Path | None = None,
    author: str | None = None,
    committer: str | None = None,
    by_agent: bool = False,
    is_merge: bool = False,
) -> Outcome:
    """Check a commit message, and the identities if they are given, under the policy of `repo`.

    No repository is needed. Raises GuardError if the policy cannot be read.
    """
    change = Change(
        message=text, author=author, committer=committer, by_agent=by_agent, is_merge=is_merge
    )
    return run_checks([change], trust.for_person(folder_of(repo), config))
