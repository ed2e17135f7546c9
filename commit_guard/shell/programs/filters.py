"""Programs that pass text through. We work out their plain uses.

Of any other use we know only that the lines typed in the command may come out again. Lines from
files are dropped, because filtering a file is the usual way to take the secrets out of it.
"""

from commit_guard.shell.command import Command, Status
from commit_guard.shell.escapes import to_bytes
from commit_guard.shell.files import File
from commit_guard.shell.interpreter import Program, Shell
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN

LONGEST_INPUT = 100_000
UNMODELLED = """
    awk column dos2unix envsubst expand fmt fold gawk iconv less more nl par paste pr sort tac tr
    unexpand uniq
""".split()  # noqa: SIM905
SEARCH = """
    e|regexp|script= f|file= A|B|C|after-context|before-context|context= m|max-count= h|no-filename
    F|fixed-strings i|ignore-case v|invert-match w|word-regexp x|line-regexp o|only-matching
    n|line-number s|no-messages q|silent|quiet c|count|l|files|files-with-matches|names-only
"""
GREP = f"""{SEARCH} L|files-without-match|names-only r|R|dereference-recursive|recursive include=
    exclude= exclude-dir= d|directories= E|P|extended-regexp|perl-regexp|extended color?"""
RIPGREP = f"""{SEARCH} g|iglob|glob= t|type= T|type-not= r|replace= d|max-depth= M|max-columns=
    j|threads= color= sort= u|unrestricted .|hidden no-ignore-vcs|no-ignore S|ignore-case"""
SED = "i|I|in-place? E|r|regexp-extended|extended e|expression|script= f|file= n|quiet|silent"
OPTIONS = {
    **dict.fromkeys(("grep", "egrep", "fgrep", "ggrep", "zgrep"), GREP),
    **dict.fromkeys(("rg", "ag", "ack"), RIPGREP),
    **dict.fromkeys(("sed", "gsed"), SED),
    "cut": "d|delimiter= f|fields= b|c|bytes|characters= s|only-delimited",
}


class Filter:
    """A call of one of the programs in OPTIONS. `scripts` are its patterns, or sed's commands."""

    def __init__(self, command: Command) -> None:
        self.program = command.name
        self.options = Options(OPTIONS[self.program], command.argv[1:])
        self.scripts, self.files = self.options.values("script"), self.options.operands
        if self.program.endswith("sed"):
            self.files = list(filter(None, self.files))  # macOS wants `-i ''`
        if self.program != "cut" and not self.options.any("script file"):
            self.scripts, self.files = self.files[:1], self.files[1:]

    def output(self, lines: list[str]) -> list[list[str]] | None:
        """What it prints for each line, or None if we cannot tell."""
        from commit_guard.shell.programs.lines import line_filter  # `regex` is slow to load

        if "file" in self.options or UNKNOWN in "".join(self.scripts):
            return None
        each_line = line_filter(self.program, self.options, self.scripts)
        try:
            return list(map(each_line, lines)) if each_line else None
        except TimeoutError:
            return None


def typed_lines(shell: Shell, text: str) -> str:
    """What may be left of `text` after a filter that we do not follow."""
    scripts = shell.scripts
    lines = text[:LONGEST_INPUT].split("\n") if sum(map(len, scripts)) < LONGEST_INPUT else []
    shell.budget.spend(len(lines) * len(scripts) / 20)
    kept = [line for line in lines if any(line in script for script in scripts)]
    return "\n".join([UNKNOWN, *kept, UNKNOWN]) if any(kept) else UNKNOWN


def unmodelled(shell: Shell, command: Command) -> Status:
    command.is_opaque = any("system(" in word for word in command.argv)  # awk's
    shell.write(typed_lines(shell, shell.stdin.read()))
    return None


def _input(shell: Shell, command: Command, names: list[str]) -> str:
    """The text of standard input or of one file. The guards decide whether it counts as read."""
    if len(names) > 1 or (names and shell.files.unknown_writer):
        return UNKNOWN
    return shell.read_inputs(command.running(command.argv), names) or ""


def _filtered(shell: Shell, call: Filter, text: str) -> str | None:
    shows_more = call.options.unknown or call.options.any("context recursive directories")
    if shows_more or not text.strip(UNKNOWN + "\n") or len(text) > LONGEST_INPUT:
        return None if text else ""
    shell.budget.spend(len(text) / 200)
    lines = text.removesuffix("\n").split("\n")
    if (output := call.output(lines)) is None:
        return None
    pieces = []
    for line, printed in zip(lines, output, strict=True):
        is_exact = UNKNOWN not in line and not call.options.any("line-number max-count")
        pieces += [f"{each}\n" for each in printed]
        pieces.append("" if is_exact else UNKNOWN)
    return "".join(pieces)


def filter_(shell: Shell, command: Command) -> Status:
    call = Filter(command)
    if "in-place" in call.options:
        return _edit_in_place(shell, command, call)
    if call.program.endswith("sed"):
        command.reads += map(command.path, call.files)
    text = UNKNOWN if "names-only" in call.options else _input(shell, command, call.files)
    result = _filtered(shell, call, text)
    if "quiet" in call.options:  # as in `grep -qx .env .gitignore || echo .env >> .gitignore`
        command.answers = True
        return None if result is None or UNKNOWN in result else bool(result)
    shell.write(typed_lines(shell, text) if result is None else result)
    return None


def _edit_in_place(shell: Shell, command: Command, call: Filter) -> Status:
    for name in call.files:
        command.writes.append(path := command.path(name))
        is_link = path != command.path(name, follow=False)
        text = "" if is_link else _input(shell, command, [name])
        if suffix := call.options.value("in-place"):
            shell.files.put(command.path(name + suffix), shell.files.file(path))
        if text and (result := _filtered(shell, call, text)) is not None:
            shell.files.put(path, File(added=to_bytes(result)))
        else:
            shell.files.unknown_writer = "`sed -i`"
    return None


def head_or_tail(shell: Shell, command: Command) -> Status:
    arguments = command.argv[1:]
    if "-n" not in arguments:
        arguments = [
            f"-n{it[1:]}" if it[1:].isdecimal() and it[0] == "-" else it for it in arguments
        ]
    options = Options("n|lines=", arguments)
    text, count = _input(shell, command, options.operands), options.value("lines") or "10"
    digits = count.lstrip("+-")
    if options.unknown or UNKNOWN in text or not digits.isdecimal() or len(digits) > 9:
        shell.write(typed_lines(shell, text))
        return None
    lines, number = text.splitlines(keepends=True), int(digits)
    from_end = max(len(lines) - number, 0)
    if command.name == "head":
        shell.write("".join(lines[: from_end if count[0] == "-" else number]))
    else:
        shell.write("".join(lines[max(number - 1, 0) if count[0] == "+" else from_end :]))
    return None


PROGRAMS: dict[str, Program] = {
    **dict.fromkeys(UNMODELLED, unmodelled),
    **dict.fromkeys(("head", "tail"), head_or_tail),
    **dict.fromkeys(("cut", "grep", "egrep", "fgrep", "sed", "gsed"), filter_),
}
