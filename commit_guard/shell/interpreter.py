"""The state of one reading of a command line: its processes, streams, files and doubts."""

from __future__ import annotations

import os
from collections.abc import Callable

from commit_guard.shell.bash import parser
from commit_guard.shell.branches import Branches
from commit_guard.shell.budget import Budget
from commit_guard.shell.command import Command, Status
from commit_guard.shell.files import File, Files, resolved
from commit_guard.shell.scope import Scope
from commit_guard.shell.syntax import UNKNOWN, Node, Unreadable

Program = Callable[["Shell", Command], Status]
Parse = Callable[[str, Budget], Node]
Trees = dict[tuple[Parse, str], Node]

DEEPEST_CALLS = 120
# Where other shells differ from bash, in the words of its `shopt` where it has them.
DIALECTS = {
    "bash": (),
    "zsh": ("xpg_echo", "globstar", "lastpipe", "zsh"),
    "powershell": ("dotglob", "lastpipe", "powershell"),
    **dict.fromkeys(("sh", "dash", "ash", "ksh"), ("xpg_echo",)),
}


class Jump(Exception):
    """`exit`, `return`, `break` or `continue`."""

    def __init__(self, kind: str, status: Status = True) -> None:
        self.kind, self.status = kind, status


class Input:
    """What is still to be read from a stream."""

    def __init__(self, text: str) -> None:
        self.text = text
        # Whether `read` has taken lines from it, as a loop does.
        self.is_read_by_line = False

    def read(self) -> str:
        text, self.text = self.text, UNKNOWN if self.text == UNKNOWN else ""
        return text


def discard(text: str) -> None:
    """The output that goes to the terminal."""


