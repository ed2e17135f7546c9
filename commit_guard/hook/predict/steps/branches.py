"""Changing branch, and the stash."""

from commit_guard.hook.predict import staging
from commit_guard.hook.predict.git_call import GitCall
from commit_guard.hook.predict.simulation import Simulation
from commit_guard.hook.predict.state import RepositoryState
from commit_guard.hook.predict.steps import Step, pathspecs_of
from commit_guard.hook.predict.steps.index import discard_changes, split_revision, take_from
from commit_guard.shell.command import Status
from commit_guard.shell.interpreter import discard
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN

# With any other option, `git branch` lists, deletes or configures.
MAKING_A_BRANCH = {"move", "force", "track", "quiet"}


def branch(simulation: Simulation, call: GitCall) -> Status:
    options = call.options
    if "show-current" in options and simulation.shell.write is not discard:
        simulation.shell.write(simulation.state(call).branch + "\n")
        return True
    if options.unknown or options.given.keys() - MAKING_A_BRANCH or not options.operands:
        simulation.shell.write(UNKNOWN)
        return None
    state = simulation.state(call)
    if "move" not in options:
        name, *start = options.operands
        state.branches[name] = state.resolve(start[0] if start else "HEAD")
    elif options.operands[:-1] in ([], [state.branch]):
        state.enter_branch(options.operands[-1])
    return None


def switch(simulation: Simulation, call: GitCall) -> Status:
    options = call.options
    state = simulation.state_with_work_tree(call)
    if "orphan" in options:
        staging.apply_tree_change(state, state.head_tree, state.repository.empty_tree, staged=True)
    return _switch(state, options)


def checkout(simulation: Simulation, call: GitCall) -> Status:
    options, state = call.options, simulation.state_with_work_tree(call)
    if options.any("create orphan detach track") or options.operands == ["-"]:
        return _switch(state, options)
    commit, operands = split_revision(state, options)
    pathspecs = pathspecs_of(state, options, operands)
    if pathspecs is None or options.any("patch ours theirs"):
        state.history_guess = "what `git checkout` will do here is not known"
        return state.unfollowed()
    names_a_branch = not commit and len(operands) == 1 and not staging.tracked(state, pathspecs)
    if not pathspecs or (names_a_branch and options.dashes_at is None):
        return _switch(state, options)
    if commit:
        # Unlike `git restore`, this leaves alone the files that the commit lacks.
        source = state.side_index(commit)
        staging.restore_files(state, source, pathspecs)
        take_from(state, state.index_writer(), commit, pathspecs, removes=False)
    else:
        staging.restore_files(state, state.side_index(), pathspecs)
    return True


def _switch(state: RepositoryState, options: Options) -> Status:
    name = options.operands[0] if options.operands else "HEAD"
    new_name = options.value("create") or options.value("orphan")
    if name == "-":
        before = ("rev-parse", "--abbrev-ref", "@{-1}")
        name = state.previous_branch or state.history().ask(*before) or name
    elif "track" in options:
        new_name = new_name or name.partition("/")[2]
    target = state.resolve(name) or state.resolve(f"origin/{name}")
    if target is None and name != "HEAD":
        state.history_guess = f"`git {state.call.subcommand}` names an unknown branch"
        return None
    if target and "force" in options:
        discard_changes(state, target)
    elif target and target != state.head:
        staging.apply_tree_change(state, state.head_tree, target, staged=True)
    if new_name or "detach" in options:
        state.enter_branch(new_name or "")
    elif name != "HEAD":
        state.enter_branch(name)
    if target != state.head or "orphan" in options:
        state.move_head(None if "orphan" in options else target)
    return None


def stash(simulation: Simulation, call: GitCall) -> Status:
    options = call.options
    has_action = bool(options.operands) and options.dashes_at != 0
    action, *operands = options.operands if has_action else ["push", *options.operands]
    if action in ("list", "show", "drop", "clear", "create", "store"):
        return None
    state = simulation.state_with_work_tree(call)
    if action in ("pop", "apply"):
        return _unstash(state, options, operands, keeps=action == "apply")
    pathspecs = pathspecs_of(state, options, operands if action == "push" else [])
    if pathspecs is None or action == "branch" or options.any("patch staged"):
        return state.unfollowed()
    paths = staging.uncommitted(state, pathspecs)
    side = state.side_index()
    new: list[str] = []
    if options.any("include-untracked all"):
        new = staging.untracked(state, pathspecs, ignored_too="all" in options)
    staging.stage(state, side, paths)
    base = state.side_index()
    take_from(state, base, state.head_tree, pathspecs)
    with_edits = side.text("write-tree")
    staging.stage(state, side, new)
    saved = [(base.text("write-tree"), with_edits), (with_edits, side.text("write-tree"))]
    for path in new:
        state.files.put(state.location(path), None)
    if "keep-index" in options:
        staging.restore_files(state, state.side_index(), pathspecs)
    else:
        discard_changes(state, state.head_tree, pathspecs)
    if any(before != after for before, after in saved):
        state.stashes.append(saved)
    return True


def _unstash(
    state: RepositoryState, options: Options, operands: list[str], *, keeps: bool
) -> Status:
    """A stash is two changes between trees: to tracked files, and the untracked ones."""
    if state.stashes and operands in ([], ["0"], ["stash@{0}"]):
        tracked, untracked = state.stashes[-1] if keeps else state.stashes.pop()
    else:
        name = operands[0] if operands else "0"
        commit = state.resolve(f"stash@{{{name}}}" if name.isdigit() else name)
        if commit is None:
            return state.unfollowed() if UNKNOWN in name else None
        empty = state.repository.empty_tree
        tracked = (f"{commit}^", commit)
        untracked = (empty, state.resolve(f"{commit}^3") or empty)
    staging.apply_tree_change(state, *tracked, staged="index" in options)
    staging.apply_tree_change(state, *untracked, staged=False, adds_new_files=False)
    return None


STEPS: dict[str, Step] = {
    "branch": branch,
    "checkout": checkout,
    "stash": stash,
    "switch": switch,
}
