"""Programs that are handed code: shells, `eval`, and the interpreters of other languages."""

from commit_guard.shell.bash.steps import run_body
from commit_guard.shell.command import Command, Status
from commit_guard.shell.interpreter import Program, Shell, discard
from commit_guard.shell.options import Options
from commit_guard.shell.programs.builtins import SET_LETTERS
from commit_guard.shell.programs.filters import typed_lines
from commit_guard.shell.syntax import UNKNOWN

# What these are given does not come out as it was.
CONCEALERS = """
    age ansible-vault bzip2 curl gpg gpg2 gzip htpasswd kubectl kubeseal openssl rage sops xz zstd
""".split()  # noqa: SIM905
# Each language's options. The one that takes a program's text is called `code`.
INTERPRETERS = {
    "python": "c|code= m= W= X=",
    "node": "e|p|eval|print|code= r|require= import= input-type= env-file=",
    "bun": "e|p|eval|print|code= env-file=",
    "deno": "",
    "ruby": "e|code= r= I= i?",
    "perl": "e|E|code= M? I= i? F?",
    "php": "r|code= d=",
}
CMD_BUILTINS = {"call": "", "cd": "cd", "copy": "cp", "del": "rm", "move": "mv", "type": "cat"}


def opaque(shell: Shell, command: Command) -> Status:
    """A program that might do anything."""
    command.is_opaque, command.input = True, shell.stdin.text
    shell.files.unknown_writer = f"`{command.name.replace(UNKNOWN, '...')}`"
    # It may pass on a message of several lines. One line is more likely a password for it to use.
    text = "" if shell.stdin.is_read_by_line or command.name in CONCEALERS else shell.stdin.text
    is_message = shell.write is not discard and "\n" in text.strip()
    shell.write(typed_lines(shell, text) if is_message else UNKNOWN)
    return None


def written_script(shell: Shell, command: Command, name: str) -> str | None:
    """The text of a script that this very command line supplies. Others are left to the gate."""
    if name in ("-", "/dev/stdin"):
        return shell.stdin.read()
    path = command.path(name)
    command.reads.append(path)
    shell.branches.state_matters()
    return shell.files.text(path) if shell.files.changed.get(path) else None


def unknown(shell: Shell, command: Command) -> Status:
    """A program that is in no table. It may be a script that this command line has written."""
    name = command.argv[0]
    is_script = "/" in name and not name.endswith((".ps1", ".bat", ".cmd"))
    if is_script and (text := written_script(shell, command, name)):
        first_line = text.partition("\n")[0]
        if not first_line.startswith("#!") or any(w.endswith("sh") for w in first_line.split()):
            return shell.run_script(text, shell.new_scope(command, name, command.argv[1:]))
        command.code = text
    return opaque(shell, command)


def sh(shell: Shell, command: Command) -> Status:
    # An option with `+` is turned off, which changes nothing that we follow.
    words = ["-v" if word in ("+e", "+x", "+u") else word for word in command.argv[1:]]
    options = Options("c n s a e f o|O|option= rcfile= init-file=", words, in_order=True)
    operands = options.operands[1:] if options.operands[:1] == ["-"] else options.operands
    text: str | None
    if "n" in options:
        return None
    if "c" in options and operands:
        text, operands = operands[0], operands[1:] or command.argv[:1]
    elif "s" in options or not operands:
        text, operands = shell.stdin.read(), [command.argv[0], *operands]
    elif (text := written_script(shell, command, operands[0])) is None:
        return opaque(shell, command)
    scope = shell.new_scope(command, operands[0], operands[1:])
    scope.options.update(options.values("option"))
    scope.options.update(name for letter, name in SET_LETTERS.items() if letter in options)
    return shell.run_script(text, scope, command.name)


def source(shell: Shell, command: Command) -> Status:
    text = written_script(shell, command, command.argv[1]) if command.argv[1:] else ""
    if text is None:
        return opaque(shell, command)
    return run_body(shell, lambda: shell.run_text(text), command.argv[2:] or shell.scope.positional)


def eval_(shell: Shell, command: Command) -> Status:
    return shell.run_text(" ".join(command.argv[1:]).removeprefix("-- "))


def trap(shell: Shell, command: Command) -> Status:
    """The command of a `trap` runs later, if at all, and nearly always only cleans up."""
    command.is_opaque = True
    return True


def powershell(shell: Shell, command: Command) -> Status:
    from commit_guard.shell.powershell.cmdlets import launch_options

    given, rest = launch_options(command.argv[1:])
    script: str | None = " ".join(rest)
    if "encodedcommand" in given:
        script = given["encodedcommand"]
    elif rest in ([], ["-"]):
        script = shell.stdin.read()
    # With neither option, Windows PowerShell expects a command, and pwsh a file.
    elif "file" in given or ("command" not in given and command.name == "pwsh"):
        script = written_script(shell, command, rest[0].replace("\\", "/"))
    if not script:
        return opaque(shell, command)
    cwd = command.path(given.get("workingdirectory", ".").replace("\\", "/"))
    return shell.run_script(script, shell.scope.for_program(cwd, command.environment), "powershell")


def cmd(shell: Shell, command: Command) -> Status:
    """`cmd /c`, whose plain commands read much as bash's do."""
    import re

    from commit_guard.shell.bash.rough import parse

    # Git Bash needs the slash doubled.
    switches = [argument.lower().lstrip("/") for argument in command.argv]
    start = next((at + 1 for at, switch in enumerate(switches) if switch in ("c", "k")), 0)
    if not start:
        return opaque(shell, command)
    words = command.argv[start:]
    line = " ".join(f'"{word}"' if " " in word and words[1:] else word for word in words)
    line = re.sub(r"%(\w+)%", lambda name: shell.scope.value(name[1]), line)
    builtin = rf"(?i)(?:^|(?<=[&|(])) *({'|'.join(CMD_BUILTINS)})\b(?: /\w\b)*"
    line = re.sub(builtin, lambda name: CMD_BUILTINS[name[1].lower()], line)
    shell.doubt("cmd is read only roughly")
    tree = shell.tree(line.replace("\\", "/"), parse)
    shell.apart(lambda: shell.run(tree), shell.new_scope(command, "cmd", []))
    return None


def interpreter(shell: Shell, command: Command) -> Status:
    language = command.name.rstrip("0123456789.").replace("nodejs", "node")
    arguments = ["-e" if argument == "-pe" else argument for argument in command.argv[1:]]
    options = Options(INTERPRETERS[language], arguments, in_order=True)
    operands = options.operands
    if "code" in options:
        command.code = "\n".join(options.values("code"))
    elif language == "deno" and operands[:1] == ["eval"]:
        command.code = operands[-1]
    elif "m" not in options:
        command.code = written_script(shell, command, operands[0] if operands else "-")
    if "i" in options or (language == "perl" and any(a[:3] in ("-pi", "-ni") for a in arguments)):
        command.writes += map(command.path, operands)
    return opaque(shell, command)


PROGRAMS: dict[str, Program] = {
    **dict.fromkeys(("sh", "bash", "zsh", "dash", "ksh", "ash", "fish"), sh),
    **dict.fromkeys(("pwsh", "powershell"), powershell),
    "cmd": cmd,
    **dict.fromkeys(("source", "."), source),
    "eval": eval_,
    "trap": trap,
    **dict.fromkeys((*INTERPRETERS, "nodejs"), interpreter),
}
