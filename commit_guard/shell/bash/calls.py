"""Following one command: its words, its redirections, its assignments, and then the call."""

import os
from collections.abc import Callable

from commit_guard.shell.bash import expansion
from commit_guard.shell.bash.parser import DECLARERS
from commit_guard.shell.command import Command, Status
from commit_guard.shell.interpreter import Input, Jump, Shell, discard
from commit_guard.shell.paths import is_device
from commit_guard.shell.syntax import UNKNOWN, Assignment, Node, Redirect, Simple, literal

Stream = Input | Callable[[str], None]

STANDARD_STREAMS = {"/dev/stdin": "0", "/dev/stdout": "1", "/dev/stderr": "2"}


def call(shell: Shell, node: Node, redirects: list[Redirect]) -> Status:
    # Bash expands a command's words before it opens, and so empties, any file.
    command = Command(_words(shell, node), shell.scope.cwd, {})
    saved = shell.stdin, shell.write
    try:
        _redirect(shell, command, redirects)
        if isinstance(node, Simple):
            command.node = node
            return _assign_and_start(shell, node, command)
        shell.commands.append(command)
        return shell.run(node)
    finally:
        shell.stdin, shell.write = saved


def run_body(shell: Shell, body: Callable[[], Status], arguments: list[str]) -> Status:
    """Run a function or a sourced script, which has its own arguments and can `return`."""
    scope, positional = shell.scope, shell.scope.positional
    scope.positional = arguments
    shell.functions += 1
    try:
        return body()
    except Jump as jump:
        if jump.kind != "return":
            raise
        return jump.status
    finally:
        shell.functions -= 1
        scope.positional = positional


def _words(shell: Shell, node: Node) -> list[str]:
    if not isinstance(node, Simple):
        return []
    if not node.words:
        shell.last_status = True  # unless a substitution in an assignment fails
    elif literal(node.words[0]) == "[[":  # nothing in it is split
        return [expansion.text(shell, word) for word in node.words]
    return expansion.arguments(shell, node.words)


def _assign_and_start(shell: Shell, node: Simple, command: Command) -> Status:
    scope, names = shell.scope, [assignment.name for assignment in node.assignments]
    name, *arguments = command.argv or [""]
    if name in DECLARERS:
        command.argv += names
    elif name in (*scope.functions, "eval", "source", ".") and names:
        scope.exported.update(dict.fromkeys(names, True))
        shell.unfollowed(f"an assignment before `{name}`")
    elif name and names:  # they count only for this program
        shell.scope = scope.copy()
        shell.scope.exported.update(dict.fromkeys(names, True))
    try:
        for assignment in node.assignments:
            shell.scope.assign(assignment.name, _assigned(shell, assignment))
        command.environment = shell.scope.environment()
    finally:
        shell.scope = scope
    if body := scope.functions.get(name):
        shell.branches.state_matters()
        command.argv = []  # all that is left of it are its redirections
        shell.commands.append(command)
        return run_body(shell, lambda: shell.run(body), arguments)
    status = shell.start(command)
    return status if command.argv else shell.last_status


def _assigned(shell: Shell, assignment: Assignment) -> list[str]:
    """All that the variable holds afterwards."""
    value, old = assignment.value, shell.scope.values(assignment.name) or []
    shell.budget.spend(len(old) / 100)
    kept = old if assignment.appends else []
    if isinstance(value, list):
        return kept + expansion.arguments(shell, value)
    return ["".join(kept[:1]) + expansion.text(shell, value), *old[1:]]


def _redirect(shell: Shell, command: Command, redirects: list[Redirect]) -> None:
    """Only standard input and output are followed, for one command each."""
    numbers = [redirect.descriptor for redirect in redirects]
    copies_output = "zsh" in shell.scope.options and max(numbers.count(0), numbers.count(1)) > 1
    if command.argv == ["exec"] or copies_output or max(numbers, default=0) > 2:
        shell.unfollowed("a redirection")
    for redirect in redirects:
        stream = _open(shell, redirect, command)
        if redirect.descriptor == 0:
            shell.stdin = stream if isinstance(stream, Input) else Input(UNKNOWN)
        elif redirect.descriptor == 1:
            shell.write = discard if isinstance(stream, Input) else stream


def _open(shell: Shell, redirect: Redirect, command: Command) -> Stream:
    operator = redirect.operator
    if operator.startswith("<<"):
        text = expansion.text(shell, redirect.target)
        return Input(text + "\n" if operator == "<<<" else text)
    target = " ".join(expansion.arguments(shell, [redirect.target]))
    if target in STANDARD_STREAMS or (operator[-1] == "&" and not target.strip("-0123456789")):
        streams: dict[str, Stream] = {"0": shell.stdin, "1": shell.write}
        return streams.get(STANDARD_STREAMS.get(target, target), discard)
    path, reads = shell.path(target), operator.startswith("<")
    command.redirected.append(target)
    if target.startswith("!"):
        shell.unfollowed("`>!`")
    if _would_fail(shell, path, reads):
        shell.doubt(f"`{operator} {target}` seems to fail")
    if reads:
        command.reads.append(path)
        return Input(shell.files.text(path) or "")
    write = shell.writer(command, path, appends=operator.endswith(">>"))
    if redirect.descriptor != 1 or "&" in operator:
        write(UNKNOWN)  # we do not work out what programs complain of
    return write


def _would_fail(shell: Shell, path: str, reads: bool) -> bool:
    files = shell.files
    if UNKNOWN in path or is_device(path) or path == os.devnull or files.unknown_writer:
        return False
    if reads:
        return not files.exists(path)
    return files.is_folder(path) or not files.is_folder(os.path.dirname(path))
