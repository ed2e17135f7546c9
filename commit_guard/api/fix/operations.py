"""Refusing to move commits that an open merge or rebase would bring back."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from commit_guard.core.errors import GuardError
from commit_guard.git.repository import Repository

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
