"""Programs that start another program."""

import os

from commit_guard.shell.command import Command, Status
from commit_guard.shell.interpreter import Input, Jump, Program, Shell
from commit_guard.shell.options import Options
from commit_guard.shell.programs.scripts import opaque
from commit_guard.shell.syntax import UNKNOWN

# Each wrapper's options that take a value.
WRAPPERS = {
    **dict.fromkeys(("arch", "busybox", "chronic", "chrt", "cross-env", "faketime", "gosu"), ""),
    **dict.fromkeys(("nohup", "rtk", "setsid", "taskset", "unbuffer", "winpty"), ""),
    **dict.fromkeys(("timeout", "gtimeout"), "k|kill-after= s|signal="),
    "caffeinate": "t= w=",
    "doas": "u= C=",
    "env": "u|unset= C|chdir= S|split-string= i|ignore-environment a|argv0=",
    "flock": "w|timeout= E|conflict-exit-code= c|command=",
    "ionice": "c|class= n|classdata=",
    "nice": "n|adjustment=",
    "npx": "p|package= c|call|command=",
    "proxychains": "f=",
    "runuser": "u|user= g|group= c|command=",
    "sshpass": "p= f= d= P=",
    "stdbuf": "i|input= o|output= e|error=",
    "strace": "e= o= s= p= P= E=",
    "sudo": "u|user= g|group= h|host= p|prompt= C= D|chdir= r= t= T= U= preserve-env?",
    "time": "f|format= o|output=",
    "unshare": "w|wd|chdir=",
    "wsl": "d|distribution= u|user= cd|chdir=",
    "xvfb-run": "n|server-num= s|server-args=",
}
# These take an operand of their own before the command.
WITH_AN_OPERAND = ("chrt", "faketime", "flock", "gosu", "gtimeout", "taskset", "timeout")
# Project tools with a subcommand that runs a program.
RUNNERS = {
    **dict.fromkeys(("uv", "poetry", "pipenv", "pdm", "hatch", "pixi", "conda", "devbox"), "run"),
    **dict.fromkeys(("doppler", "dotenv", "dotenvx", "infisical", "op", "rye"), "run"),
    **dict.fromkeys(("bundle", "direnv", "mise", "npm", "pnpm", "yarn", "pyenv", "rbenv"), "exec"),
}
RUNNER_OPTIONS = "n|name= p|python|prefix|package= with= group= extra= project= directory|chdir="
XARGS_OPTIONS = (
    "I= i|replace? 0|null d|delimiter= n|max-args= L|max-lines= P|max-procs= s= E= a|arg-file="
    " r|no-run-if-empty"
)
MOST_XARGS_CALLS = 20
FIND_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")


def wrapper(shell: Shell, command: Command) -> Status:
    skipped = 1 if command.name in WITH_AN_OPERAND else 0
    options = Options(WRAPPERS[_name(command)], command.argv[1:], in_order=True)
    return _start(shell, command, options, options.operands[skipped:])


def runner(shell: Shell, command: Command) -> Status:
    if command.argv[1:2] != [RUNNERS[_name(command)]]:
        return opaque(shell, command)
    options = Options(RUNNER_OPTIONS, command.argv[2:], in_order=True)
    argv = options.operands[1:] if command.name == "direnv" else options.operands
    if command.name in ("mise", "op", "doppler", "dotenvx", "infisical") and "--" in argv:
        argv = argv[argv.index("--") + 1 :]
    return _start(shell, command, options, argv)


def _name(command: Command) -> str:
    return command.name.rstrip("0123456789.")  # proxychains4


def _start(shell: Shell, command: Command, options: Options, argv: list[str]) -> Status:
    inner = command.running([*argv])
    if "ignore-environment" in options or (command.name == "env" and argv[:1] == ["-"]):
        inner.environment = dict.fromkeys([*os.environ, *command.environment])
    if argv[:1] in (["-"], ["--"]):  # as in `timeout 5 -- program`
        inner.argv.pop(0)
    inner.environment.update(dict.fromkeys(options.values("unset")))
    if folder := options.value("chdir"):
        inner.cwd = command.path(folder)
    while inner.argv and "=" in inner.argv[0]:
        name, _, value = inner.argv.pop(0).partition("=")
        inner.environment[name] = value
    if text := options.value("split-string"):
        return shell.run_in_new_shell(inner, f'env {text} "$@"', inner.argv)
    if text := options.value("command") or (inner.argv[-1] if inner.argv[:1] == ["-c"] else ""):
        return shell.run_in_new_shell(inner, text, [])
    if not inner.argv:
        if shell.stdin.text:  # as for `sudo -i`, which starts a shell that reads it
            return opaque(shell, command)
        shell.write(UNKNOWN)
        return None
    return _start_apart(shell, inner)


