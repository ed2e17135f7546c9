"""Turning listed files into the stream of Files and Hunks that the checks read.

No patch is asked for. A check needs the whole new file to judge an added line, and reading both
versions and comparing them here costs less than git's diff.
"""

from __future__ import annotations

from commit_guard.core.change import ADDED, DELETED, MODIFIED, RENAMED, File
from commit_guard.core.hunks import blocks_of_file
from commit_guard.git.blobs import Blobs
from commit_guard.git.old_lines import OldLines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from commit_guard.core.change import Hunk
    from commit_guard.git.lfs import LfsStore
    from commit_guard.git.listing import ListedFile
    from commit_guard.git.old_lines import Content
    from commit_guard.git.run import Git

LARGEST_LFS_POINTER = 1024


class StoredFile(File):
    """A file whose content is the git object `name`, or else the LFS object that it points to.

    Its size is that of the git object, since only that makes the repository grow.
    """

    def __init__(
        self, blobs: Blobs, name: str, path: str, status: str, previous: File | None = None
    ) -> None:
        super().__init__(path, status, previous)
        self.blobs = blobs
        self.name = name
        self.lfs_object: str | None = None

    def size(self) -> int:
        return 0 if self.status == DELETED else self.blobs.size(self.name)

    def blocks(self) -> Iterator[bytes]:
        if self.status == DELETED:
            return iter(())
        if self.lfs_object:
            return blocks_of_file(self.lfs_object)
        return self.blobs.blocks(self.name)


class ContentReader:
    """Reads these files, in their order. Git starts at once."""

    def __init__(self, git: Git, files: Sequence[ListedFile]) -> None:
        plan = [name for file in files for name in file.ids_to_read()]
        self.blobs = Blobs(git, plan, {f.new: f.copy for f in files if f.new and f.copy})
        self._lfs_store: LfsStore | None = None

    def contents(self, files: Iterable[ListedFile]) -> Iterator[File | Hunk]:
        """The next of the files. Read these to the end before asking for more."""
        for listed in files:
            if not (listed.new or listed.olds):  # a submodule
                continue
            file = self._stored_file(listed)
            if not file.has_new_content:
                yield file
                continue
            old_lines = OldLines()
            for name in listed.olds:
                old_lines.add(self._content(name))
            content = self._content(file.name, file)
            yield file
            yield from old_lines.hunks_of(file.path, content)

    def _stored_file(self, listed: ListedFile) -> StoredFile:
        previous, status = None, ADDED
        if listed.olds:
            previous = StoredFile(self.blobs, listed.olds[0], listed.source or listed.path, ADDED)
            status = RENAMED if listed.source else MODIFIED
        if not listed.new:
            status = DELETED
        file = StoredFile(self.blobs, listed.new or "", listed.path, status, previous)
        file.has_new_content = bool(listed.ids_to_read())
        return file

    def _content(self, name: str, file: StoredFile | None = None) -> Content:
        """The object, or what it points to in Git LFS. `file` is told where that is."""
        content = self.blobs.read(name)
        if not (isinstance(content, bytes) and may_be_lfs_pointer(content)):
            return content
        from commit_guard.git.lfs import LfsStore

        self._lfs_store = self._lfs_store or LfsStore(self.blobs.git)
        location, why_absent = self._lfs_store.find(content)
        if file:
            file.lfs_object, file.why_unread = location, why_absent
        return blocks_of_file(location) if location else content


def may_be_lfs_pointer(content: bytes) -> bool:
    return len(content) <= LARGEST_LFS_POINTER and b"\noid sha256:" in content


def contents_of(git: Git, files: Sequence[ListedFile]) -> Iterator[File | Hunk]:
    """Git starts at once, and the stream may be read later."""
    return _read_and_close(ContentReader(git, files), files)


def _read_and_close(reader: ContentReader, files: Sequence[ListedFile]) -> Iterator[File | Hunk]:
    with reader.blobs:
        yield from reader.contents(files)
