"""`git add`. Hashing files is the costly part, so it waits until something reads the index."""

from __future__ import annotations

from commit_guard.hook.predict import staging
from commit_guard.hook.predict.git_call import GitCall, as_options
from commit_guard.hook.predict.simulation import Simulation
from commit_guard.hook.predict.state import RepositoryState
from commit_guard.hook.predict.steps import Step, doubt_missing_paths, pathspecs_of
from commit_guard.shell.command import Status

REPLAYED = (
    *("force", "update", "all", "renormalize", "intent-to-add"),
    *("ignore-removal", "sparse", "ignore-errors"),
)
# One uncompressed pack is written in half the time of a file for each object, and deleted at once.
INTO_ONE_PACK = ("core.bigFileThreshold=1", "pack.compression=0", "core.fsync=none")


def add(simulation: Simulation, call: GitCall) -> Status:
    options = call.options
    if options.any("dry-run refresh"):
        return None
    state = simulation.state_with_work_tree(call)
    pathspecs = pathspecs_of(state, options)
    flags = [f"--{name}" for name in REPLAYED if name in options]
    if pathspecs is None:
        state.guess = "the paths given to `git add` are not known, so all files were assumed"
        pathspecs = ["."]
    elif options.any("interactive patch edit resolved"):
        state.guess = "what `git add` will pick is not known, so all edits were assumed"
        flags = ["--update"]
    elif not pathspecs and not options.any("all update renormalize"):
        return True
    replay_add(state, flags, pathspecs)
    return True


def replay_add(state: RepositoryState, flags: list[str], pathspecs: list[str]) -> None:
    state.note_work_tree_read()
    if staging.differs_from_disk(state):
        _add_predicted_files(state, flags, pathspecs)
        return
    step = _AddFromDisk(state, flags, pathspecs)
    if last := step.joinable_step():
        step.pathspecs = last.pathspecs + pathspecs
        state.postponed.pop()
    state.postpone(step)


class _AddFromDisk:
    """The real `git add`, on a scratch index. Those of a loop over files are joined into one."""

    def __init__(self, state: RepositoryState, flags: list[str], pathspecs: list[str]) -> None:
        self.state = state
        self.flags = flags
        self.pathspecs = pathspecs
        self.names_plain_paths = bool(pathspecs) and all(it.startswith("./") for it in pathspecs)

    def joinable_step(self) -> _AddFromDisk | None:
        """The last postponed step, if one `git add` can do its work and this one's."""
        if not self.state.postponed:
            return None
        call, last = self.state.postponed[-1]
        if not isinstance(last, _AddFromDisk):
            return None
        is_alike = (call.settings, last.flags) == (self.state.call.settings, self.flags)
        return last if is_alike and self.names_plain_paths and last.names_plain_paths else None

    def __call__(self) -> None:
        git = self.state.index_writer()
        source = ["--pathspec-from-file=-", "--pathspec-file-nul"] if self.pathspecs else []
        arguments = (*as_options(INTO_ONE_PACK), "add", *self.flags, *source)
        if git.ask(*arguments, stdin=staging.as_input(self.pathspecs)) is not None:
            return
        # We may have misread a path, or it may be there by then, so stage what does match.
        self.state.shell.doubt("`git add` seems to fail", self.state.top)
        kinds = ["--modified"]
        if _takes_new_files(self.flags):
            kinds += ["--others"] if "--force" in self.flags else ["--others", "--exclude-standard"]
        staging.stage_from_disk(git, staging.tracked(self.state, self.pathspecs, *kinds))


def _add_predicted_files(state: RepositoryState, flags: list[str], pathspecs: list[str]) -> None:
    paths = staging.maybe_edited(state, state.object_writer(), pathspecs)
    paths += staging.stand_ins_for_tracked_files(state, pathspecs)
    new: list[str] = []
    if _takes_new_files(flags):
        new = staging.untracked(state, pathspecs, ignored_too="--force" in flags)
    doubt_missing_paths(state, pathspecs, paths + new)
    if "--intent-to-add" in flags:
        git = state.index_writer()
        empty = git.text("hash-object", "-w", "--stdin")
        staging.set_entries(state, git, dict.fromkeys(new, f"100644 {empty}"))
    else:
        sources = staging.Sources(state, paths + new)
        state.postpone(lambda: sources.stage(state.index_writer()))


def _takes_new_files(flags: list[str]) -> bool:
    return "--update" not in flags and "--renormalize" not in flags


STEPS: dict[str, Step] = {"add": add, "stage": add}
