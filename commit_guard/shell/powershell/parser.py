"""PowerShell's plain lines, read into the syntax tree that bash has.

Commands, strings, lists, variables, pipelines, `if`, `try` and `foreach` are followed. Anything
else causes doubt, but the commands in it are still found.
"""

import os
import re

from commit_guard.shell import syntax
from commit_guard.shell.budget import Budget
from commit_guard.shell.cursor import Cursor
from commit_guard.shell.powershell.cmdlets import PIPED, Argument, joined, translated, typed_text
from commit_guard.shell.syntax import UNKNOWN, Node, Part, Sequence, Text, Word, call_of, literal

# PowerShell takes curly quotes for straight ones.
SINGLE, DOUBLE = "'‘’‚‛", '"“”„'
BLANK = r"[ \t\f\xa0\ufeff]|`\n|<#.*?#>|#[^\n]*"
WORD_ENDS = " \t\f\xa0\n{}();,|&"
COMMAND_ENDS = "\n;|&)}"
VARIABLE = r"\$(?:\{([^}]*)\}|((?:\w+:(?=\w))?\w+|\?))"
KEYWORD = r"(?:if|elseif|else|try|catch|finally)(?![\w.-])"
OTHER_KEYWORD = r"(?:function|filter|foreach|for|while|do|switch|trap)(?![\w.-])"
ESCAPES = dict(zip("0abefnrtv", "\0\a\b\x1b\f\n\r\t\v", strict=True))
# A file or a location is held as its path, and blanks around a text do not matter to a check.
SAME_VALUE = ("fullname", "path", "providerpath", "trim", "trimend", "tostring")
PRINT = (Text("%s\\n", True),)


def parse(text: str, budget: Budget) -> Node:
    return Parser(text.replace("\r\n", "\n"), budget).statements("")


