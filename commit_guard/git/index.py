"""What an index adds to the parents of the commit that would be made from it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from commit_guard.core.change import File, Hunk
from commit_guard.git.contents import contents_of
from commit_guard.git.listing import RAW_OPTIONS, ListedFile, listed_files
from commit_guard.git.run import Git

LISTING = ("diff-index", "--cached", *RAW_OPTIONS, "--find-renames")


class IndexDiff:
    """Git starts listing at once, so that it works while we do."""

    def __init__(self, git: Git, parents: Sequence[str]) -> None:
        self.git = git
        self.parents = parents
        self._processes = [git.start(*LISTING, parent, "--") for parent in parents]

    @cached_property
    def _listings(self) -> list[dict[str, ListedFile]]:
        listings = [listed_files(process.chunks()) for process in self._processes]
        return [{file.path: file for file in listing} for listing in listings]

    def statuses(self) -> dict[str, str]:
        """Each path that differs from the first parent, and git's letter for how."""
        files = self._listings[0].values()
        gone = {file.source: "D" for file in files if file.source}
        return gone | {file.path: file.letter for file in files}

    def files(self) -> list[ListedFile]:
        """Those that differ from every parent: a merge does nothing to a file that it takes."""
        first, *others = self._listings
        files = []
        for path, file in first.items():
            if all(path in other for other in others):
                olds = file.olds + [name for other in others for name in other[path].olds]
                files.append(ListedFile(path, file.new, olds, file.source, file.letter))
        return files

    def contents(self) -> Iterator[File | Hunk]:
        """Starts git now. Can be called again."""
        return contents_of(self.git, self.files())
