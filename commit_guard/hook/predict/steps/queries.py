"""Answering the harmless questions that commands put to git, in substitutions and conditions.

Only arguments from the lists here reach our own git.
"""

import os

from commit_guard.hook.predict.git_call import GitCall
from commit_guard.hook.predict.message import read_named, with_trailers
from commit_guard.hook.predict.simulation import Simulation
from commit_guard.hook.predict.steps import Step
from commit_guard.shell.command import Status
from commit_guard.shell.escapes import to_bytes
from commit_guard.shell.files import File
from commit_guard.shell.interpreter import discard
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN

PLAIN_FORMATS = ("%B", "%s", "%b", "%an", "%ae", "%cn", "%ce", "%H", "%h", "%n")


def _answer(simulation: Simulation, text: str | None) -> Status:
    simulation.shell.write(UNKNOWN if text is None else text)
    return None if text is None else True


def _is_unread(simulation: Simulation) -> bool:
    return simulation.shell.write is discard


def rev_parse(simulation: Simulation, call: GitCall) -> Status:
    if _is_unread(simulation):
        return None
    state = simulation.state(call)
    repository, top = state.repository, state.top
    answer: str | None = None
    match call.arguments:
        case ["--show-toplevel"]:
            answer = top
        case ["--show-cdup"] if top:
            answer = "" if top == call.cwd else os.path.relpath(top, call.cwd) + "/"
        case ["--git-dir" | "--absolute-git-dir"] if not state.is_new:
            answer = repository.git_dir
        case ["--git-common-dir"] if not state.is_new:
            answer = repository.common_dir
        case ["--git-path", "hooks"] if not state.is_new:
            answer = repository.hooks
        case ["--git-path", name] if name.startswith("hooks/") and not state.is_new:
            answer = repository.hooks + name.removeprefix("hooks")
        case ["--abbrev-ref", "HEAD"]:
            answer = state.branch or "HEAD"
        case [name] if not state.history_guess:
            answer = state.resolve(name)
    return _answer(simulation, None if answer is None else answer + "\n")


def merge_base(simulation: Simulation, call: GitCall) -> Status:
    """Answer `git merge-base`, as in `git reset --soft "$(git merge-base HEAD main)"`."""
    return _about_commits(simulation, call, call.arguments, "merge-base {} {}")


def rev_list(simulation: Simulation, call: GitCall) -> Status:
    """Count commits, as in `HEAD~$(git rev-list --count main..HEAD)`."""
    options = Options("count", call.arguments)
    is_count = "count" in options and not options.unknown and len(options.operands) == 1
    ends = [end or "HEAD" for end in options.operands[0].split("..")] if is_count else []
    return _about_commits(simulation, call, ends, "rev-list --count {}..{}")


def _about_commits(
    simulation: Simulation, call: GitCall, names: list[str], question: str
) -> Status:
    if _is_unread(simulation) or len(names) != 2:
        return _answer(simulation, None)
    state = simulation.state(call)
    commits = list(map(state.resolve, names))
    if None in commits or state.history_guess:
        return _answer(simulation, None)
    answer = state.history().ask(*question.format(*commits).split())
    return _answer(simulation, answer and answer + "\n")


def write_tree(simulation: Simulation, call: GitCall) -> Status:
    if _is_unread(simulation) or call.arguments:
        return _answer(simulation, None)
    state = simulation.state(call)
    index = state.side_index()
    state.written_trees[tree := index.text("write-tree")] = index
    return _answer(simulation, tree + "\n")


def log(simulation: Simulation, call: GitCall) -> Status:
    """One commit's message or identities, as in `-m "$(git log -1 --format=%B)"`."""
    options = Options("1 n|max-count= s|no-patch pretty|format?", call.arguments)
    is_one = "1" in options or options.value("max-count") == "1"
    layout = rest = (options.value("format") or "").removeprefix("tformat:").removeprefix("format:")
    for placeholder in PLAIN_FORMATS:
        rest = rest.replace(placeholder, "")
    is_plain = rest != layout and "%" not in rest and not options.unknown
    is_message_only = is_one if call.subcommand == "log" else "no-patch" in options
    is_followed = is_plain and is_message_only and len(options.operands) <= 1
    if _is_unread(simulation) or not is_followed:
        return _answer(simulation, None)
    state = simulation.state(call)
    commit = state.resolve(options.operands[0] if options.operands else "HEAD")
    text = commit and state.history().text("rev-list", "-1", f"--format=tformat:{layout}", commit)
    return _answer(simulation, text and text.partition("\n")[2] + "\n")


def interpret_trailers(simulation: Simulation, call: GitCall) -> Status:
    """Add trailers, as in `echo Fix | git interpret-trailers --trailer ... | git commit -F -`."""
    shell = simulation.shell
    options = Options("trailer= in-place where= if-exists= if-missing=", call.arguments)
    state = simulation.state(call)
    for name in options.operands or ["-"]:
        text = with_trailers(read_named(shell, call, name), state, options) + "\n"
        if "in-place" in options:
            shell.files.put(call.path(name), File(added=to_bytes(text)))
        else:
            shell.write(text)
    return True


STEPS: dict[str, Step] = {
    "interpret-trailers": interpret_trailers,
    "log": log,
    "merge-base": merge_base,
    "rev-list": rev_list,
    "rev-parse": rev_parse,
    "show": log,
    "write-tree": write_tree,
}