class Parser(Cursor):
    def __init__(self, text: str, budget: Budget, depth: int = 0) -> None:
        super().__init__(text, budget, depth)
        # The script blocks among the arguments of the command that is being read.
        self.blocks: list[Node] = []
        # The arguments that each variable with a table stands for, and those that hold a list.
        self.tables: dict[str, list[Argument]] = {}
        self.lists: set[str] = set()
        # No condition is worked out, so its operators cause no doubt.
        self.in_condition = False

    def statements(self, closer: str) -> Sequence:
        items: list[Node] = []
        while True:
            self._match(rf"(?:{BLANK}|[\n;]|&(?=[ \t]*(?:[\n;]|$)))*")
            if self.take(closer) if closer else not self.char:
                return Sequence(items)
            if not self.char:
                raise self.unclosed(closer)
            items.append(self._statement())

    def _match(self, pattern: str) -> re.Match[str] | None:
        self.budget.spend(0.05)
        found = re.compile(pattern, re.DOTALL | re.IGNORECASE).match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def _blanks(self, *, newlines: bool = False) -> None:
        self._match(rf"(?:{BLANK}|\n)*" if newlines else f"(?:{BLANK})*")

    def _unfollowed(self, what: str, words: list[Word]) -> Word:
        if self.in_condition:
            return (*joined(words), Text(UNKNOWN, True))
        return (syntax.Opaque(joined(words), f"PowerShell's {what}"),)

    def _statement(self) -> Node:
        self.descend()
        self._blanks(newlines=True)
        if loop := self._match(rf"foreach\s*\(\s*{VARIABLE}\s+in\b"):
            values = _values(self.statements(")"))
            self._match(r"\s*\{")
            node: Node = syntax.For(_variable(loop).name, values, self.statements("}"))
        elif self._match(KEYWORD):
            node = self._conditional([])
        elif keyword := self._match(OTHER_KEYWORD):
            node = self._conditional([self._unfollowed(f"`{keyword[0]}`", [])])
        elif target := self._match(rf"(?:\[[\w.\[\]]+\] *)?{VARIABLE} *(\+?)="):
            node = self._assignment(target)
        else:
            items, signs = [self._pipeline()], []
            while sign := self.take_one_of(("&&", "||")):
                signs.append(sign)
                items.append(self._pipeline())
            node = syntax.AndOr(items, signs) if signs else items[0]
        self.depth -= 1
        return node

    def _conditional(self, words: list[Word]) -> Node:
        """What follows a keyword: a condition, if any, and a block that may or may not run."""
        was_in_condition, self.in_condition = self.in_condition, True
        self._blanks(newlines=True)
        while self.char not in "{" + COMMAND_ENDS:
            words += self._argument()
            self._blanks(newlines=True)
        self.in_condition = was_in_condition
        return _optional(words, self.statements("}") if self.take("{") else Sequence([]))

    def _assignment(self, target: re.Match[str]) -> Node:
        name, appends = _variable(target).name, bool(target[3])
        if self._match(r"\s*@\{"):
            return self._table(name)
        starts_a_list = self.text.startswith(("@(", " @("), self.at)
        values = _values(self._statement())
        if starts_a_list or values[1:]:
            self.lists.add(name)
        assignment = syntax.Assignment(
            name, values if name in self.lists else joined(values), appends
        )
        is_exported = "env:" in target[0].lower()
        return syntax.Simple([assignment], call_of("export").words if is_exported else [])

    def _table(self, name: str) -> Node:
        """A table of named arguments, which a later command may be given as `@name`."""
        self.tables[name] = []
        while key := self._match(rf"(?:{BLANK}|[\n;])*['\"]?([\w-]+)['\"]? *="):
            first, *rest = _values(self._statement()) or [()]
            self.tables[name].append([(Text(f"-{key[1]}:", False), *first), *rest])
        values = [word for argument in self.tables[name] for word in argument]
        rest_of_it = self.statements("}")
        self._match(r" *\|")  # what it is piped to is read as a command of its own
        return Sequence([call_of(":", self._unfollowed("table", values)), rest_of_it])

    def _pipeline(self) -> Node:
        stages = [self._call()]
        while self._match(r"\s*\|(?!\|)"):
            stages.append(self._call())
        return syntax.Pipeline(stages) if stages[1:] else stages[0]

    def _call(self) -> Node:
        outer_blocks, self.blocks = self.blocks, []
        self._blanks(newlines=True)
        is_invoked = self._match(r"&(?!&)|\.(?=[ {])")
        is_expression = not is_invoked and self.sees((*"$(@[{!-", *SINGLE, *DOUBLE))
        arguments, redirects = [], []
        self._blanks()
        while self.char not in COMMAND_ENDS:
            if sign := self._match(r"([1-6*]?)(>>|>&[12]|>) *"):
                redirects += self._redirects(sign[1], sign[2])
            elif splat := self._match(r"@(\w+)"):
                name = f"${splat[1].lower()}"
                arguments += self.tables.get(name, [[(_variable(splat, every="@"),)]])
            else:
                arguments.append(self._argument())
            self._blanks()
        if not arguments:
            raise self.unexpected("a command")
        node = self._expression(arguments) if is_expression else _command(arguments)
        if redirects:
            node = syntax.Redirected(node, redirects)
        blocks, self.blocks = self.blocks, outer_blocks
        if blocks and typed_text(arguments[0]).lower() in ("%", "foreach", "foreach-object"):
            return syntax.For("$_", PIPED, Sequence(blocks))
        return Sequence([node, *blocks]) if blocks else node

    def _redirects(self, stream: str, sign: str) -> list[syntax.Redirect]:
        if "&" in sign:
            return []
        target = (Text("/dev/null", False),) if self._match(r"\$null\b") else joined(self._value())
        descriptor = 1 if stream in "1*" else 2
        return [syntax.Redirect(descriptor, sign, (syntax.WindowsPath(target),))]

    def _expression(self, arguments: list[Argument]) -> Node:
        words = [word for argument in arguments for word in argument]
        match words:
            case [(syntax.Substitution(body=body),)]:
                return body
        if arguments[1:]:
            # `+` joins its operands. Any other operator may put each on a line of its own.
            operands = [word for word in words if literal(word) != "+"]
            if len(operands) == len(words):
                operands = [(*word, Text("\n", True)) for word in words]
            words = [joined([*operands, self._unfollowed("operator", [])])]
        return call_of("printf", PRINT, *words)

    def _argument(self) -> Argument:
        words = self._value()
        while self._match(r" *,\s*"):
            words += self._value()
        return words

    def _value(self) -> Argument:
        if self._match(r"[$@]?\("):
            words = _values(self.statements(")"))
        elif self._match(r"@?\{"):
            start = self.at
            self.blocks.append(_optional([self._unfollowed("block", [])], self.statements("}")))
            return [(Text(self.text[start : self.at - 1], True),)]
        elif self._match(r"\[[\w.\[\]]+\](?=::|[ $@(])"):  # a type, or a cast
            words = []
        elif whole := self._match(rf"{VARIABLE}(?=[{WORD_ENDS}[]|\.[a-z]|$)"):
            words = [(_variable(whole, every="@"),)]
        else:
            words = [self._word()]
        while member := self._match(r"(?:\.|::)(\w+)(\(?)|\[[^]\n]*\]"):
            words = self._member(words, (member[1] or "index").lower(), is_call=bool(member[2]))
        return words

    def _member(self, owner: Argument, name: str, *, is_call: bool) -> Argument:
        values = _values(self.statements(")")) if is_call else []
        if name in SAME_VALUE:
            return owner
        arguments = [[word] for word in values]
        if "all" in name:  # `WriteAllText` and its like take a path, the content, and an encoding
            arguments = [values[:1], values[1:] if name.endswith("lines") else values[1:2]]
        if is_call and (node := translated(f".{name}", list(filter(None, arguments)))):
            return [(syntax.Substitution(node, True),)]
        return [joined([*owner, self._unfollowed(f"`{name}`", values)])]

    def _word(self) -> Word:
        start = self.at
        if here := self._match(rf"@([{SINGLE}{DOUBLE}]) *(?=\n)"):
            quotes = SINGLE if here[1] in SINGLE else DOUBLE
            if not (body := self._match(rf"(.*?)\n[{quotes}]@")):
                raise self.unclosed(f"{quotes[0]}@, at the start of a line,")
            if quotes == SINGLE:
                return (Text(body[1][1:], True),)
            return Parser(body[1][1:], self.budget, self.depth)._text("", quoted=True)
        parts = self._text(WORD_ENDS + SINGLE + DOUBLE, quoted=False)
        while self.sees((*SINGLE, *DOUBLE)):
            parts += self._string()
            if not self.sees(".") or self.text[start] not in SINGLE + DOUBLE:
                parts += self._text(WORD_ENDS + SINGLE + DOUBLE, quoted=False)
        if self.at == start:
            raise self.unexpected("an argument")
        return parts

    def _string(self) -> Word:
        quotes = SINGLE if self.take_one_of((self.char,)) in SINGLE else DOUBLE
        parts: Word = (Text("", True),)
        while True:
            if quotes == SINGLE:
                parts += (Text(self.take_until(quotes), True),)
            else:
                parts += self._text(quotes, quoted=True)
            if not self.take_one_of(tuple(quotes)):
                raise self.unclosed(quotes[0])
            if not (doubled := self.take_one_of(tuple(quotes))):
                return parts
            parts += (Text(doubled, True),)

    def _text(self, stops: str, *, quoted: bool) -> Word:
        """Text in which backticks escape, and variables stand for their values."""
        parts: list[Part] = []
        while True:
            if plain := self.take_until(stops + "`$"):
                parts.append(Text(plain.replace("~\\", "~/") if not quoted else plain, quoted))
            if not quoted and self.sees("`\n"):
                return tuple(parts)
            if escape := self._match("`(.?)"):
                parts.append(Text(ESCAPES.get(escape[1], escape[1]), True))
            elif self.take("$("):
                parts += joined(_values(self.statements(")")))
            elif variable := self._match(VARIABLE):
                parts.append(_variable(variable, every="*"))
            elif self.take("$"):
                parts.append(Text("$", True))
            else:
                return tuple(parts)


