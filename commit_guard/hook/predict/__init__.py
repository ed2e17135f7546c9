"""Predicting what a command line will commit, tag, push or publish, without running it."""

from __future__ import annotations

from commit_guard.core.startup.children import Child
from commit_guard.hook.triage import FRONT_END_NAMES
from commit_guard.shell import readings
from commit_guard.shell.budget import STEPS_OF_A_PROCESS
from commit_guard.shell.programs import run_program
from commit_guard.shell.syntax import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from commit_guard.git.scratch import Scratch
    from commit_guard.hook.predict.prediction import Prediction
    from commit_guard.hook.predict.simulation import Simulation
    from commit_guard.shell.command import Command, Status
    from commit_guard.shell.interpreter import Shell

GIT_NAMES = ("git", "hub", "git-add", "git-commit", "git-push")
FORGE_CLIENTS = ("gh", "glab")
# Code in another language may start a program if it has one of these.
STARTING_SIGNS = ("subprocess", "child_process", "system", "popen", "spawn", "exec", "deno.")
# With one of these, it may reach git in some other way: by a library, or a quoted command.
REACHING_SIGNS = ("import", "require", "use ", "open", "passthru", "qx", "%x", "`", "commit(")


def predict(
    text: str, cwd: str, scratch: Scratch, *, dialect: str = "bash", project: str | None = None
) -> Iterator[tuple[Shell, list[Prediction]]]:
    """Each reading of the command, with its predictions.

    `project` is the folder that the agent works in, if that is not `cwd`.
    """
    predictor = _Predictor(scratch, project or cwd)
    for shell in readings(text, cwd, dialect=dialect, run_program=predictor.run):
        yield shell, predictor.end_reading()


class _Predictor:
    """The shell reader calls `run` for each program that it reaches.

    Git and its like are simulated, by code that is imported once they are called.
    """

    def __init__(self, scratch: Scratch, project: str) -> None:
        self.project = project
        self.scratch = scratch
        self._simulation: Simulation | None = None

    def end_reading(self) -> list[Prediction]:
        """This reading's predictions. The next one starts from the repositories as they are."""
        simulation, self._simulation = self._simulation, None
        return simulation.predictions if simulation else []

    def simulation(self, shell: Shell) -> Simulation:
        from commit_guard.hook.predict.simulation import Simulation

        if self._simulation is None:
            self._simulation = Simulation(shell, self.scratch, self.project, _run_front_end)
        return self._simulation

    def run(self, shell: Shell, command: Command) -> Status:
        started = Child.started
        status = self._follow(shell, command)
        shell.budget.spend(STEPS_OF_A_PROCESS * (Child.started - started))
        return status

    def _follow(self, shell: Shell, command: Command) -> Status:
        if _is_git(command):
            from commit_guard.hook.predict.dispatch import run_git

            return run_git(self.simulation(shell), command)
        if command.name in FORGE_CLIENTS:
            from commit_guard.hook.predict.forges.clients import run_client

            return run_client(self.simulation(shell), command)
        if command.name == "jj":
            from commit_guard.hook.predict.front_ends.jj import run_jj

            return run_jj(self.simulation(shell), command)
        if command.name in FRONT_END_NAMES:
            return _run_front_end(self.simulation(shell), command)
        if command.name == "curl":
            from commit_guard.hook.predict.forges.calls import note_curl

            note_curl(self.simulation(shell), command)
        if _is_our_fix(command):
            from commit_guard.hook.predict.dispatch import note_rewrite

            note_rewrite(self.simulation(shell), command.running(["git"]), "commit-guard fix")
        status = run_program(shell, command)
        if command.code and _mentions_a_commit(command.code):
            from commit_guard.hook.predict.dispatch import run_as_guess

            # All that can be checked is what is staged.
            git = command.running(["git", "commit", "--allow-empty", "-m", UNKNOWN])
            guess = f"the `{command.name}` code mentions a commit, but may not make one"
            run_as_guess(self.simulation(shell), git, guess)
        return status


def _run_front_end(simulation: Simulation, command: Command) -> Status:
    from commit_guard.hook.predict.front_ends import run_front_end

    return run_front_end(simulation, command)


def _mentions_a_commit(code: str) -> bool:
    """Whether a one-liner has the words `git` and `commit`, and a way to reach git."""
    signs = STARTING_SIGNS + REACHING_SIGNS
    if "commit" not in code or not any(sign in code.lower() for sign in signs):
        return False
    import re

    names_git = re.search(r"(?<![a-z])(?i:(py|node|simple)?git)(?![a-z])", code)
    return bool(names_git and re.search(r"(?<!pre-)commit(?![a-z])", code))


def _is_our_fix(command: Command) -> bool:
    """Whether it runs `commit-guard fix`, perhaps through `python -m` or `uvx`."""
    pairs = zip(command.argv, command.argv[1:], strict=False)
    return any(
        then == "fix" and it.endswith(("commit-guard", "commit_guard")) for it, then in pairs
    )


def _is_git(command: Command) -> bool:
    """Whether the program is git, or may be, as in `"$(which git)" commit`."""
    if UNKNOWN in command.name:
        return "add" in command.argv or "commit" in command.argv
    return command.name in GIT_NAMES
