"""Following each kind of node: lists, conditions, loops, pipelines and calls."""

from __future__ import annotations

import os
from collections.abc import Callable
from itertools import pairwise

from commit_guard.shell import syntax
from commit_guard.shell.bash import expansion
from commit_guard.shell.bash.parser import DECLARERS
from commit_guard.shell.branches import Choice
from commit_guard.shell.budget import STEPS_OF_A_LOOP, STEPS_OF_ALL_READINGS
from commit_guard.shell.command import Command, Status
from commit_guard.shell.files import is_device
from commit_guard.shell.interpreter import Input, Jump, Shell, discard
from commit_guard.shell.syntax import UNKNOWN, Assignment, Node, Redirect, Simple, Text, literal

# A second round shows what the first one changed.
ROUNDS_OF_AN_OPEN_LOOP = 2
ROUNDS_OF_A_SHORT_LOOP = 5
QUIET_REDIRECTIONS = {(">&", "1"), (">&", "2"), (">", "/dev/null")}

Stream = Input | Callable[[str], None]

STANDARD_STREAMS = {"/dev/stdin": "0", "/dev/stdout": "1", "/dev/stderr": "2"}


def follow(shell: Shell, node: Node) -> Status:
    try:
        status = STEPS[type(node)](shell, node)
    except expansion.NoMatch:
        status = False
    shell.last_status = status
    return status


class Guesses:
    """A `with` block in which steps are taken to succeed. It notes what depended on that."""

    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self.successes: list[Choice] = []
        self.were_made = False

    def succeeds(self, step: object, *, failure_matters: bool) -> bool:
        self.were_made = True
        if step in self.shell.branches.failing:
            return False
        choices = self.shell.branches.worth_failing if failure_matters else self.successes
        choices.append((step, self.shell.state()))
        return True

    def __enter__(self) -> Guesses:
        return self

    def __exit__(self, jump: object, *_: object) -> None:
        branches = self.shell.branches
        if jump:  # what follows the block would be reached only on a failure
            branches.worth_failing += self.successes
        elif self.successes:
            now = self.shell.state()
            branches.guarding_changes += [choice for choice in self.successes if choice[1] != now]


def _is_idle(shell: Shell, node: Node) -> bool:
    """Whether the node does nothing but print fixed text to the terminal, or stop everything."""
    if isinstance(node, syntax.Sequence):
        return all(_is_idle(shell, item) for item in node.items)
    if isinstance(node, syntax.Redirected):
        targets = {(redirect.operator, literal(redirect.target)) for redirect in node.redirects}
        return targets <= QUIET_REDIRECTIONS and _is_idle(shell, node.body)
    if not isinstance(node, syntax.Simple) or node.assignments or not node.words:
        return False
    name, *arguments = map(literal, node.words)
    is_fixed = all(isinstance(part, Text) for word in node.words for part in word)
    if not is_fixed or name in shell.scope.functions:
        return False
    if name in ("echo", "printf"):
        return shell.write is discard and "-v" not in arguments
    return name in ("true", "false", ":") or (name == "exit" and shell.processes == 1)


def _sequence(shell: Shell, node: syntax.Sequence) -> Status:
    status: Status = True
    for item in node.items:
        status = shell.run(item)
    return status


def _negation(shell: Shell, node: syntax.Negation) -> Status:
    status = shell.run(node.body)
    return None if status is None else not status


def _and_or(shell: Shell, node: syntax.AndOr) -> Status:
    rest = list(enumerate(zip(node.operators, node.items[1:], strict=True)))
    fallbacks = [at for at, (sign, item) in rest if sign == "||" and not _is_idle(shell, item)]
    with Guesses(shell) as guesses:
        step, status = node.items[0], shell.run(node.items[0])
        for at, (sign, item) in rest:
            if status is None:
                has_fallback = bool(fallbacks) and at <= fallbacks[-1]
                status = guesses.succeeds(step, failure_matters=has_fallback)
            if status == (sign == "&&"):
                step, status = item, shell.run(item)
    return None if guesses.were_made else status


def _if(shell: Shell, node: syntax.If) -> Status:
    with Guesses(shell) as guesses:
        chosen = node.otherwise
        for condition, body in node.branches:
            status = shell.run(condition)
            if status is None:
                is_last = condition is node.branches[-1][0]
                matters = not (is_last and _is_idle(shell, node.otherwise))
                status = guesses.succeeds(condition, failure_matters=matters)
            if status:
                chosen = body
                break
        status = shell.run(chosen)
    return None if guesses.were_made else status


