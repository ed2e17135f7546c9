"""Telling what was just made here from what history already held, which only a push reports.

The gate's script has done the cheap part of this. The rest is asked only once there is a finding.
"""

import os
import re
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property

from commit_guard.api.commits import outcome_of_commits
from commit_guard.checks import run_checks
from commit_guard.core.change import Change
from commit_guard.core.finding import Finding, Outcome
from commit_guard.core.policy import Policy
from commit_guard.gate.installed import read_file
from commit_guard.gate.loosening import LOOSENING, loosened_by, needs_approval
from commit_guard.git.changes import diff_between
from commit_guard.git.repository import Repository
from commit_guard.git.revisions import as_lines, commits_between, describe_each
from commit_guard.git.run import Git, GitError
from commit_guard.git.tags import all_tags, tag_changes

# From reading the clock to writing the object, signing may wait for a passphrase.
SECONDS_TO_WRITE = 60
SECONDS_BETWEEN_FETCHED_REFS = 5
REPLAYING_STEPS = ("pick", "reword", "edit", "squash", "fixup", "merge")
REPLAYING_WORDS = (*REPLAYING_STEPS, *(step[0] for step in REPLAYING_STEPS))
# Where the script lists the picks that it leaves for the end of a rebase.
PICKS_FILE = "rebase-merge/commit-guard-picks"
# Everything that counts as history. A stash does not.
REFS = ("--exclude=refs/stash", "--all")
Identity = tuple[str, str]

# These write something of their own, even where history holds its like.
ORIGINAL_COMMANDS = ("commit", "merge", "revert")


class History:
    """What a repository held before git's `command`. The age of `script` is the gate's age."""

    def __init__(self, repository: Repository, script: str, command: str) -> None:
        self.repository = repository
        self.git = repository.git
        self.since = os.path.getmtime(script)
        self.command = command

    def made_here(self, objects: Iterable[str]) -> set[str]:
        """Those of these commits and tags that are neither older than the gate nor fetched."""
        if not self.command and self._is_receiving_a_push():
            return set()
        user = self.git.ask("var", "GIT_COMMITTER_IDENT") or ""
        return {name for name in objects if self._is_made_here(name, user)}

    def _is_made_here(self, name: str, user: str) -> bool:
        path = os.path.join(self.repository.objects, name[:2], name[2:])
        if not os.path.exists(path) or (written := os.path.getmtime(path)) < self.since:
            return False
        content = self.git.text("cat-file", "-p", name).partition("\n\n")[0]
        maker = re.search(r"(?m)^(?:committer|tagger) .*(<.*>) (\d+)", content)
        if not maker:
            return True
        address, dated = maker[1], int(maker[2])
        if not self.command and self._is_being_fetched(dated, written):
            return False
        return address in user or written - dated < SECONDS_TO_WRITE

    def _is_being_fetched(self, dated: int, written: float) -> bool:
        """Whether a fetch wrote the object. It empties FETCH_HEAD first, and fills it last."""
        path = os.path.join(self.repository.git_dir, "FETCH_HEAD")
        if not os.path.isfile(path):
            return False
        changed = os.path.getmtime(path)
        if not os.path.getsize(path):
            return dated <= changed <= written
        return written < changed and time.time() - changed < SECONDS_BETWEEN_FETCHED_REFS

    def _is_receiving_a_push(self) -> bool:
        """Whether git runs inside the git folder of a work tree, as it does only for a push."""
        is_inside = os.environ.get("GIT_DIR") == "."
        return is_inside and self.git.ask("config", "--type=bool", "core.bare") == "false"

    def is_in(self, state: str) -> bool:
        return os.path.exists(os.path.join(self.repository.git_dir, state))

    def is_rebasing(self) -> bool:
        return self.is_in("rebase-merge") or self.is_in("rebase-apply/rebasing")

    def unchecked_picks(self) -> set[str]:
        return set(self._state_text(PICKS_FILE).split())

    def replayed(self) -> list[str]:
        """The commits that a rebase or cherry-pick has come to so far, if history held them."""
        names = ["CHERRY_PICK_HEAD", *self._rebase_steps()]
        commits = [commit for commit, _ in self._stamps(names, "--no-walk")]
        unknown = commits_between(self.git, commits, self._fetched(), "--all", "--reflog")
        never_checked = self.made_here(unknown)
        return [commit for commit in commits if commit not in never_checked]

    def twins(self, commits: list[str]) -> list[str]:
        """The commits on any ref that have the author and author's date of one of these.

        Every tool that rewrites or copies commits keeps both, whichever ref gets the result.
        """
        ours = {stamp for _, stamp in self._stamps(commits, "--no-walk")}
        if not ours:
            return []
        earliest = min(int(stamp.partition(" ")[0] or 0) for stamp in ours)
        others = self._stamps([f"^{name}" for name in commits], f"--max-age={earliest}", *REFS)
        return [commit for commit, stamp in others if stamp in ours]

    def _stamps(self, revisions: list[str], *options: str) -> list[tuple[str, str]]:
        """Each listed commit, with its author's date and address."""
        arguments = ("--ignore-missing", "--format=%at %ae", "--stdin", *options, "--")
        lines = self.git.text("rev-list", *arguments, stdin=as_lines(revisions)).split("\n")
        names = (line.removeprefix("commit ") for line in lines[::2])
        return list(zip(names, lines[1::2], strict=False))

    def _rebase_steps(self) -> list[str]:
        names = self._state_text("rebase-apply/original-commit").split()
        for line in self._state_text("rebase-merge/done").split("\n"):
            words = [word for word in line.split() if not word.startswith("-")]
            if len(words) > 1 and words[0] in REPLAYING_WORDS:
                names.append(words[1])
        return names

    def _fetched(self) -> list[str]:
        return [line.partition("\t")[0] for line in self._state_text("FETCH_HEAD").splitlines()]

    def _state_text(self, name: str) -> str:
        return os.fsdecode(read_file(os.path.join(self.repository.git_dir, name)))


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
