"""The Changes in commits, and in other diffs."""

from collections.abc import Iterable, Iterator, Sequence

from commit_guard.core.change import Base, Change, File, Hunk
from commit_guard.core.errors import GuardError
from commit_guard.git.contents import ContentReader, contents_of
from commit_guard.git.listing import (
    RAW_OPTIONS,
    UNREADABLE_LISTING,
    ListedFile,
    fields_of,
    listed_file,
    listed_files,
)
from commit_guard.git.revisions import as_lines, describe_each
from commit_guard.git.run import Git

# A Change that has no contents yet, and its files.
ListedCommit = tuple[Change, list[ListedFile]]

COMMIT_FORMAT = "%H %P%x00%an <%ae>%x00%cn <%ce>%x00%B"
# A long history is read in rounds of so many commits and files, which bounds our memory.
ROUND_SIZE = 10_000


def diff_between(git: Git, older: str, newer: str) -> Iterator[File | Hunk]:
    """What one commit or tree adds to another."""
    process = git.start("diff-tree", *RAW_OPTIONS, "--find-renames", older, newer, "--")
    yield from contents_of(git, listed_files(process.chunks()))


def list_commits(git: Git, revisions: Sequence[str]) -> list[str]:
    """The commits that `git rev-list` selects, parents first."""
    return git.text("rev-list", "--topo-order", "--reverse", *revisions, "--").split()


def commit_changes(git: Git, commits: Sequence[str], base: Base | None = None) -> Iterator[Change]:
    """One Change for each of these full commit ids."""
    return with_contents(git, listed_commits(git, commits, "--find-renames"), base)


def is_partial_clone(git: Git) -> bool:
    return bool(
        git.ask("config", "--get-regexp", r"^(remote\..*\.promisor|extensions.partialclone)$")
    )


def partial_clone_changes(
    git: Git, commits: Sequence[str], base: Base, *, skip_absent: bool
) -> Iterator[Change]:
    """Fetches nothing. An absent old version counts as none; a new one is skipped, or an error."""
    listed = list(listed_commits(git, commits, "--no-renames"))  # looking for them reads files
    needed = {name for _, files in listed for file in files for name in file.ids_to_read()}
    options = ("--objects", "--missing=allow-any", "--ignore-missing")
    present = describe_each(git, needed, *options) if needed else []
    absent = needed - {line.strip() for line in present}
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


def listed_commits(git: Git, commits: Sequence[str], renames: str) -> Iterator[ListedCommit]:
    """Git starts at once. `renames` is its option for whether to look for them."""
    process = git.start(
        "diff-tree",
        "--stdin",
        "--root",
        "--always",  # an empty commit still has a message
        "-c",  # of a merge, the files that differ from every parent
        "--encoding=UTF-8",
        f"--format={COMMIT_FORMAT}",
        *RAW_OPTIONS,
        renames,
        stdin=as_lines(commits),
    )
    return read_listing(fields_of(process.chunks()), len(commits))


def read_listing(fields: Iterator[bytes], expected: int) -> Iterator[ListedCommit]:
    """The commits in the output of `git diff-tree`, which must have `expected` of them."""
    commit: ListedCommit | None = None
    count = 0
    for field in fields:
        if commit and field.startswith((b":", b"\n:")):
            commit[1].append(listed_file(field, fields))
        elif field.strip():
            if commit:
                yield commit
            commit = _change_without_contents(field, fields), []
            count += 1
    if count != expected:
        raise GuardError(f"git showed {count} of {expected} commits. Run `git fsck`.")
    if commit:
        yield commit


def _change_without_contents(ids: bytes, fields: Iterator[bytes]) -> Change:
    try:
        commit, *parents = ids.decode().split()
        author, committer, message = [next(fields).decode(errors="replace") for _ in range(3)]
    except (ValueError, StopIteration):
        raise GuardError(UNREADABLE_LISTING) from None
    return Change(
        message=message,
        author=author,
        committer=committer,
        commit=commit,
        is_merge=len(parents) > 1,
    )


def with_contents(git: Git, commits: Iterable[ListedCommit], base: Base | None) -> Iterator[Change]:
    for group in _rounds(commits):
        reader = ContentReader(git, [file for _, files in group for file in files])
        with reader.blobs:
            for change, files in group:
                change.contents = contents = reader.contents(files)
                change.base = base
                yield change
                for _ in contents:  # whatever the caller left unread
                    pass


def _rounds(commits: Iterable[ListedCommit]) -> Iterator[list[ListedCommit]]:
    group: list[ListedCommit] = []
    size = 0
    for commit in commits:
        group.append(commit)
        size += 1 + len(commit[1])
        if size >= ROUND_SIZE:
            yield group
            group, size = [], 0
    yield group


def identities(variables: bytes) -> tuple[str | None, str | None]:
    """The author and committer that git would record, from the output of `git var -l`."""
    lines = variables.decode(errors="replace").split("\n")
    values = {name: value for name, _, value in (line.partition("=") for line in lines)}
    author, committer = (
        values[name].rsplit(" ", 2)[0] if name in values else None
        for name in ("GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT")
    )
    return author, committer
