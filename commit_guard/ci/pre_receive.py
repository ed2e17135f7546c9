"""The check of a push on the server that receives it."""

import os
from dataclasses import dataclass

from commit_guard.api.commits import outcome_of_commits
from commit_guard.api.pushes import BRANCHES, TAGS, outcome_of_names
from commit_guard.api.rewriting import advise_fix
from commit_guard.checks import run_checks
from commit_guard.ci.base_policy import BaseFiles, require_usable_policy
from commit_guard.ci.events import commit_or_none
from commit_guard.ci.source import without_our_program
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import Finding, Outcome
from commit_guard.core.policy import load_policy, on_disk
from commit_guard.git.revisions import commits_between, describe_each
from commit_guard.git.run import Git
from commit_guard.git.tags import tag_changes

ON_THE_SERVER = ("--branches", "--tags")
USUAL_DEFAULTS = ("refs/heads/main", "refs/heads/master")


@dataclass
class Update:
    """`old` is None for a new ref."""

    old: str | None
    new: str
    ref: str

    @property
    def is_branch(self) -> bool:
        return self.ref.startswith(BRANCHES)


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
    """The policy is the default branch's, because an earlier push may have loosened another's."""
    tips = [update.new for update in updates]
    # This fails on an id that git lacks, which would otherwise pass as bringing no commit.
    describe_each(git, tips, "--quiet")
    listing = git.text("for-each-ref", "--format=%(refname) %(objectname)", BRANCHES)
    branches = dict(line.split(" ") for line in listing.split("\n") if line)
    # A bare repository's HEAD often names a branch that was never made.
    candidates = [git.ask("symbolic-ref", "--quiet", "HEAD") or "", *USUAL_DEFAULTS]
    if branches.keys().isdisjoint(candidates):
        candidates = [update.ref for update in updates if update.is_branch]
    default_ref = next(filter(branches.get, candidates), "")
    default_tip = branches.get(default_ref)
    files = BaseFiles(git, default_tip, "the server's copy") if default_tip else None
    policy = load_policy(files, config, on_disk(required) if required else None)
    if files and policy.allow["from_pull_requests"]:
        files.add_entries_of(tips)
    commits = commits_between(git, tips, [update.old or "" for update in updates], *ON_THE_SERVER)
    for update in updates:
        if update.ref == default_ref:
            # Another branch may hold commits from before the hook, or from a looser policy.
            commits = commits_between(git, [update.new], [update.old or ""]) + commits
    outcome = outcome_of_commits(git, list(dict.fromkeys(commits)), policy)
    outcome.add(run_checks(tag_changes(git, tips), policy))
    _advise(git, outcome.reported(), updates, default_tip)
    outcome.add(outcome_of_names([update.ref for update in updates if not update.old], policy))
    for update in updates:
        # A broken policy would refuse every later push, even the one that fixes it.
        if update.ref in candidates and not outcome.findings:
            require_usable_policy(git, update.new, "the push")
    return outcome


def advice_for_stranger(git: Git, updates: list[Update], outcome: Outcome) -> list[str]:
    """Git alone can clean a push of one branch, whose findings are all in commits."""
    fork_point = None
    is_one_branch = len(updates) == 1 and updates[0].is_branch
    if is_one_branch and all(finding.commit for finding in outcome.findings):
        fork_point = git.ask("merge-base", updates[0].new, updates[0].old or "HEAD")
    note = "The server takes the policy and the allow list from its default branch."
    return [note, *without_our_program(fork_point)]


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