def _start_apart(shell: Shell, command: Command) -> Status:
    scope = shell.scope.for_program(command.cwd, command.environment)
    status = shell.apart(lambda: shell.start(command), scope)
    return status or None  # it may be another program than the builtin of that name


def command_(shell: Shell, command: Command) -> Status:
    """`command`, `builtin` and zsh's modifiers, which stay in this shell."""
    options = Options("p v|V", command.argv[1:], in_order=True)
    if "V" in options:
        shell.write(UNKNOWN)
        return None
    return shell.start(command.running(options.operands))


def exec_(shell: Shell, command: Command) -> Status:
    argv = Options("a=", command.argv[1:], in_order=True).operands
    status = shell.start(command.running(argv))
    if argv and not shell.is_rough:
        raise Jump("exit", status)
    return status


def takes_command_line(shell: Shell, command: Command) -> Status:
    """`su -c`, `script -c`, `nix-shell --run` and `watch`."""
    if command.name == "watch":
        text = " ".join(Options("n|interval=", command.argv[1:], in_order=True).operands)
    else:
        text = Options("c|run|command=", command.argv[1:]).value("command") or ""
    return shell.run_in_new_shell(command, text, []) if text else opaque(shell, command)


def xargs(shell: Shell, command: Command) -> Status:
    options = Options(XARGS_OPTIONS, command.argv[1:], in_order=True)
    argv = options.operands or ["echo"]
    mark = options.value("I") or options.value("replace") or "{}"
    items = _xargs_items(shell, options)
    shell.budget.spend(len(items) / 20, characters=sum(map(len, argv)) * len(items))
    if options.any("I replace"):
        calls = [[word.replace(mark, item) for word in argv] for item in items]
    elif options.value("max-args") == "1":
        calls = [[*argv, item] for item in items]
    else:
        calls = [argv + items] if items or "no-run-if-empty" not in options else []
    stdin, shell.stdin = shell.stdin, Input("")
    statuses = [_start_apart(shell, command.running(call)) for call in calls]
    shell.stdin = stdin
    return True if all(statuses) else None


def _xargs_items(shell: Shell, options: Options) -> list[str]:
    text = UNKNOWN if "arg-file" in options else shell.stdin.read()
    if "null" in options or "delimiter" in options:
        delimiter = (options.value("delimiter") or "\0").replace("\\n", "\n")
        items = list(filter(None, text.split(delimiter)))
    elif {*text} & {*"'\"\\"}:
        items = [shell.unfollowed("quoting in the input of `xargs`")]
    elif options.any("I replace"):
        items = [line.lstrip() for line in text.split("\n") if line.strip()]
    else:
        items = text.split()
    is_grouped = "max-lines" in options or options.value("max-args") not in (None, "1")
    has_many_calls = options.any("I replace max-args") and len(items) > MOST_XARGS_CALLS
    return [shell.unfollowed("each call of `xargs`")] if is_grouped or has_many_calls else items


def find(shell: Shell, command: Command) -> Status:
    """The files that `find` finds are unknown, but not what it runs on them."""
    arguments = command.argv[1:]
    shell.write(UNKNOWN)
    if "-delete" in arguments:
        shell.files.unknown_writer = "`find -delete`"
    while start := next((at + 1 for at, word in enumerate(arguments) if word in FIND_ACTIONS), 0):
        ends = (at for at in range(start, len(arguments)) if arguments[at] in (";", "+"))
        end = next(ends, len(arguments))
        inner = command.running([word.replace("{}", UNKNOWN) for word in arguments[start:end]])
        if arguments[start - 1].endswith("dir"):
            inner.cwd = command.path(UNKNOWN)
        _start_apart(shell, inner)
        arguments = arguments[end + 1 :]
    return None


PROGRAMS: dict[str, Program] = {
    **dict.fromkeys(WRAPPERS, wrapper),
    **dict.fromkeys(RUNNERS, runner),
    **dict.fromkeys(("command", "builtin", "noglob", "nocorrect"), command_),
    "exec": exec_,
    **dict.fromkeys(("su", "script", "nix-shell", "watch"), takes_command_line),
    "xargs": xargs,
    "find": find,
}