class Shell:
    """One reading of a command line. `commands` collects each simple command that it reaches.

    `follow` says what a node of the tree does (bash/steps.py), and `run_program` what a program
    does (programs/). Neither runs anything.
    """

    def __init__(
        self,
        cwd: str,
        follow: Callable[[Shell, Node], Status],
        run_program: Program,
        branches: Branches,
        trees: Trees,
        budget: Budget,
    ) -> None:
        self.scope = Scope(cwd)
        self.follow = follow
        self.run_program = run_program
        self.branches = branches
        # Shared between readings, which tell branches apart by their nodes.
        self.trees = trees
        self.budget = budget
        self.files = Files(budget)
        self.commands: list[Command] = []
        # Why this reading may be wrong, each with the folder that it is about.
        self.doubts: list[tuple[str, str]] = []
        # How many commands had ended before the first doubt.
        self.trusted_commands = 0
        self._ended = 0
        self.stdin = Input("")
        self.write: Callable[[str], None] = discard
        self.last_status: Status = True
        # How deep we are in each kind of construct.
        self.depth = self.loops = self.processes = self.functions = 0
        # Counts the changes of state that neither the files nor the scope show.
        self.effects = 0
        # In a rough reading, no step ends the command.
        self.is_rough = False

    @property
    def backslash_paths(self) -> bool:
        """Whether a backslash in a path stands for a slash."""
        return "powershell" in self.scope.options

    @property
    def scripts(self) -> list[str]:
        """The command line, and each text that it has a shell run."""
        return [text for _, text in self.trees]

    def path(self, name: str) -> str:
        self.budget.spend(1 + (name.count("/") + self.scope.cwd.count("/")) / 4)
        return resolved(name, self.scope.cwd)

    def doubt(self, reason: str, folder: str | None = None) -> None:
        """Say that this reading may miss something, here or in `folder`.

        `reason` is a clause, such as "`cd Src` seems to fail".
        """
        if not self.processes:  # the reading is over, and the doubt is about all of it
            self.trusted_commands = 0
        elif not self.doubts:
            self.trusted_commands = self._ended
        self.doubts.append((reason, folder or self.scope.cwd))

    def unfollowed(self, what: str) -> str:
        """A value that the command's own text decides, in a way that we do not know."""
        self.doubt(f"{what} is not followed")
        return UNKNOWN

    def missing(self, name: str) -> None:
        self.doubt(f"`{name}` seems not to exist")

    def state(self) -> object:
        """A value that is equal at two moments if no later step could tell them apart."""
        scope = self.scope
        variables = hash(tuple((name, *(it or ())) for name, it in scope.variables.items()))
        sizes = len(self.files.folders), len(scope.positional), len(scope.exported)
        return self.files.edits, self.effects, scope.cwd, variables, sizes

    def tree(self, text: str, parse: Parse) -> Node:
        if (parse, text) not in self.trees:
            self.trees[parse, text] = parse(text.replace("\0", ""), self.budget)
        return self.trees[parse, text]

    def run_text(self, text: str) -> Status:
        parse: Parse = parser.parse
        if self.is_rough:
            from commit_guard.shell.bash.rough import parse
        elif "powershell" in self.scope.options:
            from commit_guard.shell.powershell.parser import parse
        return self.run(self.tree(text, parse))

    def run_script(self, text: str, scope: Scope, dialect: str = "bash") -> Status:
        """Follow the text as a new shell would."""
        if dialect not in DIALECTS:
            self.doubt(f"{dialect} is read as if it were bash")
        scope.options.update(DIALECTS.get(dialect, ()))
        return self.apart(lambda: self.run_text(text), scope)

    def run_in_new_shell(self, command: Command, text: str, arguments: list[str]) -> Status:
        return self.run_script(text, self.new_scope(command, UNKNOWN, arguments))

    def new_scope(self, command: Command, name: str, arguments: list[str]) -> Scope:
        """The scope of the script `name`, if `command` starts a shell for it."""
        scope = self.scope.for_program(command.cwd, command.environment)
        scope.assign("0", name)
        scope.assign("BASH_SOURCE", name)
        scope.positional = arguments
        return scope

    def run(self, node: Node) -> Status:
        self.budget.spend()
        return self._nested(lambda: self.follow(self, node))

    def apart(self, action: Callable[[], Status], scope: Scope | None = None) -> Status:
        """Do something in another process, whose variables and folder end with it."""
        saved = self.scope, self.stdin, self.write, self.loops
        self.budget.spend(len(self.scope.variables) / 200)
        self.scope, self.loops = scope or self.scope.copy(), 0
        self.processes += 1
        try:
            status = action()
        except Jump as jump:
            status = jump.status
        # Under `set -e` we go on after a failure, which is safe only if no outer shell goes on too.
        if self.processes > 1 and "errexit" in self.scope.options - saved[0].options:
            self.unfollowed("`set -e` in a subshell")
            status = None
        self.processes -= 1
        self.scope, self.stdin, self.write, self.loops = saved
        return status

    def capture(self, node: Node, stdin: Input | None = None) -> str:
        """The output of a substitution or, given `stdin`, of a part of a pipeline."""

        def write(text: str) -> None:
            self.budget.spend(0, characters=len(text))
            self.effects += 1
            output.append(text)

        def run() -> Status:
            self.write, self.stdin = write, stdin or self.stdin
            return self.run(node)

        output: list[str] = []
        effects, known = self.effects, len(self.branches.guarding_changes)
        self.last_status = self.apart(run)
        self.effects = effects
        # Whoever reads the output depends on each step that might not have added to it.
        if len(self.branches.guarding_changes) > known:
            self.branches.state_matters()
        return "".join(output)

    def read_inputs(self, command: Command, names: list[str]) -> str | None:
        """The files' text, or None if one is missing. `-`, or no name at all, is standard input."""
        texts: list[str | None] = []
        self.branches.state_matters()
        for name in names or ["-"]:
            if name in ("-", "/dev/stdin", "/dev/fd/0"):
                texts.append(self.stdin.read())
            else:
                command.reads.append(command.path(name))
                texts.append(self.files.text(command.reads[-1]))
                if texts[-1] is None and self.write is not discard:
                    self.missing(name)
        found = [text for text in texts if text is not None]
        return "".join(found) if found else None

    def writer(self, command: Command, path: str, *, appends: bool) -> Callable[[str], None]:
        """Open a file that the command writes to."""

        def write(text: str) -> None:
            self.files.append(path, text)
            if appends:
                command.appended.setdefault(path, []).append(text)

        if path in (os.devnull, "/dev/null", "/dev/tty"):
            return discard
        command.writes.append(path)
        if not appends:
            self.files.put(path, File())
        write("")
        return write

    def start(self, command: Command) -> Status:
        """Run a builtin or a program, but no function: as `command` and wrappers do."""
        self.commands.append(command)
        command.captured = self.write is not discard
        size = len(command.argv) + len(command.environment) / 50
        self.budget.spend(size / 2, characters=sum(map(len, command.argv)))
        if not command.argv:
            return True
        status = self._nested(lambda: self.run_program(self, command))
        if status is False and not command.answers and self.commands[-1] is command:
            self.doubt(f"`{' '.join(command.argv[:4])}` seems to fail", command.cwd)
        self._ended = len(self.commands)
        return status

    def _nested(self, action: Callable[[], Status]) -> Status:
        if self.depth > DEEPEST_CALLS:
            raise Unreadable("its functions, shells or wrappers call each other too deeply")
        self.depth += 1
        try:
            return action()
        finally:
            self.depth -= 1
