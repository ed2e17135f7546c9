"""The shell's builtins: those for its settings, its course, its variables and its folder."""

import os

from commit_guard.core.paths import from_git_bash
from commit_guard.shell.bash.parser import DECLARERS
from commit_guard.shell.command import Command, Status
from commit_guard.shell.files import as_on_disk, is_device
from commit_guard.shell.interpreter import Jump, Program, Shell
from commit_guard.shell.options import Options
from commit_guard.shell.patterns import is_pattern
from commit_guard.shell.syntax import UNKNOWN

SET_LETTERS = {"a": "allexport", "e": "errexit", "f": "noglob"}


def set_(shell: Shell, command: Command) -> Status:
    rest, options = command.argv[:0:-1], shell.scope.options
    shell.effects += 1
    while rest and rest[-1][:1] in ("-", "+") and rest[-1] not in ("-", "--"):
        flags = rest.pop()
        names = {SET_LETTERS[letter] for letter in flags if letter in SET_LETTERS}
        if "o" in flags and rest:
            names.add(rest.pop())
        if flags[0] == "-":
            options.update(names)
        else:
            options.difference_update(names)
    if rest:
        shell.scope.positional = (rest[:-1] if rest[-1] in ("-", "--") else rest)[::-1]
    elif not command.argv[1:]:
        shell.write(UNKNOWN)
    return True


def shopt(shell: Shell, command: Command) -> Status:
    names = command.argv[2:]
    if command.argv[1:2] == ["-s"] and {*names} <= {"dotglob", "globstar", "nullglob"}:
        shell.scope.options.update(names)
        return True
    return unfollowed(shell, command)


def unfollowed(shell: Shell, command: Command) -> Status:
    """A builtin that changes how later steps are read. It may also be handed a command."""
    command.is_opaque = True
    shell.write(shell.unfollowed(f"`{command.name}`"))
    return None


def shift(shell: Shell, command: Command) -> Status:
    count = "".join(command.argv[1:]) or "1"
    if not (count.isdecimal() and len(count) < 9):
        return unfollowed(shell, command)
    shell.scope.positional = shell.scope.positional[int(count) :]
    return True


def true_or_false(shell: Shell, command: Command) -> Status:
    command.answers = True
    return command.name != "false"


def jump(shell: Shell, command: Command) -> Status:
    operand = "".join(command.argv[1:])
    is_in_loop = command.name in ("break", "continue")
    if shell.is_rough or (is_in_loop and not shell.loops):
        return None
    if command.name == "return" and not shell.functions:
        return False
    if is_in_loop and operand:
        shell.unfollowed(f"`{command.name} {operand[:9]}`")
    if not operand:
        raise Jump(command.name, shell.last_status)
    raise Jump(command.name, operand == "0" if operand.isdecimal() else None)


def declare(shell: Shell, command: Command) -> Status:
    """`export` and its like. The assignments that were typed as such are made already."""
    scope, options = shell.scope, Options("x n f F p i l u A", command.argv[1:])
    if options.any("p F") or not options.operands:
        shell.write(UNKNOWN)
        return None
    exports = command.name == "export" or "x" in options
    if not exports and (shell.functions or options.any("n i l u A")):
        shell.unfollowed(f"`{command.name}`")
    for operand in options.operands:
        name, equals, value = operand.partition("=")
        if equals:
            scope.assign(name, value)
        if exports:
            scope.exported[name] = "n" not in options
    return True


def unset(shell: Shell, command: Command) -> Status:
    for name in Options("", command.argv[1:]).operands:
        if name in shell.scope.functions or "[" in name:
            shell.scope.functions.pop(name, None)
            shell.unfollowed("this use of `unset`")
        shell.scope.assign(name, None)
        shell.scope.exported[name] = False
    return True


def read(shell: Shell, command: Command) -> Status:
    """Read a whole line into one variable. Any other use leaves the variables unknown."""
    scope, options = shell.scope, Options("r s a|A d= p= t= n|N|u|k=", command.argv[1:])
    names = options.operands or ["REPLY"]
    delimiter = "\n" if "d" not in options else (options.value("d") or "\0")[0]
    shell.stdin.is_read_by_line = command.answers = True
    line, found, rest = shell.stdin.text.partition(delimiter)
    is_plain = not (names[1:] or options.any("A k") or ("\\" in line and "r" not in options))
    if line != UNKNOWN and (line or found) and not is_plain:
        line = shell.unfollowed("this use of `read`")
    # What is unknown may be any number of lines.
    shell.stdin.text = rest or (UNKNOWN if UNKNOWN in line else "")
    blanks = "" if "IFS" in command.environment else " \t\n"
    for name in names:
        scope.assign(name, line.strip(blanks))
    return None if UNKNOWN in line else bool(found)


