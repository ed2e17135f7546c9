"""The branches and tags that a fix moves, unless an open merge or rebase would undo that."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from commit_guard.api.rewriting import LOCAL_REFS
from commit_guard.core.errors import GuardError
from commit_guard.git.repository import Repository
from commit_guard.git.revisions import describe_each
from commit_guard.git.run import Git

# What git keeps in a work tree's own folder while each operation is open.
OPERATIONS = {
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase or `git am`",
    "sequencer": "a cherry-pick or revert",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
    "MERGE_HEAD": "a merge",
}
# The files in which they remember commits.
REMEMBERED = ("MERGE_HEAD", "rebase-*/orig-head", "rebase-*/onto", "sequencer/head")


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


def require_none_open_here(repository: Repository) -> None:
    if operation := _open_operation(Path(repository.git_dir)):
        raise GuardError(f"{operation} is in progress. Finish or abort that first.")


def require_none_open_on(repository: Repository, earliest: Sequence[str]) -> None:
    """Raise if an operation in any work tree builds on one of the `earliest` commits."""
    git, common = repository.git, Path(repository.common_dir)
    for git_dir in (common, *sorted(common.glob("worktrees/*"))):
        if not (operation := _open_operation(git_dir)):
            continue
        for tip in _remembered_commits(git_dir):
            if any(git.ask("merge-base", "--is-ancestor", it, tip) is not None for it in earliest):
                raise GuardError(
                    f"{operation} is in progress in {_work_tree_of(git_dir)}, and would bring the"
                    " old commits back. Finish or abort that first."
                )


def _open_operation(git_dir: Path) -> str | None:
    return next((name for state, name in OPERATIONS.items() if (git_dir / state).exists()), None)


def _remembered_commits(git_dir: Path) -> Iterator[str]:
    is_linked = git_dir.parent.name == "worktrees"
    yield f"worktrees/{git_dir.name}/HEAD" if is_linked else "main-worktree/HEAD"
    for pattern in REMEMBERED:
        for file in git_dir.glob(pattern):
            yield from file.read_text().split()


def _work_tree_of(git_dir: Path) -> Path:
    link = git_dir / "gitdir"
    if link.is_file():
        return Path(link.read_text(errors="replace").strip()).parent
    return git_dir.parent
