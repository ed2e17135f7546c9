"""Shell patterns, and the files that they match."""

import os

from commit_guard.shell.interpreter import Shell
from commit_guard.shell.syntax import UNKNOWN

MOST_MATCHES = 20_000
LITERAL = str.maketrans({"*": "[*]", "?": "[?]", "[": "[[]"})
CLASSES = {
    "[:alnum:]": "a-zA-Z0-9",
    "[:alpha:]": "a-zA-Z",
    "[:digit:]": "0-9",
    "[:lower:]": "a-z",
    "[:space:]": " \t\n\r",
    "[:upper:]": "A-Z",
}


def is_pattern(text: str) -> bool:
    return "*" in text or "?" in text or "]" in text.partition("[")[2]


def matches(text: str, pattern: str) -> bool:
    from fnmatch import fnmatchcase  # it loads `re`, which most commands do not need

    for name, members in CLASSES.items():
        pattern = pattern.replace(name, members)
    return fnmatchcase(text, pattern.replace("[^", "[!"))


def matching_files(shell: Shell, pattern: str) -> list[str]:
    if UNKNOWN in pattern or (UNKNOWN in shell.scope.cwd and not os.path.isabs(pattern)):
        return []
    shell.branches.state_matters()
    segments = pattern.split("/")
    found = [""]
    for at, segment in enumerate(segments):
        is_last = at == len(segments) - 1
        if segment == "**" and "globstar" in shell.scope.options:
            found = _with_folders_below(shell, found)
            if not is_last:
                continue
        end = "" if is_last else "/"
        found = [path + end for start in found for path in _entries(shell, start, segment)]
        if len(found) > MOST_MATCHES:
            return [UNKNOWN]
    is_there = shell.files.exists if segments[-1] else shell.files.is_folder
    return sorted(path for path in found if path and is_there(shell.path(path)))


def _with_folders_below(shell: Shell, starts: list[str]) -> list[str]:
    found = list(starts)
    for start in found:
        for path in _entries(shell, start, "*"):
            is_link = os.path.islink(os.path.join(shell.scope.cwd, path))
            if shell.files.is_folder(shell.path(path)) and not is_link:
                found.append(path + "/")
    return found


def _entries(shell: Shell, start: str, segment: str) -> list[str]:
    shell.budget.spend(characters=len(start))
    if not is_pattern(segment):
        return [start + segment]
    shows_hidden = segment.startswith(".") or "dotglob" in shell.scope.options
    return [
        start + name
        for name in shell.files.names(shell.path(start or "."))
        if (shows_hidden or not name.startswith(".")) and matches(name, segment)
    ]
