"""What builtins and common programs do, as far as a later step could notice."""

from __future__ import annotations

from commit_guard.shell.command import Command, Status
from commit_guard.shell.interpreter import Program, Shell
from commit_guard.shell.programs import builtins, file_tools, filters, printing, scripts, wrappers
from commit_guard.shell.syntax import UNKNOWN

PROGRAMS: dict[str, Program] = {
    **builtins.PROGRAMS,
    **file_tools.PROGRAMS,
    **filters.PROGRAMS,
    **printing.PROGRAMS,
    **scripts.PROGRAMS,
    **wrappers.PROGRAMS,
}
# These change no file.
OBSERVERS = """
    cmp comm date df diff du file hash hostname id jq ls md5sum od printenv ps rev rg seq
    sha1sum sha256sum shasum sleep stat tree type ulimit umask uname wait wc which whoami xxd yes
""".split()  # noqa: SIM905


def find_program(command: Command) -> Program:
    name = command.name
    return (
        PROGRAMS.get(name)
        or PROGRAMS.get(name.rstrip("0123456789."))  # python3.12
        or (observer if name in OBSERVERS else unknown)
    )


def observer(shell: Shell, command: Command) -> Status:
    shell.write(UNKNOWN)
    return None


def unknown(shell: Shell, command: Command) -> Status:
    name = command.argv[0]
    is_script = "/" in name and not name.endswith((".ps1", ".bat", ".cmd"))
    if is_script and (text := scripts.written_script(shell, command, name)):
        first_line = text.partition("\n")[0]
        if not first_line.startswith("#!") or any(w.endswith("sh") for w in first_line.split()):
            return scripts.run_in_new_shell(shell, command, text, command.argv[1:], name)
        command.code = text
    return scripts.opaque(shell, command)
