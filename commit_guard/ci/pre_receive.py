"""The check of a push on the server that receives it."""

from __future__ import annotations

import os
from dataclasses import dataclass

from commit_guard.api import trust
from commit_guard.api.commits import outcome_of_commits
from commit_guard.api.rewriting import advise_fix
from commit_guard.checks import run_checks
from commit_guard.ci.events import commit_or_none
from commit_guard.ci.strangers import without_our_program
from commit_guard.core.change import Change
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import Finding, Outcome
from commit_guard.core.policy import Policy, load_policy, on_disk
from commit_guard.git.repository import Revision
from commit_guard.git.revisions import commits_between, describe_each
from commit_guard.git.run import Git
from commit_guard.git.tags import tag_changes

ON_THE_SERVER = ("--branches", "--tags")


@dataclass
class Update:
    """`old` is None for a new ref."""

    old: str | None
    new: str
    ref: str

    @property
    def is_branch(self) -> bool:
        return self.ref.startswith("refs/heads/")


def parse_updates(lines: bytes) -> list[Update]:
    """The refs that are not being deleted, from the hook's input."""
    fields = [[os.fsdecode(field) for field in line.split()] for line in lines.splitlines()]
    if not fields or any(len(line) != 3 or not (line[0] + line[1]).isalnum() for line in fields):
        raise GuardError("expected git's lines of OLD NEW REF. Run this as a pre-receive hook.")
    return [
        Update(commit_or_none(old), new, ref) for old, new, ref in fields if commit_or_none(new)
    ]


def check_updates(
    git: Git, updates: list[Update], config: str | None, required: str | None
) -> Outcome:
    # This fails on an id that git lacks, which would otherwise pass as bringing no commit.
    describe_each(git, [update.new for update in updates], "--quiet")
    default_ref = git.ask("symbolic-ref", "--quiet", "HEAD")
    default_tip = git.ask("rev-parse", "--verify", "--quiet", "HEAD^{commit}")
    by_policy: dict[str | None, list[Update]] = {}
    for update in updates:
        trusted = update.old if update.old and update.is_branch else default_tip
        by_policy.setdefault(trusted, []).append(update)
    outcome = Outcome()
    for trusted, group in by_policy.items():
        tips = [update.new for update in group]
        commits = commits_between(git, tips, filter(None, (u.old for u in group)), *ON_THE_SERVER)
        # What another branch's policy let in must still pass the default branch's.
        for update in group:
            if update.old and update.ref == default_ref:
                entering = commits_between(git, [update.new], [update.old])
                commits = list(dict.fromkeys(entering + commits))
        tags = list(tag_changes(git, tips))
        new_refs = [update.ref for update in group if not update.old]
        if commits or tags or new_refs:
            policy = _policy_of(git, trusted, config, required)
            found = outcome_of_commits(git, commits, policy)
            found.add(run_checks(tags, policy))
            _advise(git, found.findings + found.warnings, group, trusted)
            outcome.add(found)
            outcome.add(_outcome_of_names(new_refs, policy))
    for findings in (outcome.findings, outcome.warnings):
        # Two refs with different policies may bring the same commit.
        findings[:] = {(f.commit, f.rule, f.place, f.fingerprint): f for f in findings}.values()
    if not outcome.findings:
        _require_valid_policies(git, updates)
    return outcome


def _outcome_of_names(refs: list[str], policy: Policy) -> Outcome:
    outcome = run_checks([Change(names={"name of a ref": ref}) for ref in refs], policy)
    for finding in outcome.reported():
        finding.remedy = "Push it under another name."
    return outcome


def advice_for_stranger(git: Git, updates: list[Update], outcome: Outcome) -> list[str]:
    """Git alone can clean a push of one branch, whose findings are all in commits."""
    fork_point = None
    is_one_branch = len(updates) == 1 and updates[0].is_branch
    if is_one_branch and all(finding.commit for finding in outcome.findings):
        fork_point = git.ask("merge-base", updates[0].new, updates[0].old or "HEAD")
    return without_our_program(fork_point)


def _policy_of(git: Git, commit: str | None, config: str | None, required: str | None) -> Policy:
    files = Revision(git, commit, "the server's copy") if commit else None
    return load_policy(files, config, on_disk(required) if required else None)


def _advise(git: Git, findings: list[Finding], updates: list[Update], base: str | None) -> None:
    """The pusher's names for branches are unknown here, but a tag has one name everywhere."""
    if not findings:
        return
    commits = {finding.commit for finding in findings if finding.commit}
    branch_tips = [update.new for update in updates if update.is_branch]
    only_in_tags = set(commits_between(git, commits, branch_tips))
    unpublished = set(commits_between(git, commits, [], *ON_THE_SERVER))
    tags = [
        each.ref.removeprefix("refs/tags/") for each in updates if each.ref.startswith("refs/tags/")
    ]
    for finding in findings:
        if not finding.commit:
            own_tag = [tag for tag in tags if finding.part == f"message of tag {tag}"]
            advise_fix(finding, own_tag or tags)
        elif base and finding.commit not in unpublished:
            advise_fix(finding, ["--base", base[:12]])
        else:
            advise_fix(finding, tags if finding.commit in only_in_tags else [])


def _require_valid_policies(git: Git, updates: list[Update]) -> None:
    """A broken policy on a branch would refuse every later push, even the one that fixes it."""
    for update in updates:
        if update.is_branch:
            trust.in_commit(git, update.new, f"the pushed {update.ref.removeprefix('refs/heads/')}")