def test(shell: Shell, command: Command) -> Status:
    shell.branches.state_matters()
    command.answers = True
    words = command.argv[1:-1] if command.name == "[" else command.argv[1:]
    return None if UNKNOWN in "".join(words) else _condition(shell, command, words[:9])


def _condition(shell: Shell, command: Command, words: list[str]) -> Status:
    match words:
        case [left, "=" | "==" | "!=" as sign, right] if not is_pattern(right):
            return (left == right) == (sign != "!=")
        case [text] | ["-n", text]:
            return bool(text)
        case ["-z", text]:
            return not text
        case ["!", *rest] if len(rest) < 3 or rest[1] not in ("-a", "-o", "&&", "||"):
            result = _condition(shell, command, rest)
            return None if result is None else not result
        case ["-e" | "-f" | "-d" as kind, name] if name and not shell.files.unknown_writer:
            return _is_there(shell, command.path(name), kind)
    return None


def _is_there(shell: Shell, path: str, kind: str) -> Status:
    if UNKNOWN in path or is_device(path):
        return None
    is_folder, is_file = shell.files.is_folder(path), bool(shell.files.file(path))
    if is_folder or is_file:
        return {"-e": True, "-f": is_file, "-d": is_folder}[kind]
    if shell.files.exists(path):
        return None
    shell.missing(os.path.basename(path))
    return False


def cd(shell: Shell, command: Command) -> Status:
    scope, options = shell.scope, Options("L P e", command.argv[1:], in_order=True)
    if len(options.operands) > 1 and UNKNOWN not in "".join(options.operands):
        return False
    target = "".join(options.operands) if options.operands else scope.value("HOME")
    if target != "-":
        return _enter(shell, shell.path(target) if "P" in options else target)
    status = _enter(shell, scope.value("OLDPWD") if "OLDPWD" in scope.variables else UNKNOWN)
    shell.write(scope.cwd + "\n")
    return status


def _enter(shell: Shell, target: str) -> Status:
    scope, files, start = shell.scope, shell.files, shell.scope.cwd
    # `..` undoes a link that an earlier cd followed.
    logical = os.path.normpath(os.path.join(start, from_git_bash(target)))
    choices = (path for path in (logical, shell.path(target)) if files.is_folder(shell.path(path)))
    is_unknown = UNKNOWN in target or (UNKNOWN in start and not os.path.isabs(target))
    folder = None if is_unknown else next(choices, None)
    is_searched = scope.value("CDPATH", "") and not target.startswith((".", "/"))
    if not (folder or is_unknown or files.unknown_writer or is_searched):
        shell.branches.state_matters()
        return False
    if not files.on_disk(logical) or logical in files.folders:
        shell.branches.state_matters()  # the step that made it might have been skipped
    scope.assign("OLDPWD", start)
    scope.cwd = as_on_disk(folder, start) if folder else os.path.join(os.sep, UNKNOWN)
    return True if folder else None


def pushd(shell: Shell, command: Command) -> Status:
    start, arguments = shell.scope.cwd, [it for it in command.argv[1:] if it not in ("--", "-q")]
    is_plain = len(arguments) == 1 and not arguments[0].startswith(("+", "-"))
    moved = _enter(shell, arguments[0] if is_plain else shell.unfollowed("this use of `pushd`"))
    if moved is not False:
        shell.scope.folder_stack.append(start)
        shell.write(UNKNOWN)
    return moved


def popd(shell: Shell, command: Command) -> Status:
    stack = shell.scope.folder_stack
    shell.branches.state_matters()
    if not stack:
        return False
    shell.write(UNKNOWN)
    is_plain = command.argv[1:] in ([], ["-q"])
    return _enter(shell, stack.pop() if is_plain else shell.unfollowed("this use of `popd`"))


PROGRAMS: dict[str, Program] = {
    **dict.fromkeys(("alias", "emulate", "setopt", "unsetopt"), unfollowed),
    **dict.fromkeys(("getopts", "let", "mapfile", "readarray"), unfollowed),
    **dict.fromkeys(("exit", "return", "break", "continue"), jump),
    **dict.fromkeys(("true", "false", ":"), true_or_false),
    **dict.fromkeys(("test", "[", "[["), test),
    **dict.fromkeys(("cd", "chdir"), cd),
    **dict.fromkeys(DECLARERS, declare),
    "popd": popd,
    "pushd": pushd,
    "read": read,
    "set": set_,
    "shift": shift,
    "shopt": shopt,
    "unset": unset,
}
