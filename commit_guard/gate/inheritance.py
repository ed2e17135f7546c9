"""Findings that a rewritten commit inherits from its original. Only the push check reports them."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from commit_guard.api.commits import outcome_of_commits
from commit_guard.checks import run_checks
from commit_guard.core.change import Change
from commit_guard.core.finding import Finding, Outcome
from commit_guard.core.policy import Policy
from commit_guard.gate.loosening import LOOSENING, loosened_by, needs_approval
from commit_guard.gate.provenance import History
from commit_guard.git.changes import diff_between
from commit_guard.git.revisions import commits_between, describe_each
from commit_guard.git.run import Git, GitError
from commit_guard.git.tags import all_tags, tag_changes

Identity = tuple[str, str]

# These write something of their own, even where history holds its like.
ORIGINAL_COMMANDS = ("commit", "merge", "revert")


class Rewrite:
    """`refs` are about to move to `commits`, newest first, which may stand in for older ones."""

    def __init__(self, history: History, commits: list[str], refs: list[str]) -> None:
        self.history = history
        self.git = history.git
        self.commits = commits
        self.refs = refs

    @cached_property
    def replaced(self) -> list[str]:
        return commits_between(self.git, self.refs, self.commits)

    def keep_only_new(self, outcome: Outcome, policy: Policy) -> None:
        history = self.history
        if history.command != "commit":
            new = history.made_here({it.commit or "" for it in outcome.findings + outcome.warnings})
            _keep(outcome, lambda finding: finding.commit in new)
        if not (outcome.findings or outcome.warnings):
            return
        originals = history.replayed()
        if history.command not in ORIGINAL_COMMANDS:
            originals += history.twins(self.commits)
        originals = sorted({*originals, *(set(self.replaced) - history.unchecked_picks())})
        if originals:
            old = _outcome_of_originals(self.git, originals, policy)
            inherited = {_identity(finding) for findings in old.lists() for finding in findings}
            _keep(outcome, lambda finding: self._is_new(finding, originals, inherited))

    def _is_new(self, finding: Finding, originals: list[str], inherited: set[Identity]) -> bool:
        if finding.kind == LOOSENING:
            return finding.part in loosened_by(self.git, finding.commit or "", originals)
        if self._is_plain_amend() and not needs_approval(finding):
            return True
        return _identity(finding) not in inherited

    def _is_plain_amend(self) -> bool:
        """Whether one commit is amended outside a rebase, in which case it inherits nothing."""
        history = self.history
        return history.command == "commit" and not history.is_rebasing() and bool(self.replaced)


def drop_findings_of_old_tags(outcome: Outcome, git: Git, policy: Policy) -> None:
    """Drop what an existing tag has too, since a tag may be made again or wrapped in another."""
    old = run_checks(tag_changes(git, all_tags(git)), policy)
    in_messages = [finding for findings in old.lists() for finding in findings if finding.line]
    inherited = {(finding.part, _identity(finding)) for finding in in_messages}
    _keep(outcome, lambda finding: (finding.part, _identity(finding)) not in inherited)


def _keep(outcome: Outcome, is_wanted: Callable[[Finding], bool]) -> None:
    outcome.findings = list(filter(is_wanted, outcome.findings))
    outcome.warnings = list(filter(is_wanted, outcome.warnings))


def _identity(finding: Finding) -> Identity:
    """What stays the same when lines move, files are renamed, or a squash comments a line out."""
    return finding.rule, finding.fingerprint or re.sub(r"^\W+", "", finding.excerpt)


def _outcome_of_originals(git: Git, commits: list[str], policy: Policy) -> Outcome:
    # As if by an agent: what is asked only of agents was not asked of the originals either.
    outcome = outcome_of_commits(git, commits, policy, bases=(), by_agent=True, is_local_work=True)
    merges = describe_each(git, commits, "--merges", "--parents")
    # A merge can be picked as its difference from one parent, so that counts too.
    differences = (
        Change(diff_between(git, parent, merge))
        for merge, *parents in map(str.split, merges)
        for parent in parents
    )
    with suppress(GitError):  # a partial clone may lack their files
        outcome.add(run_checks(differences, policy))
    return outcome
