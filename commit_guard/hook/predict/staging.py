"""Staging files of which some exist, so far, only in the command line.

Git can replay `git add` itself only on the files that are on disk. Here it is asked separately
which paths match, which are ignored, and what their content becomes.
"""

import os
from collections.abc import Collection, Sequence

from commit_guard.git.run import Git
from commit_guard.hook.predict.state import RepositoryState
from commit_guard.hook.predict.work_tree import (
    Blob,
    as_input,
    location,
    maybe_edited,
    nul_separated,
    pending_files,
    set_entries,
)
from commit_guard.shell.files import File
from commit_guard.shell.syntax import UNKNOWN

# From here on, listing the index costs less than making stand-ins for the files that it has.
MANY_FILES = 100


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
        if state.files.on_disk(location(state, path))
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
            place = location(state, path)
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
        set_entries(git, entries, len(self.state.repository.empty_tree))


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
    place = location(state, path)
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
        file = state.files.file(location(state, path))
        rules = (b"" if folder else _new_excludes(state)) + (file.content() if file else b"")
        if rules:
            _write(stand_ins, path, rules)


def _write(folder: str, path: str, content: bytes) -> None:
    place = os.path.join(folder, path)
    os.makedirs(os.path.dirname(place), exist_ok=True)
    with open(place, "wb") as file:
        file.write(content)
