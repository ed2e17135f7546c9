"""Following the changes that git itself makes to files, without making them."""

import os
from collections.abc import Container, Mapping, Sequence

from commit_guard.git.run import Git
from commit_guard.hook.predict.state import RepositoryState
from commit_guard.shell.files import File

ABSENT, SUBMODULE = "000000", "160000"


class Blob(File):
    """A file whose content is an object of the repository."""

    def __init__(self, state: RepositoryState, mode: str, name: str) -> None:
        super().__init__(lambda: state.history().run("cat-file", "blob", name))
        self.state = state
        self.entry = f"{mode} {name}"


def nul_separated(git: Git, *arguments: str) -> list[str]:
    return git.text(*arguments).split("\0")[:-1]


def as_input(paths: Sequence[str]) -> bytes:
    return os.fsencode("".join(f"{path}\0" for path in paths))


def location(state: RepositoryState, path: str) -> str:
    return os.path.normpath(os.path.join(state.top or "", path))


def pending_files(state: RepositoryState) -> dict[str, File | None]:
    """What the command has written or removed so far in this work tree, by git's paths."""
    start = os.path.join(state.top or "\0", "")
    paths = (
        (path[len(start) :].replace(os.sep, "/"), file)
        for path, file in state.files.changed.items()
        if path.startswith(start)
    )
    return {path: file for path, file in paths if ".git" not in path.split("/")}


def set_entries(git: Git, entries: Mapping[str, str | None], hash_length: int) -> None:
    """Put `MODE OBJECT` entries into an index. None removes the path."""
    if entries:
        # Git shifts every entry after the one that it removes, so work from the end.
        gone = sorted((path for path, entry in entries.items() if not entry), reverse=True)
        lines = [f"0 {'0' * hash_length}\t{path}" for path in gone]
        lines += [f"{entry}\t{path}" for path, entry in entries.items() if entry]
        git.run("update-index", "-z", "--index-info", stdin=as_input(lines))


def tree_changes(git: Git, old: str, new: str) -> dict[str, tuple[str | None, str | None]]:
    """Each path that differs between two trees, with its `MODE OBJECT` entry in both."""
    fields = nul_separated(git, "diff-tree", "-r", "-z", old, new)
    changes = {}
    for status, path in zip(fields[::2], fields[1::2], strict=True):
        old_mode, new_mode, old_name, new_name, _ = status[1:].split()
        changes[path] = (
            None if old_mode == ABSENT else f"{old_mode} {old_name}",
            None if new_mode == ABSENT else f"{new_mode} {new_name}",
        )
    return changes


def apply_tree_change(
    state: RepositoryState, old: str, new: str, *, staged: bool, adds_new_files: bool = True
) -> None:
    """Give each file that differs between two trees its `new` content."""
    entries: dict[str, str | None] = {}
    for path, (before, after) in tree_changes(state.history(), old, new).items():
        if not any(entry and entry.startswith(SUBMODULE) for entry in (before, after)):
            state.files.put(location(state, path), Blob(state, *after.split()) if after else None)
        if staged or (adds_new_files and before is None):
            entries[path] = after
    set_entries(state.index_writer(), entries, len(state.repository.empty_tree))


def merge_tree_change(state: RepositoryState, old: str, new: str) -> None:
    """Stage the change between two trees, on top of whatever the index holds.

    Git's own merges would run merge drivers. So where both sides have changed a file, theirs is
    taken whole: it holds every line that the merge can add.
    """
    git = state.side_index()
    before = git.text("write-tree")
    ours = tree_changes(git, old, before)
    entries: dict[str, str | None] = {}
    for path, (_, theirs) in tree_changes(git, old, new).items():
        entries[path] = theirs
        if path in ours and ours[path][1] != theirs:
            state.guess = f"`git {state.call.subcommand}` must merge {path}"
    set_entries(git, entries, len(state.repository.empty_tree))
    apply_tree_change(state, before, git.text("write-tree"), staged=True)


def maybe_edited(state: RepositoryState, git: Git, pathspecs: Sequence[str]) -> list[str]:
    """The paths in git's index whose files may differ from it. All paths could be too many."""
    options = ("-z", "--name-only", "--ignore-submodules=dirty")
    paths = nul_separated(git, "diff-files", *options, "--", *pathspecs)
    pending, is_gone = pending_files(state), not state.files.on_disk(state.top or "")
    if pending or is_gone:
        paths += [
            path
            for path in nul_separated(git, "ls-files", "-z", "--", *pathspecs)
            if is_gone or _is_at_or_below(path, pending)
        ]
    return list(dict.fromkeys(paths))


def _is_at_or_below(path: str, places: Container[str]) -> bool:
    while path and path not in places:
        path = path.rpartition("/")[0]
    return bool(path)


def restore_files(state: RepositoryState, source: Git, pathspecs: Sequence[str]) -> None:
    """Give the matching files the content that they have in the index of `source`."""
    edited = set(maybe_edited(state, source, pathspecs))
    for line in nul_separated(source, "ls-files", "-z", "--stage", "--", *pathspecs):
        entry, _, path = line.partition("\t")
        if path in edited and not entry.startswith(SUBMODULE):
            state.files.put(location(state, path), Blob(state, *entry.split()[:2]))
