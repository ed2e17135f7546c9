"""The branches and tags that a fix reads and moves."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from commit_guard.api.rewriting import LOCAL_REFS
from commit_guard.core.errors import GuardError
from commit_guard.git.revisions import describe_each
from commit_guard.git.run import Git


@dataclass(frozen=True)
class Move:
    """`ref` is a full name, or HEAD where that is detached."""

    ref: str
    old: str
    new: str


def resolve(git: Git, name: str) -> dict[str, str]:
    """The full name and the id of a local branch or tag. Of both, if they share that name.

    A server or a CI job cannot know that they do when it prints the command.
    """
    meant = git.ask("rev-parse", "--verify", "-q", "--symbolic-full-name", "--end-of-options", name)
    candidates = [meant] if meant else [prefix + name for prefix in LOCAL_REFS]
    tips = {
        ref: tip
        for ref in candidates
        if ref == "HEAD" or ref.startswith(LOCAL_REFS)
        if (tip := git.ask("show-ref", "--verify", "--hash", ref))
    }
    if tips:
        return tips
    if name == "HEAD":
        raise GuardError("this branch has no commit yet")
    raise GuardError(f"'{name}' does not name one branch or tag of this clone")


def base_commits(git: Git, base: str) -> list[str]:
    """A local branch often lags behind its upstream, whose commits are not ours to rewrite."""
    if not (commit := commit_of(git, base)):
        raise GuardError(f"the base '{base}' was not found. Run `git fetch`, or name another.")
    upstream = None if base in ("HEAD", "@") else commit_of(git, f"{base}@{{upstream}}")
    return [commit, upstream] if upstream else [commit]


def earliest_of(git: Git, commits: Sequence[str]) -> list[str]:
    """The commits that have no parent among the others."""
    among = set(commits)
    return [
        commit
        for commit, *parents in map(str.split, describe_each(git, commits, "--parents"))
        if among.isdisjoint(parents)
    ]


def refs_holding(git: Git, commits: Sequence[str]) -> list[str]:
    """The refs that reach any of these commits, but for those that only name another ref."""
    if not commits:
        return []
    contains = [f"--contains={commit}" for commit in commits]
    listing = git.text("for-each-ref", "--format=%(refname) %(symref)", *contains)
    return [line.strip() for line in listing.splitlines() if line.endswith(" ")]


def move_refs(git: Git, moves: Sequence[Move]) -> None:
    """All or none, and only from where they were. The reflog lets the gate accept an undo."""
    lines = "".join(f"update {move.ref} {move.new} {move.old}\n" for move in moves)
    options = ("--create-reflog", "-m", "commit-guard fix", "--stdin")
    git.run("update-ref", *options, stdin=os.fsencode(lines))


def commit_of(git: Git, name: str) -> str | None:
    return git.ask("rev-parse", "--verify", "-q", "--end-of-options", f"{name}^{{commit}}")
