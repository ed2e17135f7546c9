"""What each git subcommand does to a Simulation. Each module lists its own in STEPS."""

from collections.abc import Callable, Sequence

from commit_guard.hook.predict.git_call import GitCall
from commit_guard.hook.predict.message import read_named
from commit_guard.hook.predict.pathspecs import from_top
from commit_guard.hook.predict.simulation import NoRepository, Simulation
from commit_guard.hook.predict.state import RepositoryState
from commit_guard.hook.predict.work_tree import location
from commit_guard.shell.command import Status
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN

Step = Callable[[Simulation, GitCall], Status]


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
    pathspecs = from_top(call, state.top or "", names)
    if any(pathspec.startswith("./../") for pathspec in pathspecs):
        raise NoRepository  # git rejects a path outside the work tree
    return pathspecs


def doubt_missing_paths(
    state: RepositoryState, pathspecs: Sequence[str], matches: Sequence[str]
) -> None:
    """A path that is neither there nor among git's `matches` may be one that we misread."""
    for pathspec in pathspecs:
        path = pathspec.removeprefix("./")
        if path == pathspec or state.files.exists(location(state, path)):
            continue
        # With a wildcard, any match may be this one's.
        start = path.partition("*")[0].partition("?")[0].partition("[")[0]
        if not any(match.startswith(start) for match in matches):
            state.shell.doubt(f"`git {state.call.subcommand}` seems not to find {path}", state.top)
            return


def state_with_work_tree(simulation: Simulation, call: GitCall) -> RepositoryState:
    state = simulation.state(call)
    if state.top is None:
        raise NoRepository
    return state


def note_work_tree_read(state: RepositoryState) -> None:
    """Files that are staged now may reach the index with other content than we see."""
    if writer := state.files.unknown_writer:
        state.guess = state.guess or f"{writer} may change files before they are staged"
    state.guess = state.guess or state.filter_guess


def unfollowed(state: RepositoryState) -> Status:
    """Leave the index as it is: taking less out of it errs on the side of a finding."""
    state.guess = f"what `git {state.call.subcommand}` will do here is not known"
    return None
