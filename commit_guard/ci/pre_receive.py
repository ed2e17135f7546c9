"""The check of a push on the server that receives it."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from commit_guard.api import trust
from commit_guard.api.commits import outcome_of_commits
from commit_guard.api.pushes import TAGS, outcome_of_names
from commit_guard.api.rewriting import advise_fix
from commit_guard.checks import run_checks
from commit_guard.ci.events import commit_or_none
from commit_guard.ci.strangers import without_our_program
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import Finding, Outcome
from commit_guard.core.policy import (
    BASELINE_FILE,
    OWN_FOLDER,
    POLICY_FILE,
    load_policy,
    on_disk,
)
from commit_guard.git.repository import Revision
from commit_guard.git.revisions import as_lines, commits_between, describe_each
from commit_guard.git.run import Git
from commit_guard.git.tags import tag_changes

ON_THE_SERVER = ("--branches", "--tags")
SERVERS_COPY = "the server's copy"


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
    to_default = [update for update in updates if update.ref == default_ref and update.old]
    others = [update for update in updates if update not in to_default]
    old_tips = {update.ref: update.old for update in others if update.old and update.is_branch}
    same_policy = _with_same_policy(git, old_tips.values(), SERVERS_COPY)
    groups: dict[str | None, list[Update]] = defaultdict(list)
    for update in others:
        trusted = same_policy[old_tips[update.ref]] if update.ref in old_tips else default_tip
        groups[trusted].append(update)

    def check(group: list[Update], commits: list[str], trusted: str | None) -> Outcome:
        files = Revision(git, trusted, SERVERS_COPY) if trusted else None
        policy = load_policy(files, config, on_disk(required) if required else None)
        found = outcome_of_commits(git, commits, policy)
        found.add(run_checks(tag_changes(git, [update.new for update in group]), policy))
        _advise(git, found.reported(), group, trusted)
        found.add(outcome_of_names([update.ref for update in group if not update.old], policy))
        return found

    outcome = Outcome()
    for update in to_default:
        # What another branch's policy allowed must still pass the default branch's.
        entering = commits_between(git, [update.new], [update.old or ""])
        outcome.add(check([update], entering, update.old))
    for trusted, group in groups.items():
        known = [update.old or "" for update in group] + [update.new for update in to_default]
        commits = commits_between(git, [update.new for update in group], known, *ON_THE_SERVER)
        outcome.add(check(group, commits, trusted))
    for findings in (outcome.findings, outcome.warnings):
        # Two refs with different policies may bring the same commit.
        findings[:] = {(f.commit, f.rule, f.place, f.fingerprint): f for f in findings}.values()
    if not outcome.findings:
        # A broken policy would refuse every later push to its branch, even the one that fixes it.
        _with_same_policy(git, [update.new for update in updates if update.is_branch], "the push")
    return outcome


def _with_same_policy(git: Git, commits: Collection[str], name: str) -> dict[str, str]:
    """For each commit, the first whose policy files are the same. Raises if a policy is broken."""
    paths = {POLICY_FILE, OWN_FOLDER, BASELINE_FILE}
    while True:
        columns = [_ids_of(git, path, commits) for path in paths if len(commits) > 1]
        first: dict[tuple[str, ...], str] = {}
        same = {
            commit: first.setdefault(tuple(ids), commit)
            for commit, *ids in zip(commits, *columns, strict=True)
        }
        policies = [trust.in_commit(git, commit, name) for commit in first.values()]
        extended = {path for policy in policies for path in policy.extended_paths}
        if extended <= paths:
            return same
        paths |= extended


def _ids_of(git: Git, path: str, commits: Collection[str]) -> list[str]:
    """The id of the file in each commit. If any is a link, no two commits get the same."""
    names = as_lines(f"{commit}:{path}" for commit in commits)
    plain, followed = (
        git.text("cat-file", "--batch-check", *option, stdin=names).splitlines()
        for option in ((), ("--follow-symlinks",))
    )
    if plain != followed:
        return list(commits)
    return ["" if line.endswith(" missing") else line for line in plain]


def advice_for_stranger(git: Git, updates: list[Update], outcome: Outcome) -> list[str]:
    """Git alone can clean a push of one branch, whose findings are all in commits."""
    fork_point = None
    is_one_branch = len(updates) == 1 and updates[0].is_branch
    if is_one_branch and all(finding.commit for finding in outcome.findings):
        fork_point = git.ask("merge-base", updates[0].new, updates[0].old or "HEAD")
    return without_our_program(fork_point)


def _advise(git: Git, findings: list[Finding], updates: list[Update], base: str | None) -> None:
    """Give each finding its `fix` command, which can name a tag but not the pusher's branch."""
    if not findings:
        return
    commits = {finding.commit for finding in findings if finding.commit}
    branch_tips = [update.new for update in updates if update.is_branch]
    only_in_tags = set(commits_between(git, commits, branch_tips))
    unpublished = set(commits_between(git, commits, [], *ON_THE_SERVER))
    tags = [each.ref.removeprefix(TAGS) for each in updates if each.ref.startswith(TAGS)]
    for finding in findings:
        if not finding.commit:
            own_tag = (finding.part or "").rpartition(" ")[2]  # as in "message of tag v1"
            advise_fix(finding, [own_tag] if own_tag in tags else tags)
        elif base and finding.commit not in unpublished:
            advise_fix(finding, ["--base", base[:12]])
        else:
            advise_fix(finding, tags if finding.commit in only_in_tags else [])
