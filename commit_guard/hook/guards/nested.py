"""Commands that the shell reader does not follow: in a one-liner, a container or another host."""

import shlex

from commit_guard.hook.guards.one_liners import OneLiner
from commit_guard.hook.guards.paths import expand_home
from commit_guard.hook.guards.transfers import options_of
from commit_guard.shell import readings
from commit_guard.shell.command import Command
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN, Unreadable

CONTAINER_TOOLS = ("docker", "docker-compose", "podman", "kubectl", "oc")
EXEC_OPTIONS = "e|env= env-file= u|user= w|workdir= index="


def nested_commands(command: Command) -> list[Command]:
    if command.code:
        return _in_one_liner(command)
    # Whatever folder it runs in, it is not ours.
    text = _run_elsewhere(command)
    return _commands_of(f"cd {UNKNOWN}\n{text}", command.cwd) if text else []


def _in_one_liner(command: Command) -> list[Command]:
    """A command that stands for what the code does to files, and those that it starts."""
    script, effects = OneLiner(command), command.running([])
    reads, writes, removes = ([*map(expand_home, names)] for names in script.files())
    effects.redirected = reads + writes
    effects.reads = [*map(command.path, reads)]
    effects.writes = [*map(command.path, writes)]
    effects.removes = [command.path(name, follow=False) for name in removes]
    started = (_commands_of(line, command.cwd) for line in script.shell_lines())
    return [effects, *(each for commands in started for each in commands)]


def _run_elsewhere(command: Command) -> str:
    name, arguments = command.name, command.argv[1:]
    if name == "ssh":
        return " ".join(options_of(command).operands[1:])
    if name == "git" and "submodule" in arguments and "foreach" in arguments:
        rest = arguments[arguments.index("foreach") + 1 :]
        return " ".join(Options("", rest, in_order=True).operands)
    if name in CONTAINER_TOOLS and "exec" in arguments:
        rest = arguments[arguments.index("exec") + 1 :]
        if name in ("kubectl", "oc") and "--" in rest:
            return shlex.join(rest[rest.index("--") + 1 :])
        return shlex.join(Options(EXEC_OPTIONS, rest, in_order=True).operands[1:])
    return ""


def _commands_of(text: str, cwd: str) -> list[Command]:
    try:
        return [command for shell in readings(text, cwd) for command in shell.commands]
    except Unreadable:
        return []  # we only guessed that this text is for bash
