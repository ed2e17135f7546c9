"""Passing, without reading a command in full, the calls that no guard can object to."""

from __future__ import annotations

import os

from commit_guard.core.paths import from_git_bash
from commit_guard.core.verdict import BASH, FETCH, POWERSHELL, READ, WRITE, ToolCall

# With one of these, a word may stand for something else.
SPECIAL = frozenset("$`'\"\\<>(){}[]*?~!#")
QUIET_REDIRECTIONS = ("2>&1", "2>/dev/null", ">/dev/null")
SEPARATORS = str.maketrans(dict.fromkeys(";&|", "\n"))
MOST_FOLDERS = 4  # each `cd` doubles them
# These show no file's content, and change none.
HARMLESS = "date df du echo file ls pwd sleep stat tree true uname wc which whoami".split()  # noqa: SIM905
# A guard objects to these only for a secret file among their arguments.
PLAIN = "cat eslint head jest make mypy nl pytest ruff tail tsc vitest".split()  # noqa: SIM905
PLAIN_SUBCOMMANDS = {
    "git": ("diff", "log", "rev-parse", "show", "status"),
    "cargo": ("build", "check", "clippy", "fmt", "test"),
    "go": ("build", "test", "vet"),
    "npm": ("run", "test"),
}


def may_object(call: ToolCall) -> bool:
    """Whether the call needs a closer look. It is true of all that a guard would object to."""
    cwd = from_git_bash(call.cwd)
    try:
        if call.kind == BASH:
            return not _is_plain_line(call.text, cwd)
        if call.kind == READ:
            return not all(_is_plain_file(cwd, name) for name in call.targets)
        if call.kind == WRITE:
            return _may_be_protected(call)
    except Exception:
        return True  # the inspection will meet it again, and say what it is
    return call.kind in (POWERSHELL, FETCH)


def _is_plain_line(text: str, cwd: str) -> bool:
    for redirection in QUIET_REDIRECTIONS:
        text = f"{text} ".replace(f" {redirection} ", " ")
    if not SPECIAL.isdisjoint(text) or "://" in text:
        return False
    folders = [cwd]  # a `cd` may or may not have taken effect
    for line in filter(str.strip, text.translate(SEPARATORS).split("\n")):
        program, *arguments = line.split()
        is_plain_cd = program == "cd" and len(arguments) == 1 and arguments != ["-"]
        if is_plain_cd and len(folders) < MOST_FOLDERS:
            folders += [os.path.join(folder, arguments[0]) for folder in folders]
        elif program in PLAIN or "".join(arguments[:1]) in PLAIN_SUBCOMMANDS.get(program, ()):
            # As in `HEAD:.env` and `--file=.env`.
            ends = [word.replace("=", ":").rpartition(":")[2] for word in arguments]
            names = {*arguments, *ends} - {*PLAIN_SUBCOMMANDS.get(program, ())}
            if not all(_is_plain_file(folder, name) for folder in folders for name in names):
                return False
        elif program not in HARMLESS:
            return False
    return True


def _is_plain_file(cwd: str, name: str) -> bool:
    from commit_guard.hook.guards import secret_files
    from commit_guard.hook.guards.paths import expand_home, spellings

    if "*" in name or "{" in name:
        return False
    paths = spellings(cwd, expand_home(name))
    return not any(path.lower().endswith("environ") or secret_files.kind(path) for path in paths)


def _may_be_protected(call: ToolCall) -> bool:
    from commit_guard.hook.guards.call import GuardedCall
    from commit_guard.hook.guards.protected_files import why_protected

    guarded = GuardedCall(call, [])
    return bool(guarded.policy_fault) or any(
        why_protected(guarded, paths, removes=False) for paths in guarded.target_paths()
    )
