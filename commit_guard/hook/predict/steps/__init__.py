"""What each git subcommand does to a Simulation. Each module lists its own in STEPS.

The steps read their pathspecs with the functions here.
"""

import os
from collections.abc import Callable, Sequence

from commit_guard.hook.predict.git_call import GitCall
from commit_guard.hook.predict.message import read_named
from commit_guard.hook.predict.simulation import NoRepository, Simulation
from commit_guard.hook.predict.state import RepositoryState
from commit_guard.shell.command import Status
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN

Step = Callable[[Simulation, GitCall], Status]

SHORT_MAGIC = {"/": "top", "!": "exclude", "^": "exclude"}
VARIABLE_MAGIC = {
    "GIT_LITERAL_PATHSPECS": "literal",
    "GIT_NOGLOB_PATHSPECS": "literal",
    "GIT_GLOB_PATHSPECS": "glob",
    "GIT_ICASE_PATHSPECS": "icase",
}
WILDCARDS = str.maketrans({char: f"\\{char}" for char in "*?["})


def pathspecs_of(
    state: RepositoryState, options: Options, operands: list[str] | None = None
) -> list[str] | None:
    """The call's pathspecs from the top of the work tree, or None if one is not known."""
    call = state.call
    names = options.operands if operands is None else operands
    if source := options.value("pathspec-from-file"):
        text = read_named(state.shell, call, source)
        separated = "pathspec-file-nul" in options
        names = list(filter(None, text.split("\0") if separated else text.splitlines()))
        if not separated and any(name.startswith('"') for name in names):
            return None
    if UNKNOWN in "".join(names + options.unknown):
        return None
    pathspecs = _from_top(call, state.top or "", names)
    if any(pathspec.startswith("./../") for pathspec in pathspecs):
        raise NoRepository  # git rejects a path outside the work tree
    return pathspecs


def doubt_missing_paths(
    state: RepositoryState, pathspecs: Sequence[str], matches: Sequence[str]
) -> None:
    """A path that is neither there nor among git's `matches` may be one that we misread."""
    for pathspec in pathspecs:
        path = pathspec.removeprefix("./")
        if path == pathspec or state.files.exists(state.location(path)):
            continue
        # With a wildcard, any match may be this one's.
        start = path.partition("*")[0].partition("?")[0].partition("[")[0]
        if not any(match.startswith(start) for match in matches):
            state.shell.doubt(f"`git {state.call.subcommand}` seems not to find {path}", state.top)
            return


def _from_top(call: GitCall, top: str, pathspecs: Sequence[str]) -> list[str]:
    """Our own git runs at the top of the work tree, since the call's folder may not exist yet."""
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
