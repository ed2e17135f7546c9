"""What a repository already holds, below the changes that are being checked."""

import os
from collections.abc import Container, Iterator, Sequence

from commit_guard.core import change
from commit_guard.core.change import ADDED, File, Hunk
from commit_guard.git.contents import StoredFile, contents_of
from commit_guard.git.listing import ListedFile
from commit_guard.git.revisions import describe_each
from commit_guard.git.run import Git, GitError

# Git searches for each text in turn, so with more than this it is faster to read every file.
MOST_SEARCHED_TEXTS = 60


class Base(change.Base):
    """The files of these commits or trees. Nothing is read until there is a finding to look for."""

    def __init__(self, git: Git, revisions: Sequence[str]) -> None:
        self.git = git
        self._revisions = revisions

    def revisions(self) -> Sequence[str]:
        return self._revisions

    def files_that_may_hold(self, texts: set[bytes], copies: list[File]) -> Iterator[File | Hunk]:
        paths = {file.previous.path for file in copies if file.previous}
        ids = {file.name for file in copies if isinstance(file, StoredFile)}
        return self.files_with(texts, paths, ids)

    def files_with(
        self, texts: set[bytes], paths: set[str], ids: Container[str] = ()
    ) -> Iterator[File | Hunk]:
        """Its files that have one of the texts, paths or ids, and perhaps others."""
        try:
            for revision in self.revisions():
                files = tree_files(self.git, revision)
                if len(texts) <= MOST_SEARCHED_TEXTS:
                    wanted = paths | self._paths_with(texts, revision)
                    for word in map(os.fsdecode, texts):
                        wanted |= {path for path in files if word in path}
                    files = {path: id for path, id in files.items() if path in wanted or id in ids}
                yield from stored_contents(self.git, files)
        except GitError:
            return  # a partial clone lacks files, and what cannot be shown to be old counts as new

    def _paths_with(self, texts: set[bytes], revision: str) -> set[str]:
        if not texts:
            return set()
        # The texts are secrets, so they go through a pipe. They need not be UTF-8.
        git = Git(self.git.cwd, self.git.env | {"LC_ALL": "C"}, self.git.options)
        options = ("-lzF", "--full-name", "--no-color", "--no-recurse-submodules", "--no-textconv")
        found = git.ask("grep", *options, "-f", "-", revision, "--", ":/", stdin=b"\n".join(texts))
        return {name.removeprefix(f"{revision}:") for name in (found or "").split("\0")}


class BaseOfCommits(Base):
    """The newest commits that these build on, and that are not among them."""

    def __init__(self, git: Git, commits: Sequence[str]) -> None:
        super().__init__(git, ())
        self._commits = commits

    def revisions(self) -> Sequence[str]:
        listed = " ".join(describe_each(self.git, self._commits, "--parents"))
        below = sorted(set(listed.split()).difference(self._commits))
        if len(below) < 2:
            return below
        return self.git.text("merge-base", "--independent", *below).split()


def tree_files(git: Git, revision: str) -> dict[str, str]:
    """The id of each file of a commit or tree, by its path."""
    files = {}
    for entry in git.run("ls-tree", "-r", "-z", "--full-tree", revision).split(b"\0")[:-1]:
        details, _, path = entry.partition(b"\t")
        _, kind, name = details.split()
        if kind == b"blob":
            files[os.fsdecode(path)] = name.decode()
    return files


def stored_contents(git: Git, files: dict[str, str], status: str = ADDED) -> Iterator[File | Hunk]:
    """These files whole, as if every line were added."""
    for item in contents_of(git, [ListedFile(path, name, []) for path, name in files.items()]):
        if isinstance(item, File):
            item.status = status
        yield item
