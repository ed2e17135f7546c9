"""Programs whose output we can work out."""

import os
from collections.abc import Iterator
from itertools import takewhile

from commit_guard.shell.command import Command, Status
from commit_guard.shell.escapes import to_bytes, to_text, unescape
from commit_guard.shell.interpreter import Program, Shell
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN


def echo(shell: Shell, command: Command) -> Status:
    letters = "neE" if command.name == "echo" else "nrl-"  # `print` is zsh's own
    options = list(takewhile(lambda word: _is_option(word, letters), command.argv[1:]))
    flags = "".join(["e", *options] if "xpg_echo" in shell.scope.options else options)
    text = ("\n" if "l" in flags else " ").join(command.argv[1 + len(options) :])
    if flags.rfind("e") > flags.rfind("E") and "r" not in flags:
        text = unescape(text, "echo")
    shell.write(text if "n" in flags else text + "\n")
    return True


def _is_option(word: str, letters: str) -> bool:
    return word.startswith("-") and word != "-" and not word[1:].strip(letters)


def printf(shell: Shell, command: Command) -> Status:
    options = Options("v=", command.argv[1:], in_order=True)
    if not options.operands or options.unknown:
        return False
    template, *values = options.operands
    # An unknown template may use any of the values.
    pieces = [f"\n{value}\n{UNKNOWN}" for value in values] if UNKNOWN in template else []
    pieces += _formatted(shell, template, values[::-1])
    if name := options.value("v"):
        shell.scope.assign(name, "".join(pieces))
    else:
        shell.write("".join(pieces))
    return None if UNKNOWN in "".join(pieces) else True


def _formatted(shell: Shell, template: str, values: list[str]) -> Iterator[str]:
    """The pieces of printf's output. It takes values from the end of the list while any is left."""
    import re

    pieces = re.findall(r"%%|%[-+ #.*\d]*.?|[^%]+", template)
    while True:
        left = len(values)
        shell.budget.spend(len(pieces) / 10, characters=len(template))
        for piece in pieces:
            if piece == "%%" or piece[0] != "%":
                yield unescape(piece.replace("%%", "%"), "printf")
            else:
                yield _converted(values.pop() if values else "", piece[1:-1], piece[-1])
        if len(values) in (0, left):
            return


def _converted(value: str, width: str, letter: str) -> str:
    value = unescape(value, "%b") if letter == "b" else value
    if letter in ("s", "b") and not width:
        return value
    if letter == "q":  # spelled otherwise, but a shell reads it as the same word
        return "'" + value.replace("'", "'\\''") + "'"
    return value + UNKNOWN


def cat(shell: Shell, command: Command) -> Status:
    options = Options("u", command.argv[1:])
    text = shell.read_inputs(command, options.operands)
    shell.write((text or "") + (UNKNOWN if options.unknown else ""))
    return None if text is None or UNKNOWN in text or options.operands[1:] else True


def pwd(shell: Shell, command: Command) -> Status:
    shell.write((command.path(".") if "-P" in command.argv else command.cwd) + "\n")
    return True


def path_tool(shell: Shell, command: Command) -> Status:
    options = Options("f e m", command.argv[1:])
    name, *suffix = options.operands or [UNKNOWN]
    folder, last = os.path.split(name.rstrip("/"))
    results = {"dirname": folder or ".", "basename": last.removesuffix("".join(suffix))}
    if command.name == "realpath" or options.given:
        results[command.name] = "\n".join(map(command.path, options.operands))
    is_plain = last and UNKNOWN not in name and not options.unknown
    shell.write(results.get(command.name, UNKNOWN) + "\n" if is_plain else UNKNOWN)
    return True


def base64(shell: Shell, command: Command) -> Status:
    import binascii

    options = Options("d|D|decode w|b|wrap= i|input=", command.argv[1:])
    # It shows no file as it is, so it is not noted as reading one.
    names = options.operands + options.values("input")
    text = shell.read_inputs(command.running(command.argv), names)
    if text is None or UNKNOWN in text or options.unknown:
        shell.write(UNKNOWN)
    elif "decode" not in options:
        shell.write(binascii.b2a_base64(to_bytes(text)).decode())
    else:
        try:
            shell.write(to_text(binascii.a2b_base64(to_bytes(text))))
        except ValueError:
            shell.write(UNKNOWN)
    return None


PROGRAMS: dict[str, Program] = {
    "echo": echo,
    "printf": printf,
    "cat": cat,
    "pwd": pwd,
    **dict.fromkeys(("dirname", "basename", "realpath", "readlink"), path_tool),
    "base64": base64,
    "print": echo,
}
