"""Following the changes that git makes to the index and to files, without touching the real ones.

Git can replay `git add` itself only on the files that are on disk. For files that exist only in the
command line, it is asked separately which paths match, which are ignored, and what they become.
"""

import os
from collections.abc import Collection, Container, Mapping, Sequence

from commit_guard.git.run import Git
from commit_guard.hook.predict.state import RepositoryState
from commit_guard.shell.files import File
from commit_guard.shell.syntax import UNKNOWN

# From here on, listing the index costs less than making stand-ins for the files that it has.
MANY_FILES = 100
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


def pending_files(state: RepositoryState) -> dict[str, File | None]:
    """What the command has written or removed so far in this work tree, by git's paths."""
    start = os.path.join(state.top or "\0", "")
    paths = (
        (path[len(start) :].replace(os.sep, "/"), file)
        for path, file in state.files.changed.items()
        if path.startswith(start)
    )
    return {path: file for path, file in paths if ".git" not in path.split("/")}


def set_entries(state: RepositoryState, git: Git, entries: Mapping[str, str | None]) -> None:
    """Put `MODE OBJECT` entries into an index. None removes the path."""
    if entries:
        # Git shifts every entry after the one that it removes, so work from the end.
        gone = sorted((path for path, entry in entries.items() if not entry), reverse=True)
        lines = [f"0 {'0' * len(state.repository.empty_tree)}\t{path}" for path in gone]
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
            state.files.put(state.location(path), Blob(state, *after.split()) if after else None)
        if staged or (adds_new_files and before is None):
            entries[path] = after
    set_entries(state, state.index_writer(), entries)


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
    set_entries(state, git, entries)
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
            state.files.put(state.location(path), Blob(state, *entry.split()[:2]))


def differs_from_disk(state: RepositoryState) -> bool:
    is_gone = not (state.top and state.files.on_disk(state.top))
    return is_gone or bool(pending_files(state) or _new_excludes(state))


def tracked(state: RepositoryState, pathspecs: Sequence[str], *options: str) -> list[str]:
    return nul_separated(state.object_writer(), "ls-files", "-z", *options, "--", *pathspecs)


def uncommitted(state: RepositoryState, pathspecs: Sequence[str]) -> list[str]:
    """The tracked paths that may differ from HEAD, in the index or in the work tree."""
    git, options = state.object_writer(), ("--cached", "-z", "--name-only", state.head_tree)
    staged = nul_separated(git, "diff-index", *options, "--", *pathspecs)
    return list(dict.fromkeys(staged + maybe_edited(state, git, pathspecs)))


def stand_ins_for_tracked_files(state: RepositoryState, pathspecs: Sequence[str]) -> list[str]:
    """The stand-ins of those writes to a partly unknown path that may have hit a tracked file."""
    start = os.path.join(state.top or "", "")
    found = []
    for path, stand_in in state.files.stand_ins.items():
        if not (path.startswith(start) and stand_in.startswith(start)):
            continue
        pattern = os.path.normpath(path).removeprefix(start).replace(UNKNOWN, "*")
        matches = tracked(state, [pattern.replace(os.sep, "/")])
        if not set(matches).isdisjoint(tracked(state, pathspecs)):
            found.append(stand_in.removeprefix(start).replace(os.sep, "/"))
    return found


def untracked(state: RepositoryState, pathspecs: Sequence[str], *, ignored_too: bool) -> list[str]:
    pending = pending_files(state)
    rules = [path for path in pending if os.path.basename(path) == ".gitignore"]
    # Listing ignored files is slow, and is needed only if a rule may have gone.
    lists_all = ignored_too or not all(_only_gains_rules(state, path) for path in rules)
    options = ["--others"] if lists_all else ["--others", "--exclude-standard"]
    on_disk = [
        path
        for path in tracked(state, pathspecs, *options)
        if state.files.on_disk(state.location(path))
    ]
    # Empty stand-ins for the written files let git match pathspecs and ignore rules.
    stand_ins = state.scratch.new_folder()
    git = state.git(work_tree=stand_ins)
    indexed = set(tracked(state, [])) if len(pending) > MANY_FILES else ()
    for path in (path for path, file in pending.items() if file and path not in indexed):
        _write(stand_ins, path, b"")
    written = nul_separated(git, "ls-files", "-z", "--others", "--", *pathspecs)
    maybe_ignored = written + on_disk if rules or _new_excludes(state) else written
    if ignored_too or not maybe_ignored:
        return on_disk + written
    _copy_ignore_files(state, stand_ins, maybe_ignored)
    question = as_input([f"./{path}" for path in maybe_ignored])
    answer = git.ask("check-ignore", "--no-index", "-z", "--stdin", stdin=question) or ""
    ignored = set(answer.split("\0"))
    return [path for path in on_disk + written if f"./{path}" not in ignored]