def _variable(found: re.Match[str], every: str = "") -> syntax.Parameter:
    """PowerShell's own variables get a `$` before their names, to keep them from bash's."""
    drive, _, name = "".join(found.groups("")[:2]).rpartition(":")
    if name.lower() == "home" and not drive:
        name = "USERPROFILE" if os.name == "nt" else "HOME"
    elif name.lower() == "pwd":
        name = "PWD"
    elif drive.lower() != "env":
        name = f"${name.lower()}"
    part = syntax.Parameter(name, True)
    part.index = (Text(every, False),)
    if name == "$null":
        part.operator = ":-"
    return part


def _values(node: Node) -> Argument:
    """The values of an expression, or else a substitution for what the command prints."""
    if type(node) is Sequence and all(isinstance(item, syntax.Simple) for item in node.items):
        return [word for item in node.items for word in _values(item)]
    if isinstance(node, syntax.Simple) and node.words[1:2] == [PRINT]:
        return node.words[2:]
    return [(syntax.Substitution(node, True),)]


def _optional(condition: list[Word], body: Node) -> Node:
    return syntax.If([(call_of("test", UNKNOWN, *condition), body)], Sequence([]))


def _command(arguments: list[Argument]) -> Node:
    name, *rest = arguments
    if node := translated(typed_text(name).lower(), rest):
        return node
    words: list[Word] = [(syntax.WindowsPath(word),) for word in name]
    for argument in rest:
        if argument[1:] and (literal(argument[0]) or "").startswith("-"):  # as in `--format=%h,%s`
            argument = [tuple(it for word in argument for it in (Text(",", True), *word))[1:]]
        words += [word for word in argument if literal(word) != "--%"]
    return syntax.Simple([], words)
