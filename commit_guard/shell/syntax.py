"""The syntax tree of a command line."""

from __future__ import annotations

from commit_guard.core.errors import GuardError

# Stands for text that cannot be known without running something. Unicode keeps it unassigned.
UNKNOWN = "\ufdd0"


class Unreadable(GuardError):
    """The command has a syntax error, or is past one of our limits."""


class Part:
    """A piece of a word. A quoted one is neither split nor matched against file names."""

    quoted = True


class Text(Part):
    def __init__(self, text: str, quoted: bool) -> None:
        self.text, self.quoted = text, quoted


class Parameter(Part):
    """`${name[index]<operator><operand>}`. The operator `length` is `${#name}`."""

    def __init__(self, name: str, quoted: bool) -> None:
        self.name, self.quoted = name, quoted
        self.operator = ""
        # Written without braces.
        self.is_bare = False
        self.index: Word = ()
        self.operand: Word = ()


class Substitution(Part):
    """`$(body)`"""

    def __init__(self, body: Node, quoted: bool) -> None:
        self.body, self.quoted = body, quoted


class ProcessFile(Part):
    """`<(body)`, or `>(body)`, which `is_written` to."""

    def __init__(self, body: Node, is_written: bool) -> None:
        self.body, self.is_written = body, is_written


class Opaque(Part):
    """A value that we do not work out, though `inside` runs. With `what`, that causes doubt."""

    def __init__(self, inside: Word = (), what: str = "an expansion") -> None:
        self.inside, self.what = inside, what


class WindowsPath(Part):
    """A path that one of PowerShell's commands is given. A backslash parts its names."""

    def __init__(self, inside: Word) -> None:
        self.inside = inside


Word = tuple[Part, ...]


def literal(word: Word) -> str | None:
    """The text of a word that has no quoting and no expansion, as reserved words do."""
    if len(word) == 1 and isinstance(word[0], Text) and not word[0].quoted:
        return word[0].text
    return None


class Assignment:
    def __init__(self, name: str, value: Word | list[Word], appends: bool = False) -> None:
        self.name, self.value, self.appends = name, value, appends


class Redirect:
    """For a here-document, `target` is its body."""

    def __init__(self, descriptor: int, operator: str, target: Word) -> None:
        self.descriptor, self.operator, self.target = descriptor, operator, target


class Node:
    pass


class Simple(Node):
    def __init__(self, assignments: list[Assignment], words: list[Word]) -> None:
        self.assignments, self.words = assignments, words


def call_of(*words: str | Word) -> Simple:
    """A simple command that a parser makes up."""
    return Simple([], [(Text(word, False),) if isinstance(word, str) else word for word in words])


class Sequence(Node):
    def __init__(self, items: list[Node]) -> None:
        self.items = items


class Pipeline(Sequence):
    pass


class AndOr(Sequence):
    """`operators[n]`, either `&&` or `||`, stands before `items[n + 1]`."""

    def __init__(self, items: list[Node], operators: list[str]) -> None:
        self.items, self.operators = items, operators


class Subshell(Node):
    def __init__(self, body: Node) -> None:
        self.body = body


class Negation(Node):
    def __init__(self, body: Node) -> None:
        self.body = body


class Redirected(Node):
    def __init__(self, body: Node, redirects: list[Redirect]) -> None:
        self.body, self.redirects = body, redirects


class If(Node):
    """`branches` holds each condition with its body."""

    def __init__(self, branches: list[tuple[Node, Node]], otherwise: Node) -> None:
        self.branches, self.otherwise = branches, otherwise


class While(Node):
    def __init__(self, condition: Node, body: Node) -> None:
        self.condition, self.body = condition, body


class For(Node):
    def __init__(self, name: str, words: list[Word], body: Node) -> None:
        self.name, self.words, self.body = name, words, body


class Function(Node):
    def __init__(self, name: str, body: Node) -> None:
        self.name, self.body = name, body
