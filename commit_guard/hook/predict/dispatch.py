"""Finding what a git subcommand does: through aliases, to one of steps/."""

import os
from collections.abc import Callable

from commit_guard.core.errors import GuardError
from commit_guard.git.options import OPTIONS
from commit_guard.git.run import Git
from commit_guard.hook.predict.git_call import GitCall, config_entries
from commit_guard.hook.predict.simulation import NoRepository, Simulation, UnknownFolder
from commit_guard.hook.predict.steps import Step
from commit_guard.shell.command import Command, Status
from commit_guard.shell.syntax import UNKNOWN

# The modules of steps/ other than push.py, the most used first.
STEP_MODULES = ("add", "commit", "queries", "index", "branches", "setup", "replays")
UNCHANGING = """
    annotate blame cat-file check-attr check-ignore cherry count-objects describe diff diff-files
    diff-index diff-tree fetch for-each-ref fsck gc grep help ls-files ls-remote ls-tree name-rev
    range-diff reflog shortlog show-branch show-ref status symbolic-ref var verify-commit verify-tag
    version whatchanged
""".split()  # noqa: SIM905
# An option that we do not know could change what these stage, record or send.
DECIDING_STEPS = OPTIONS.keys() - {"branch", "clone", "config", "init", "worktree"}
CONFIG_FILE_VARIABLES = ("GIT_CONFIG_SYSTEM", "GIT_CONFIG_GLOBAL")


def run_git(simulation: Simulation, command: Command) -> Status:
    """Simulate one call of git. The result says whether it succeeds, and is None if unknown."""
    shell = simulation.shell
    call = GitCall(command, backslash_paths=shell.backslash_paths)
    name = call.subcommand
    asks_for_help = call.arguments[:1] in (["-h"], ["--help"])
    # What a pull brings is other people's work, and leaves our own changes and commits as they are.
    if name in (*UNCHANGING, "pull") or asks_for_help:
        shell.write(UNKNOWN)
        return None
    if UNKNOWN in name:
        shell.doubt("git's options or subcommand cannot be known", call.cwd)
        return _after_unknown_words(simulation, call)
    _read_config_files(call)
    step = find_step(name)
    if step is None:
        return _alias(simulation, call)
    if name in OPTIONS and "help" in call.options:
        return None
    if name in DECIDING_STEPS:
        unknown = [option for option in call.options.unknown if UNKNOWN not in option]
        if unknown:
            shell.doubt(f"the option {unknown[0]} of `git {name}` is not known", call.cwd)
    is_query = only_reads(name)
    predictions_before = len(simulation.predictions)
    status = attempt(simulation, lambda: step(simulation, call), changes=not is_query)
    # A query's "no", and a commit that is seen to be empty, are no cause for doubt.
    command.answers = is_query or len(simulation.predictions) > predictions_before
    if not is_query and name not in ("config", "branch", "remote"):
        shell.write(UNKNOWN)
    return status


def find_step(subcommand: str) -> Step | None:
    """Modules are imported in turn, so that a usual command loads few of them."""
    for name in ("push",) if subcommand == "push" else STEP_MODULES:
        if step := _steps_of(name).get(subcommand):
            return step
    return None


def only_reads(subcommand: str) -> bool:
    if subcommand in ("add", "commit", "push"):
        return False
    return subcommand in (*UNCHANGING, "remote") or subcommand in _steps_of("queries")


def _steps_of(module: str) -> dict[str, Step]:
    name = f"commit_guard.hook.predict.steps.{module}"
    steps: dict[str, Step] = __import__(name, fromlist=["STEPS"]).STEPS  # importlib is slow to load
    return steps


def attempt(simulation: Simulation, step: Callable[[], Status], *, changes: bool = True) -> Status:
    """A step that we fail to follow stops the check only once something is to be recorded."""
    recordings = simulation.recordings
    try:
        return step()
    except UnknownFolder:
        if changes:
            simulation.shell.doubt("the folder in which git would run cannot be known")
        else:
            simulation.shell.write(UNKNOWN)
        return None
    except NoRepository:
        return False
    except (GuardError, OSError) as error:
        if simulation.recordings > recordings:
            raise
        if changes:
            simulation.failure = simulation.failure or error
        else:
            simulation.shell.write(UNKNOWN)
        return None


def note_rewrite(simulation: Simulation, git: Command, program: str) -> None:
    """A program rewrites the commits of the repository where `git` would run."""

    def note() -> Status:
        simulation.state(GitCall(git)).history_guess = f"`{program}` changes the commits first"
        return None

    attempt(simulation, note)


def run_as_guess(simulation: Simulation, git: Command, guess: str) -> None:
    """Simulate a call of git that a program may make. `guess` says why that is not certain."""
    known = len(simulation.predictions)
    run_git(simulation, git)
    for prediction in simulation.predictions[known:]:
        prediction.guess = guess


def _after_unknown_words(simulation: Simulation, call: GitCall) -> Status:
    """Follow the subcommand behind unknown words, which may be options: `git $(flags) commit`."""
    argv = call.command.argv
    start = len(argv) - len(call.arguments)
    for at, word in enumerate(call.arguments):
        if find_step(word):
            return run_git(simulation, call.command.running(argv[: start - 1] + argv[start + at :]))
    simulation.shell.files.unknown_writer = "a git command that is not known"
    simulation.shell.write(UNKNOWN)
    return None


def _alias(simulation: Simulation, call: GitCall) -> Status:
    key, top = f"alias.{call.subcommand}".lower(), None
    try:
        state = simulation.state(call)
        text, top = state.setting(key), state.top
    except (NoRepository, GuardError):
        text = call.settings.get(key) or _users_setting(key)
    if text is None:
        extension = call.command.running([f"git-{call.subcommand}", *call.arguments], call.cwd)
        return simulation.run_front_end(simulation, extension)
    if text.startswith("!"):
        inner = call.command.running([], top or call.cwd)
        inner.environment = dict(call.environment)
        inner.environment["GIT_PREFIX"] = os.path.relpath(call.cwd, inner.cwd) + "/"
        for number, (name, value) in enumerate(call.settings.items()):
            inner.environment[f"GIT_CONFIG_KEY_{number}"] = name
            inner.environment[f"GIT_CONFIG_VALUE_{number}"] = value
        script = f'{text[1:]} "$@"' if call.arguments else text[1:]
        return simulation.shell.run_in_new_shell(inner, script, call.arguments)
    import shlex

    try:
        words = shlex.split(text)
    except ValueError:
        return False
    before = call.command.argv[: -len(call.arguments) - 1]
    call.command.answers = True  # the command that it stands for raises any doubt itself
    return simulation.shell.start(call.command.running([*before, *words, *call.arguments]))


def _users_setting(key: str) -> str | None:
    try:
        return Git(os.sep).ask("config", "--get", "--", key)
    except GuardError:
        return None  # without git, there is no alias either


def _read_config_files(call: GitCall) -> None:
    """Config files that the command names are read as data: our own git never obeys them."""
    names = [*map(call.environment.get, CONFIG_FILE_VARIABLES), call.settings.get("include.path")]
    for path in (call.path(name) for name in names if name):
        if os.path.isfile(path):
            entries = config_entries(Git(), "--file", path, "--includes")
            call.settings = dict(entries) | call.settings