class Sources:
    """Where these paths' content is at this point of the command, to be staged now or later."""

    def __init__(self, state: RepositoryState, paths: Collection[str]) -> None:
        self.state = state
        self.on_disk: list[str] = []
        self.copies: dict[str, str] = {}
        # None for a file that is gone.
        self.written: dict[str, File | None] = {}
        for path in paths:
            place = state.location(path)
            file = state.files.changed.get(place)
            if state.files.on_disk(place):
                self.on_disk.append(path)
            elif file and file.copy_of and file.copy_of.isprintable():
                self.copies[path] = file.copy_of
            else:
                self.written[path] = file

    def stage(self, git: Git) -> None:
        """Put the content into the index of `git`, and take out the files that are gone."""
        stage_from_disk(git, self.on_disk)
        entries = {
            path: _entry(self.state, git, path, file) if file else None
            for path, file in self.written.items()
        }
        if self.copies:
            sources = os.fsencode("".join(f"{source}\n" for source in self.copies.values()))
            names = git.text("hash-object", "-w", "--stdin-paths", stdin=sources).split()
            for path, name in zip(self.copies, names, strict=True):
                entries[path] = f"100644 {name}"
        set_entries(self.state, git, entries)


def stage(state: RepositoryState, git: Git, paths: Collection[str]) -> None:
    Sources(state, paths).stage(git)


def stage_from_disk(git: Git, paths: Sequence[str]) -> None:
    if paths:
        options = ("--add", "--remove", "--replace", "--ignore-skip-worktree-entries")
        git.run("update-index", *options, "-z", "--stdin", stdin=as_input(paths))


def _entry(state: RepositoryState, git: Git, path: str, file: File) -> str:
    if isinstance(file, Blob) and file.state is state:
        return file.entry
    content = file.content().replace(UNKNOWN.encode(), b"")
    return "100644 " + git.text("hash-object", "-w", "--stdin", f"--path={path}", stdin=content)


def _only_gains_rules(state: RepositoryState, path: str) -> bool:
    place = state.location(path)
    if not os.path.isfile(place):
        return True
    with open(place, "rb") as on_disk:
        old = on_disk.read()
    file = state.files.file(place)
    new = file.content() if file else b""
    ends_a_line = old.endswith(b"\n") or not old or new[len(old) :].startswith(b"\n")
    return new.startswith(old) and ends_a_line and b"!" not in new[len(old) :]


def _new_excludes(state: RepositoryState) -> bytes:
    place = os.path.join(state.repository.common_dir, "info", "exclude")
    file = state.files.changed.get(place)
    return file.content() + b"\n" if file else b""


def _copy_ignore_files(state: RepositoryState, stand_ins: str, paths: list[str]) -> None:
    folders = {""}
    for path in paths:
        while (path := os.path.dirname(path)) not in folders:
            folders.add(path)
    for folder in folders:
        path = os.path.join(folder, ".gitignore")
        file = state.files.file(state.location(path))
        rules = (b"" if folder else _new_excludes(state)) + (file.content() if file else b"")
        if rules:
            _write(stand_ins, path, rules)


def _write(folder: str, path: str, content: bytes) -> None:
    place = os.path.join(folder, path)
    os.makedirs(os.path.dirname(place), exist_ok=True)
    with open(place, "wb") as file:
        file.write(content)
