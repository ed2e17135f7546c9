"""Rewriting a call's pathspecs to start at the top of the work tree, where our own git runs.

The call's own folder may not exist yet.
"""

import os
from collections.abc import Sequence

from commit_guard.hook.predict.git_call import GitCall

SHORT_MAGIC = {"/": "top", "!": "exclude", "^": "exclude"}
VARIABLE_MAGIC = {
    "GIT_LITERAL_PATHSPECS": "literal",
    "GIT_NOGLOB_PATHSPECS": "literal",
    "GIT_GLOB_PATHSPECS": "glob",
    "GIT_ICASE_PATHSPECS": "icase",
}
WILDCARDS = str.maketrans({char: f"\\{char}" for char in "*?["})


def from_top(call: GitCall, top: str, pathspecs: Sequence[str]) -> list[str]:
    implied = [
        magic
        for name, magic in VARIABLE_MAGIC.items()
        if call.variable(name) not in (None, "", "0", "false")
    ]
    is_literal = call.variable("GIT_LITERAL_PATHSPECS") not in (None, "", "0", "false")
    parsed = [([], spec) if is_literal else _split(call.slashed(spec)) for spec in pathspecs]
    if parsed and all("exclude" in magic for magic, _ in parsed):
        parsed.append(([], "."))  # git then starts from the current folder
    # Outside its work tree, as with --work-tree, git starts at the top.
    inside = (call.cwd + os.sep).startswith(os.path.join(top, ""))
    folder = os.path.relpath(call.cwd, top) if inside else "."
    return [_rebased(call, top, folder, magic or implied, path) for magic, path in parsed]


def _split(pathspec: str) -> tuple[list[str], str]:
    if pathspec.startswith(":("):
        magic, _, path = pathspec[2:].partition(")")
        return magic.split(","), path
    if not pathspec.startswith(":"):
        return [], pathspec
    path = pathspec[1:].lstrip("/!^")
    marks = pathspec[1 : len(pathspec) - len(path)]
    return [SHORT_MAGIC[mark] for mark in marks], path.removeprefix(":")


def _rebased(call: GitCall, top: str, folder: str, magic: list[str], path: str) -> str:
    if "top" not in magic:
        ending = "/" if path.endswith("/") else ""
        if path.startswith("/") or os.path.isabs(path):  # Git Bash's `/c/work` has no drive
            path = os.path.relpath(call.path(path, follow=False), top)
        elif "literal" not in magic and ("*" in path or "?" in path):
            path = os.path.join(folder.translate(WILDCARDS), path)
        else:
            path = os.path.join(folder, path)
        path = os.path.normpath(path).replace(os.sep, "/") + ending
    return f":({','.join(magic)}){path}" if magic else f"./{path}"
