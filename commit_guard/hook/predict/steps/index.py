"""The other subcommands that change the index, or discard files."""

import os

from commit_guard.git.run import Git
from commit_guard.hook.predict import staging
from commit_guard.hook.predict.git_call import GitCall
from commit_guard.hook.predict.message import read_named
from commit_guard.hook.predict.simulation import Simulation
from commit_guard.hook.predict.state import RepositoryState
from commit_guard.hook.predict.steps import Step, pathspecs_of
from commit_guard.hook.predict.steps.add import replay_add
from commit_guard.shell.command import Status
from commit_guard.shell.escapes import to_bytes
from commit_guard.shell.options import Options
from commit_guard.shell.programs.file_tools import copied_paths, transfer
from commit_guard.shell.syntax import UNKNOWN


def rm(simulation: Simulation, call: GitCall) -> Status:
    options, state = call.options, simulation.state_with_work_tree(call)
    if (pathspecs := pathspecs_of(state, options)) is None:
        return state.unfollowed()
    if "dry-run" in options or not pathspecs:
        return None
    git, paths = state.index_writer(), staging.tracked(state, pathspecs)
    flags = [f"--{name}" for name in ("force", "cached", "ignore-unmatch") if name in options]
    is_exact = state.head == state.repository.head and not state.files.unknown_writer
    if is_exact and not staging.differs_from_disk(state):
        # Git refuses to lose changes, and then removes nothing.
        if "r" in options:
            flags.append("-r")
        if git.ask("rm", "--dry-run", *flags, "--", *pathspecs) is None:
            return False
    staging.set_entries(state, git, dict.fromkeys(paths))
    if "cached" not in options:
        for path in paths:
            call.command.removes.append(state.location(path))
            state.files.put(state.location(path), None)
    return True


def mv(simulation: Simulation, call: GitCall) -> Status:
    options, state = call.options, simulation.state_with_work_tree(call)
    if UNKNOWN in "".join(options.operands):
        return state.unfollowed()
    if "dry-run" in options:
        return None
    options.operands = [call.path(name, follow=False) for name in options.operands]
    for source, target in copied_paths(simulation.shell, call.command, options, follow=False):
        old, new = (
            os.path.relpath(path, state.top).replace(os.sep, "/") for path in (source, target)
        )
        if old.startswith("../") or new.startswith("../"):
            return False
        entries: dict[str, str | None] = {}
        for line in staging.tracked(state, [f":(literal){old}"], "--stage"):
            entry, _, path = line.partition("\t")
            entries |= {path: None, new + path[len(old) :]: entry}
        if not entries:
            return False
        staging.set_entries(state, state.index_writer(), entries)
        transfer(simulation.shell, source, target, moves=True)
    return True


def split_revision(state: RepositoryState, options: Options) -> tuple[str | None, list[str]]:
    """The commit that the first operand names, if it names one, and the other operands."""
    operands = options.operands
    if operands and options.dashes_at != 0 and (commit := state.resolve(operands[0])):
        return commit, operands[1:]
    return None, operands[1:] if operands[:1] == ["HEAD"] else operands


def reset(simulation: Simulation, call: GitCall) -> Status:
    options, state = call.options, simulation.state_with_work_tree(call)
    commit, operands = split_revision(state, options)
    pathspecs = pathspecs_of(state, options, operands)
    is_invalid = pathspecs and options.any("soft hard")
    if pathspecs is None or "patch" in options or is_invalid:
        state.history_guess = "where `git reset` will move HEAD is not known"
        return state.unfollowed()
    tree = commit or state.head_tree
    if pathspecs:
        take_from(state, state.index_writer(), tree, pathspecs)
        return True
    if options.any("keep merge"):
        staging.apply_tree_change(state, state.head_tree, tree, staged=True)
    elif "hard" in options:
        discard_changes(state, tree)
    elif "soft" not in options:
        state.index_writer().run("read-tree", "--reset", tree)
    state.original_head = state.head
    state.move_head(commit or state.head)
    return True


