"""A command's request to a forge, as a step of the simulation."""

from commit_guard.hook.predict.forges.request import Request, repository_around
from commit_guard.hook.predict.git_call import GitCall
from commit_guard.hook.predict.message import read_named
from commit_guard.hook.predict.prediction import Prediction
from commit_guard.hook.predict.simulation import Simulation
from commit_guard.shell.command import Command


def send(simulation: Simulation, command: Command, request: Request) -> Prediction:
    return simulation.add_prediction(request.prediction(repository_around(command.cwd)), None)


def read_file(simulation: Simulation, command: Command, name: str) -> str:
    """The text of a file that an option names. `-` is standard input."""
    call = GitCall(command.running(["git"]), backslash_paths=simulation.shell.backslash_paths)
    call.command.reads = command.reads
    return read_named(simulation.shell, call, name)
