"""Subcommands that make repositories and work trees, or change their settings."""

import os

from commit_guard.git.options import options_of
from commit_guard.hook.predict import staging
from commit_guard.hook.predict.git_call import GitCall
from commit_guard.hook.predict.simulation import Simulation
from commit_guard.hook.predict.steps import Step
from commit_guard.shell.command import Status
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN


def init(simulation: Simulation, call: GitCall) -> Status:
    options = call.options
    top = call.path(options.operands[0] if options.operands else ".")
    files = simulation.shell.files
    if "bare" in options or UNKNOWN in top or call.location():
        files.make_folder(top)
    elif not files.exists(os.path.join(top, ".git")):
        simulation.make(call, top)
    return True


def clone(simulation: Simulation, call: GitCall) -> Status:
    """The clone's files are old, so only what the command goes on to write there counts."""
    options = call.options
    if not options.operands or options.any("bare mirror"):
        return None
    source, *folder = options.operands
    name = source.rstrip("/").removesuffix(".git").rstrip("/").replace(":", "/").rpartition("/")[2]
    top = call.path(folder[0] if folder else name)
    if UNKNOWN in top:
        simulation.shell.files.unknown_writer = "`git clone`"
    elif not simulation.shell.files.names(top):
        simulation.make(call, top).guess = "the repository is yet to be cloned"
        simulation.shell.files.unknown_writer = "`git clone`"
    return None


def worktree(simulation: Simulation, call: GitCall) -> Status:
    options = call.options
    if options.operands[:1] != ["add"] or len(options.operands) < 2:
        return None
    main, (_, folder, *start) = simulation.state(call), options.operands
    top = call.path(folder)
    commit = main.resolve(start[0] if start else "HEAD") or main.head
    if UNKNOWN in top:
        simulation.shell.files.unknown_writer = "`git worktree`"
        return None
    state = simulation.make(call, top, main.repository)
    state.objects = main.objects
    state.index_so_far = simulation.scratch.new_path()
    state.enter_branch(options.value("create") or (start or [os.path.basename(top)])[0])
    state.move_head(commit)
    staging.apply_tree_change(state, main.repository.empty_tree, state.head_tree, staged=True)
    return None


def submodule(simulation: Simulation, call: GitCall) -> Status:
    arguments = [word for word in call.arguments[:1] if word[:1] != "-"] + call.arguments[1:]
    if arguments[:1] != ["foreach"]:
        if arguments[:1] in (["add"], ["update"]):
            simulation.shell.files.unknown_writer = "`git submodule`"
        return None
    words = Options("recursive q|quiet", arguments[1:], in_order=True).operands
    state = simulation.state_with_work_tree(call)
    for line in staging.tracked(state, [], "--stage"):
        inner = call.command.running([], state.location(line.partition("\t")[2]))
        if words and line.startswith(staging.SUBMODULE) and os.path.exists(f"{inner.cwd}/.git"):
            script = f'{words[0]} "$@"' if words[1:] else words[0]
            simulation.shell.run_in_new_shell(inner, script, words[1:])
    return None


def config_change(arguments: list[str]) -> tuple[str, str | None] | None:
    """The key or section that `git config` changes, and its new value unless it is removed."""
    options = Options(options_of("config"), arguments)
    operands = options.operands
    has_verb = len(operands) > 1 and "." not in operands[0]
    verb = operands.pop(0) if has_verb else ""
    if not operands or verb == "get" or options.any("get get-all get-regexp list"):
        return None
    if verb not in ("", "set") or options.any("unset unset-all remove-section rename-section"):
        return operands[0].lower(), None
    return (operands[0].lower(), operands[1]) if operands[1:] else None


def config(simulation: Simulation, call: GitCall) -> Status:
    options = call.options
    if change := config_change(call.arguments):
        key, value = change
        is_global = options.any("global system")
        owner = None if is_global else simulation.state(call).repository.common_dir
        if "file" not in options and (value is not None or key == "core.hookspath"):
            simulation.stored_settings.append(
                (owner, key, ".git/hooks" if value is None else value)
            )
            simulation.shell.files.edits += 1
        return True
    simulation.shell.write(UNKNOWN)
    return None


def remote(simulation: Simulation, call: GitCall) -> Status:
    """A later push goes to the address that the command gives a remote."""
    verb, name, url, *_ = [*Options("t= m=", call.arguments).operands, "", "", ""]
    simulation.shell.write(UNKNOWN)
    if verb in ("add", "set-url") and url and "--delete" not in call.arguments:
        owner = simulation.state(call).repository.common_dir
        simulation.stored_settings.append((owner, f"remote.{name}.pushurl".lower(), url))
    return None


STEPS: dict[str, Step] = {
    "clone": clone,
    "config": config,
    "init": init,
    "remote": remote,
    "submodule": submodule,
    "worktree": worktree,
}
