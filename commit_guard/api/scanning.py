"""Checking whole files, on disk or in memory."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property, partial

from commit_guard.api import trust
from commit_guard.api.trust import Path
from commit_guard.api.workers import check_shares, deal_files
from commit_guard.checks import run_checks
from commit_guard.core.change import ADDED, MODIFIED, Change, File, Hunk
from commit_guard.core.finding import Outcome
from commit_guard.core.hunks import FileOnDisk, contents_of_bytes, whole_contents, whole_hunks
from commit_guard.core.paths import relative_path, work_tree_around
from commit_guard.core.policy import Policy, folder_around
from commit_guard.git.base import stored_contents
from commit_guard.git.contents import may_be_lfs_pointer
from commit_guard.git.lfs import LfsStore
from commit_guard.git.repository import Repo, folder_of
from commit_guard.git.run import Git
from commit_guard.git.work_files import clean_filters, files_at


def scan(
    paths: Path | Iterable[Path],
    *,
    repo: Repo = ".",
    config: Path | None = None,
    use_workers: bool = False,
) -> Outcome:
    """Check whole files and folders under the policy of `repo`, which need not be a repository.

    Paths, here and in the findings, start in the current folder. A folder's files that git ignores
    are left out. `use_workers` shares a large tree among processes.
    Raises GuardError if a path does not exist, and OSError if it cannot be read.
    """
    names = [paths] if isinstance(paths, str | os.PathLike) else paths
    top = folder_around(folder_of(repo)).top
    policy = trust.for_person(top, config)
    locations = [os.fspath(name) for name in names]
    outcome = outcome_of_files(top, locations, policy, use_workers=use_workers)
    for finding in outcome.everything():
        finding.path = relative_path(os.path.join(top, finding.path or ""), ".")
    return outcome


def scan_text(
    text: str | bytes, path: str = "text", *, repo: Repo = ".", config: Path | None = None
) -> Outcome:
    """Check `text` as if it were a new file at `path`, whose name tells what kind of file it is."""
    data = text.encode(errors="surrogatepass") if isinstance(text, str) else text
    policy = trust.for_person(folder_of(repo), config)
    return run_checks([Change(contents_of_bytes(path, data))], policy)


def outcome_of_files(
    top: str, paths: Iterable[str], policy: Policy, *, use_workers: bool = False
) -> Outcome:
    """The findings' paths start at `top`, as the policy's do."""
    locations = {path: location for given in paths for path, location in files_at(given, top)}
    tree = _WorkTree(top, locations)
    hands = [list(locations)]
    if use_workers:
        hands = deal_files(hands[0], locations.values())
    return check_shares([partial(tree.changes, hand) for hand in hands], policy, whole_files=True)


class _WorkTree:
    """Files on disk, read as git would publish them. `locations` has each by its path."""

    def __init__(self, top: str, locations: dict[str, str]) -> None:
        self._git = Git(top)
        self._locations = locations
        self._tracked: set[str] = set()
        self._filters: dict[str, str] = {}
        if work_tree_around(top):
            self._tracked = set((self._git.ask("ls-files", "-z") or "").split("\0"))
            inside = [p for p in locations if not p.startswith("../") and not os.path.isabs(p)]
            self._filters = clean_filters(self._git, inside)

    def changes(self, paths: list[str]) -> list[Change]:
        return [Change(item for path in paths for item in self._contents(path))]

    def _contents(self, path: str) -> Iterator[File | Hunk]:
        status = MODIFIED if path in self._tracked else ADDED
        clean_filter = self._filters.get(path)
        if clean_filter not in (None, "lfs"):
            yield from self._filtered(path, status)
            return
        file = FileOnDisk(self._locations[path], path, status)
        # Git LFS uploads the file as it is, but git's own history does not grow by it.
        file.has_new_content = clean_filter is None
        hunks = whole_hunks(path, file.blocks())
        first = next(hunks, None)
        if first and may_be_lfs_pointer(first.text):
            location, file.why_unread = self._lfs_store.find(first.text)
            if location:
                file.location, file.has_new_content = location, False
                yield from whole_contents(file)
                return
        yield file
        if first:
            yield first
            yield from hunks

    @cached_property
    def _lfs_store(self) -> LfsStore:
        return LfsStore(self._git)

    def _filtered(self, path: str, status: str) -> Iterator[File | Hunk]:
        import tempfile

        with tempfile.TemporaryDirectory(prefix="commit-guard-objects-") as objects:
            scratch = Git(self._git.cwd, self._git.env | {"GIT_OBJECT_DIRECTORY": objects})
            name = scratch.text("hash-object", "-w", "--", path)
            yield from stored_contents(scratch, {path: name}, status)
