"""What builtins and common programs do, as far as a later step could notice."""

from commit_guard.shell.command import Command, Status
from commit_guard.shell.interpreter import Program, Shell
from commit_guard.shell.syntax import UNKNOWN

# Each has a table `PROGRAMS`. They are imported in turn, so that a usual command loads few.
MODULES = ("printing", "builtins", "filters", "file_tools", "scripts", "wrappers")
# These change no file.
OBSERVERS = """
    cmp comm date df diff du file hash hostname id jq ls md5sum od printenv ps rev rg seq
    sha1sum sha256sum shasum sleep stat tree type ulimit umask uname wait wc which whoami xxd yes
""".split()  # noqa: SIM905


def run_program(shell: Shell, command: Command) -> Status:
    if program := find_program(command):
        return program(shell, command)
    from commit_guard.shell.programs.scripts import unknown

    return unknown(shell, command)


def find_program(command: Command) -> Program | None:
    if command.name in OBSERVERS:
        return observer
    for table in map(programs_in, MODULES):
        for name in (command.name, command.name.rstrip("0123456789.")):  # python3.12
            if name in table:
                return table[name]
    return None


def programs_in(module: str) -> dict[str, Program]:
    table: dict[str, Program] = __import__(f"{__name__}.{module}", fromlist=["PROGRAMS"]).PROGRAMS
    return table


def observer(shell: Shell, command: Command) -> Status:
    shell.write(UNKNOWN)
    return None
