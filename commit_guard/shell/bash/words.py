"""Reading bash's words: quotes, expansions and here-documents. The grammar is in parser.py."""

from __future__ import annotations

from commit_guard.shell import syntax
from commit_guard.shell.budget import Budget
from commit_guard.shell.cursor import DIGITS, NAME_CHARACTERS, Cursor
from commit_guard.shell.escapes import unescape
from commit_guard.shell.syntax import Node, Opaque, Parameter, Part, Redirect, Text, Word

WORD_ENDS = " \t\n;&|()<>"
SPECIAL_PARAMETERS = tuple("@*#?-$!" + DIGITS)
# Longest first.
PARAMETER_OPERATORS = (":-", ":=", ":+", ":?", "##", "%%", *"-=+?#%/^,:@")


class WordReader(Cursor):
    def __init__(self, text: str, budget: Budget, depth: int = 0) -> None:
        super().__init__(text, budget, depth)
        self.in_substitution = False
        # Here-documents whose bodies start after this line, each with its delimiter, and whether
        # that was quoted.
        self.pending: list[tuple[Redirect, str, bool]] = []

    def commands_until(self, closer: str) -> Node:
        raise NotImplementedError

    def substitution(self) -> Node:
        """The commands after `$(`."""
        outer_pending, outer_inside = self.pending, self.in_substitution
        self.pending, self.in_substitution = [], True
        body = self.commands_until(")")
        outer_pending += self.pending
        self.pending, self.in_substitution = outer_pending, outer_inside
        return _with_implied_cat(body)

    def blanks(self, *, newlines: bool = False) -> None:
        while self.sees((" ", "\t", "#", "\n", "\\\n")):
            if self.sees("#"):
                self.take_until("\n")
            elif newlines and self.take("\n"):
                self.read_here_documents()
            elif not (self.take_while(" \t") or self.take("\\\n")):
                return

    def required_word(self) -> Word:
        self.blanks()
        if word := self.word():
            return word
        raise self.unexpected("a word")

    def words(self, *, newlines: bool = False) -> list[Word]:
        words: list[Word] = []
        while True:
            self.blanks(newlines=newlines)
            if not (word := self.word()):
                return words
            words.append(word)

    def word(self, ends: str = WORD_ENDS) -> Word:
        parts: list[Part] = []
        special = ends + "\\'\"$`"
        while True:
            if plain := self.take_until(special):
                parts.append(Text(plain, False))
            char = self.char
            if ends == WORD_ENDS and self.take_one_of(("<(", ">(")):
                parts.append(syntax.ProcessFile(self.substitution(), char == ">"))
            elif char == "(" and char in ends and plain.endswith(tuple("?*+@!")):
                parts.append(Opaque(self.bracketed("(", ")")))  # an extended glob
            elif not char or char in ends:
                return tuple(parts)
            elif self.take("\\\n"):
                continue
            elif self.take("\\"):
                parts.append(Text(self.char or "\\", True))
                self.at += len(self.char)
            elif self.take("'"):
                parts.append(Text(self._until_unescaped("'", escapes=False), True))
            elif self.take("$'"):
                parts.append(Text(unescape(self._until_unescaped("'")).partition("\0")[0], True))
            elif self.take_one_of(('"', '$"')):
                parts += self.quoted('"') or [Text("", True)]
            else:
                parts.append(self._expansion(quoted=False))

    def bracketed(self, opener: str, closer: str) -> Word:
        """What stands between the `opener` here and its `closer`, blanks and all."""
        parts: list[Part] = []
        depth = 0
        while True:
            if self.char == opener:
                depth += 1
            elif self.char == closer:
                depth -= 1
            if not self.char:
                raise self.unclosed(closer)
            parts.append(Text(self.char, False))
            self.at += 1
            if not depth:
                return tuple(parts[1:-1])
            parts += self.word(opener + closer)

    def quoted(self, closer: str) -> Word:
        """Double-quoted text up to `closer`. With none, a here-document's body."""
        parts: list[Part] = []
        special = f'\\$`"{closer}' if closer else "\\$`"
        while True:
            if plain := self.take_until(special):
                parts.append(Text(plain, True))
            if not self.char:
                if closer:
                    raise self.unclosed(closer)
                return tuple(parts)
            if closer and self.take(closer):
                return tuple(parts)
            if self.take('"'):
                parts += self.quoted('"')
            elif self.take("\\\n"):
                continue
            elif self.take("\\"):
                parts.append(Text(self.take_one_of(tuple(special)) or "\\", True))
            else:
                parts.append(self._expansion(quoted=True))

    def inner(self, text: str) -> WordReader:
        return type(self)(text, self.budget, self.depth)

    def arithmetic(self) -> Part | None:
        """The inside of `((...))`, unless that turns out to be one subshell inside another."""
        if not self.sees("(("):
            return None
        start = self.at
        self.at += 1
        inside = self.bracketed("(", ")")
        if self.take(")"):
            assigns = any(sign in self.text[start : self.at] for sign in ("=", "++", "--"))
            return Opaque(inside, "arithmetic that assigns" if assigns else "")
        self.at = start
        return None

    def expect_here_document(self, redirect: Redirect) -> None:
        self.blanks()
        start = self.at
        word = self.required_word()
        source = self.text[start : self.at].replace("\\\n", "")
        if all(isinstance(part, Text) for part in word):
            delimiter = "".join(part.text for part in word if isinstance(part, Text))
        else:
            delimiter = source.replace('"', "")
        self.pending.append((redirect, delimiter, any(quote in source for quote in "'\"\\")))

    def read_here_documents(self) -> None:
        pending, self.pending = self.pending, []
        for redirect, delimiter, quoted in pending:
            body = self._here_document(delimiter, quoted, redirect.operator == "<<-")
            redirect.target = (Text(body, True),) if quoted else self.inner(body).quoted("")

    def _here_document(self, delimiter: str, quoted: bool, strips_tabs: bool) -> str:
        lines: list[str] = []
        while self.char:
            start, self.at = self.at, self.text.find("\n", self.at) + 1 or len(self.text)
            line = self.text[start : self.at].lstrip("\t" if strips_tabs else "")
            last = "" if quoted or not lines else lines[-1][:-1]
            is_continued = (len(last) - len(last.rstrip("\\"))) % 2
            if line.startswith(delimiter) and not is_continued:
                rest = line[len(delimiter) :]
                if rest in ("", "\n"):
                    break
                # Bash lets `EOF)` end both the document and the substitution that holds it.
                if self.in_substitution and ")" in rest:
                    self.at -= len(rest)
                    break
            lines.append(line.removesuffix("\n") + "\n")
        return "".join(lines)

    def _until_unescaped(self, closer: str, *, escapes: bool = True) -> str:
        start = self.at
        while True:
            self.take_until(closer + "\\" if escapes else closer)
            if self.take(closer):
                return self.text[start : self.at - 1]
            if self.at + 2 > len(self.text):
                self.at = start
                raise self.unclosed(closer)
            self.at += 2

    def _expansion(self, *, quoted: bool) -> Part:
        self.descend()
        part = self._backquoted(quoted) if self.take("`") else self._dollar(quoted)
        self.depth -= 1
        return part

    def _dollar(self, quoted: bool) -> Part:
        self.at += 1
        if sums := self.arithmetic():
            return sums
        if self.take("("):
            return syntax.Substitution(self.substitution(), quoted)
        if self.take("{"):
            return self._braced_parameter(quoted)
        name = self.take_one_of(SPECIAL_PARAMETERS) or self.take_while(NAME_CHARACTERS)
        if not name:
            return Text("$", quoted)
        part = Parameter(name, quoted)
        part.is_bare = True
        return part

    def _backquoted(self, quoted: bool) -> Part:
        pieces = self._until_unescaped("`").split("\\\\")
        for char in '$`"' if quoted else "$`":
            pieces = [piece.replace("\\" + char, char).replace("\\\n", "") for piece in pieces]
        text = "\\".join(pieces)
        return syntax.Substitution(_with_implied_cat(self.inner(text).commands_until("")), quoted)

    def _braced_parameter(self, quoted: bool) -> Part:
        prefix = "" if self.sees(("#}", "!}")) else self.take_one_of(("#", "!"))
        name = "" if self.sees(("$(", "${")) else self.take_one_of(tuple("@*#?-$!"))
        part = Parameter(name or self.take_while(NAME_CHARACTERS), quoted)
        if self.sees("["):
            part.index = self.bracketed("[", "]")
        part.operator = operator = self.take_one_of(PARAMETER_OPERATORS)
        if quoted and operator.endswith(tuple("-=+?")):
            part.operand = self.quoted("}")
        else:
            part.operand = self.word("}")
            if not self.take("}"):
                raise self.unclosed("}")
        is_odd = prefix == "!" or (prefix and operator) or (part.operand and not operator)
        if is_odd or not part.name:
            return Opaque(part.index + part.operand)
        part.operator = "length" if prefix else operator
        return part


def _with_implied_cat(body: Node) -> Node:
    """The body of a substitution, in which `<file` alone stands for `cat <file`."""
    match body:
        case syntax.Redirected(body=syntax.Simple(words=[], assignments=[]), redirects=[only]):
            if only.operator == "<":
                return syntax.Redirected(syntax.call_of("cat"), [only])
    return body