def take_from(
    state: RepositoryState, git: Git, tree: str, pathspecs: list[str], *, removes: bool = True
) -> list[str]:
    """Make the matching entries of git's index as `tree` has them. Returns the paths removed."""
    fields = staging.nul_separated(git, "diff-index", "--cached", "-z", tree, "--", *pathspecs)
    entries: dict[str, str | None] = {}
    for status, path in zip(fields[::2], fields[1::2], strict=True):
        mode, _, name, _, _ = status[1:].split()
        if int(mode) or removes:
            entries[path] = f"{mode} {name}" if int(mode) else None
    staging.set_entries(state, git, entries)
    return [path for path, entry in entries.items() if not entry]


def discard_changes(state: RepositoryState, tree: str, pathspecs: list[str] | None = None) -> None:
    for path in take_from(state, state.index_writer(), tree, pathspecs or []):
        state.files.put(state.location(path), None)
    staging.restore_files(state, state.object_writer(), pathspecs or [])


def restore(simulation: Simulation, call: GitCall) -> Status:
    options, state = call.options, simulation.state_with_work_tree(call)
    pathspecs = pathspecs_of(state, options)
    source = options.value("source")
    tree = state.resolve(source) if source else state.head_tree
    if not pathspecs or not tree or options.any("patch ours theirs merge conflict"):
        return state.unfollowed()
    if "staged" in options and "worktree" in options:
        discard_changes(state, tree, pathspecs)
    elif "staged" in options:
        take_from(state, state.index_writer(), tree, pathspecs)
    else:
        staging.restore_files(state, state.side_index(tree if source else None), pathspecs)
    return True


def clean(simulation: Simulation, call: GitCall) -> Status:
    return None if "dry-run" in call.options else simulation.state(call).unfollowed()


def update_index(simulation: Simulation, call: GitCall) -> Status:
    """Whatever it does to the files that it names, they are taken to be staged."""
    options, state = call.options, simulation.state_with_work_tree(call)
    pathspecs = pathspecs_of(state, options)
    if "cacheinfo" in options and UNKNOWN not in "".join(call.arguments):
        fields = [*(options.value("cacheinfo") or "").split(",", 2), *options.operands]
        state.index_writer().run("update-index", "--add", "--cacheinfo", ",".join(fields[:3]))
        return True
    if pathspecs is None or options.any("stdin cacheinfo"):
        replay_add(state, ["--all" if "add" in options else "--update"], [])
    elif pathspecs:
        replay_add(state, ["--force"], pathspecs)
    return state.unfollowed()


def read_tree(simulation: Simulation, call: GitCall) -> Status:
    options, state = call.options, simulation.state_with_work_tree(call)
    trees = [state.resolve(name) for name in options.operands]
    is_plain = not (options.unknown or options.any("prefix u index-output dry-run"))
    if not is_plain or len(trees) > 1 or None in trees:
        return state.unfollowed()
    state.index_writer().run("read-tree", next(filter(None, trees), "--empty"))
    return True


def apply(simulation: Simulation, call: GitCall) -> Status:
    options, state = call.options, simulation.state_with_work_tree(call)
    if options.any("check stat numstat summary"):
        return None
    patch = "".join(read_named(simulation.shell, call, name) for name in options.operands or ["-"])
    flags = [f"-p{depth}" for depth in options.values("p")]
    if "reverse" in options:
        flags.append("--reverse")
    flags += [f"--directory={folder}" for folder in options.values("directory")]
    side = state.side_index()
    if "cached" not in options:
        staging.stage(state, side, staging.maybe_edited(state, side, []))
    before = side.text("write-tree")
    if UNKNOWN in patch or side.ask("apply", "--cached", *flags, stdin=to_bytes(patch)) is None:
        state.files.unknown_writer = "`git apply`"
        return state.unfollowed()
    after = side.text("write-tree")
    if "cached" in options:
        state.index_writer().run("read-tree", "--reset", after)
    else:
        staged = options.any("index 3way")
        staging.apply_tree_change(state, before, after, staged=staged, adds_new_files=staged)
    return True


STEPS: dict[str, Step] = {
    "apply": apply,
    "clean": clean,
    "mv": mv,
    "read-tree": read_tree,
    "reset": reset,
    "restore": restore,
    "rm": rm,
    "update-index": update_index,
}
