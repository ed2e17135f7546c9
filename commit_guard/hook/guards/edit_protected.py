"""Changing a file that belongs to the user, to a tool, or to the guard itself."""

import os
import re
from collections.abc import Iterator

from commit_guard.agents.file_edits import texts_after
from commit_guard.core.verdict import DENY, WRITE, Objection
from commit_guard.git.run import Git
from commit_guard.hook.guards import transfers
from commit_guard.hook.guards.call import GuardedCall
from commit_guard.hook.guards.paths import as_typed, spellings, start_of
from commit_guard.hook.guards.protected_files import why_protected
from commit_guard.hook.guards.secret_files import is_env_file
from commit_guard.hook.predict.git_call import GitCall
from commit_guard.shell.command import Command
from commit_guard.shell.files import is_device
from commit_guard.shell.options import Options

RULE = "edit-protected"
# Programs that the shell reader does not know to change their operands, and the option, if any,
# that makes them.
EDITORS = {
    **dict.fromkeys(("ed", "ex", "vi", "vim", "nvim", "nano", "emacs", "sponge", "patch"), ""),
    **dict.fromkeys(("dos2unix", "unix2dos", "sd", "trash"), ""),
    **dict.fromkeys(("awk", "gawk"), "inplace"),
    "yq": "-i",
}
OUTPUT_OPTIONS = {"sort": "o", "tar": "C|directory", "unzip": "d"}
VARIABLE = r"[ \t\ufeff]*(?:export +)?([A-Za-z_][\w.]*) *="


def check(guarded: GuardedCall) -> Iterator[Objection]:
    changes = list(paths_changed(guarded))
    for paths, removes in changes:
        count = sum(others[-1] == paths[-1] for others, _ in changes)
        is_append = any(map(is_env_file, paths)) and _only_adds_variables(guarded, paths[-1], count)
        if remedy := why_protected(guarded, paths, removes=removes, adds_variables=is_append):
            yield Objection(DENY, RULE, guarded.shown(paths[0]), remedy)


def changes_files(guarded: GuardedCall) -> bool:
    changed = (paths[0] for paths, _ in paths_changed(guarded))
    return not all(is_device(path) or guarded.is_scratch(path) for path in changed)


def _only_adds_variables(guarded: GuardedCall, path: str, changes: int) -> bool:
    """Whether git ignores the file, and all its `changes` only add variables that it lacks."""
    old = (start_of(path, -1) or b"").decode(errors="replace")
    if guarded.call.kind == WRITE:
        texts = texts_after(guarded.call)
        new = "".join(texts[name] or "" for name in texts if os.path.realpath(name) == path)
    else:
        appended = [it.appended[path] for it in guarded.commands if path in it.appended]
        new = old + "".join(map("".join, appended)) if len(appended) == changes else ""
    kept, taken = old.splitlines()[::-1], re.findall(f"(?m)^{VARIABLE}", old)
    for line in new.splitlines():
        if kept and line == kept[-1]:
            kept.pop()
        elif line.strip() and not line.lstrip().startswith("#"):
            variable = re.match(VARIABLE, line)
            if not variable or variable[1] in taken:
                return False
    if kept or new == old or "\0" in old:
        return False
    folder, name = os.path.split(path)
    return Git(folder).ask("check-ignore", "--quiet", "--", f"./{name}") is not None


def paths_changed(guarded: GuardedCall) -> Iterator[tuple[list[str], bool]]:
    """Each file's spellings, and whether it is removed."""
    if guarded.call.kind == WRITE:
        yield from ((paths, False) for paths in guarded.target_paths())
    for command in guarded.commands:
        writes = command.writes
        if command.name in ("chmod", "chown"):  # `chmod 600 .env` leaves its content alone
            writes = [path for path in map(command.path, command.redirected) if path in writes]
        elif command.name == "cp" and "n" in Options("no-clobber|n", command.argv[1:]):
            writes = [path for path in writes if not os.path.exists(path)]
        yield from ((paths, False) for paths in as_typed(command, writes))
        yield from ((spellings(command.cwd, name), False) for name in _also_written(command))
        yield from (([path], True) for path in command.removes + _removed_by_git(command))


def _also_written(command: Command) -> list[str]:
    name, arguments = command.name, command.argv[1:]
    if name in transfers.PROGRAMS:
        return transfers.options_of(command).values("save")
    if name in OUTPUT_OPTIONS and (name != "tar" or "x" in "".join(arguments[:1])):
        return Options(f"{OUTPUT_OPTIONS[name]}|output=", arguments).values("output")
    if name in EDITORS and (not EDITORS[name] or EDITORS[name] in arguments):
        return Options("", arguments).operands
    return []


def _removed_by_git(command: Command) -> list[str]:
    if command.name != "git":
        return []
    call = GitCall(command)
    if call.subcommand not in ("rm", "mv") or call.options.any("cached dry-run"):
        return []
    return [call.path(name, follow=False) for name in call.options.operands]