def _for(shell: Shell, node: syntax.For) -> Status:
    values = expansion.arguments(shell, node.words)
    # The rounds of a long loop are alike, so following more of them gains little.
    is_short = len(values) <= ROUNDS_OF_A_SHORT_LOOP
    limit = shell.budget.spent + (STEPS_OF_ALL_READINGS if is_short else STEPS_OF_A_LOOP)
    with Guesses(shell) as guesses:
        for value in values:
            # What is unknown may be any number of values, or none.
            if value == UNKNOWN and not guesses.succeeds(node, failure_matters=False):
                continue
            is_cut_short = shell.budget.spent > limit
            if is_cut_short:
                value = shell.unfollowed("the rest of a long loop")
            shell.scope.assign(node.name, value)
            rounds = ROUNDS_OF_AN_OPEN_LOOP if UNKNOWN in value else 1
            if not all(_goes_on(shell, node.body) for _ in range(rounds)) or is_cut_short:
                break
    return None


def _while(shell: Shell, node: syntax.While) -> Status:
    limit, open_rounds = shell.budget.spent + STEPS_OF_A_LOOP, 0
    with Guesses(shell) as guesses:
        while open_rounds < ROUNDS_OF_AN_OPEN_LOOP and shell.budget.spent < limit:
            before = shell.state(), shell.stdin.text
            condition = shell.run(node.condition)
            if condition is None and not guesses.succeeds(node, failure_matters=False):
                return None
            if condition is False or not _goes_on(shell, node.body):
                return None
            has_changed = before != (shell.state(), shell.stdin.text)
            if condition is None or not has_changed:
                open_rounds += 1
        if not open_rounds or has_changed:
            # One more round, in doubt, stands for all the later ones.
            shell.stdin.text = shell.unfollowed("the rest of a loop")
            shell.run(node.condition)
            _goes_on(shell, node.body)
    return None


def _goes_on(shell: Shell, body: Node) -> bool:
    """Run a loop's body once, and say whether the loop goes on."""
    shell.loops += 1
    try:
        shell.run(body)
    except Jump as jump:
        if jump.kind not in ("break", "continue"):
            raise
        return jump.kind == "continue"
    finally:
        shell.loops -= 1
    return True


def _pipeline(shell: Shell, node: syntax.Pipeline) -> Status:
    stdin = stream = shell.stdin
    known = len(shell.commands)
    for item in node.items[:-1]:
        stream = Input(shell.capture(item, stream))
    shell.stdin = stream
    last = node.items[-1]
    try:
        status = shell.run(last if "lastpipe" in shell.scope.options else syntax.Subshell(last))
    finally:
        shell.stdin = stdin
    _link_pipes(node, shell.commands[known:])
    return None if status and "pipefail" in shell.scope.options else status


def _link_pipes(pipeline: syntax.Pipeline, commands: list[Command]) -> None:
    readers = {command.node: command for command in reversed(commands)}
    for item, following in pairwise(pipeline.items):
        redirects = item.redirects if isinstance(item, syntax.Redirected) else []
        is_piped = not any(redirect.descriptor == 1 for redirect in redirects)
        for command in commands:
            if is_piped and command.node is _bare(item):
                command.piped_to = readers.get(_bare(following))


def _bare(node: Node) -> Node:
    return node.body if isinstance(node, syntax.Redirected) else node


def _function(shell: Shell, node: syntax.Function) -> Status:
    shell.scope.functions[node.name] = node.body
    shell.effects += 1
    return True


def _call(shell: Shell, node: Node, redirects: list[Redirect]) -> Status:
    """Follow one command: its words, its redirections, its assignments, and then the call."""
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


STEPS: dict[type[Node], Callable[..., Status]] = {
    syntax.Simple: lambda shell, node: _call(shell, node, []),
    syntax.Redirected: lambda shell, node: _call(shell, node.body, node.redirects),
    syntax.Subshell: lambda shell, node: shell.apart(lambda: shell.run(node.body)),
    syntax.Sequence: _sequence,
    syntax.Pipeline: _pipeline,
    syntax.Negation: _negation,
    syntax.Function: _function,
    syntax.AndOr: _and_or,
    syntax.If: _if,
    syntax.For: _for,
    syntax.While: _while,
}
