"""Reading commits in a partial clone, which lacks some versions of files and must fetch none."""

from collections.abc import Iterator, Sequence

from commit_guard.core.change import Base, Change
from commit_guard.core.errors import GuardError
from commit_guard.git.changes import listed_commits, with_contents
from commit_guard.git.revisions import describe_each
from commit_guard.git.run import Git


def is_partial(git: Git) -> bool:
    return bool(
        git.ask("config", "--get-regexp", r"^(remote\..*\.promisor|extensions.partialclone)$")
    )


def commit_changes(
    git: Git, commits: Sequence[str], base: Base, *, skip_absent: bool
) -> Iterator[Change]:
    """An old version that is absent counts as none. A new one is skipped, or else an error."""
    listed = list(listed_commits(git, commits, "--no-renames"))  # looking for them reads files
    needed = {name for _, files in listed for file in files for name in file.ids_to_read()}
    absent = needed - _present(git, needed)
    for _, files in listed:
        unreadable = [file for file in files if file.new in absent and file.ids_to_read()]
        if unreadable and not skip_absent:
            raise GuardError(
                "this partial clone lacks files that the check needs, and commit-guard downloads"
                " nothing. Have git fetch them, and try again: git fetch --refetch --no-filter"
            )
        files[:] = [file for file in files if file.new not in absent]
        for file in files:
            file.olds = [name for name in file.olds if name not in absent]
    return with_contents(git, listed, base)


def _present(git: Git, names: set[str]) -> set[str]:
    options = ("--objects", "--missing=allow-any", "--ignore-missing")
    return {line.strip() for line in describe_each(git, names, *options)} if names else set()
