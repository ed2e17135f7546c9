"""Bash's grammar: text to a syntax tree."""

from commit_guard.shell import syntax
from commit_guard.shell.bash.words import WORD_ENDS, WordReader
from commit_guard.shell.budget import Budget
from commit_guard.shell.cursor import DIGITS, NAME_CHARACTERS
from commit_guard.shell.syntax import Node, Redirect, Sequence, Text, Word, call_of, literal

REDIRECTIONS = ("<<<", "<<-", "&>>", "<<", ">>", "<&", ">&", "<>", ">|", "&>", "<", ">")
# Their arguments are assignments, and so are not split into words.
DECLARERS = ("export", "local", "declare", "typeset", "readonly")
LIST_ENDS = ("then", "elif", "else", "fi", "do", "done", "esac", "}")
COMPOUNDS = ("{", "(", "if", "for", "while", "until", "case", "[[")


def parse(text: str, budget: Budget) -> Node:
    return Parser(text, budget).commands_until("")


class Parser(WordReader):
    def commands_until(self, closer: str) -> Node:
        body = self._list()
        if not (self.take(closer) if closer else self.at == len(self.text)):
            raise self.unexpected(closer or "a command")
        if not closer:
            self.read_here_documents()
        return body

    def _sees_keyword(self, keyword: str) -> bool:
        after = self.at + len(keyword)
        return self.sees(keyword) and self.text[after : after + 1] in WORD_ENDS

    def _keyword(self, keyword: str) -> bool:
        self.blanks()
        return self._sees_keyword(keyword) and self.take(keyword)

    def _expect(self, keyword: str) -> None:
        self.blanks(newlines=True)
        if not self._keyword(keyword):
            raise self.unexpected(f"`{keyword}`")

    def _list(self) -> Node:
        self.descend()
        items: list[Node] = []
        while True:
            self.blanks(newlines=True)
            ended = self.at == len(self.text) or self.sees((")", ";;"))
            if ended or (self.sees(LIST_ENDS) and any(map(self._sees_keyword, LIST_ENDS))):
                break
            item = self._and_or()
            in_background = self.take_one_of(("&!", "&|", "&"))  # the first two are zsh's
            if in_background:  # it runs apart, and its failure counts for nothing
                item = syntax.AndOr([syntax.Subshell(item), call_of("true")], ["||"])
            items.append(item)
            if not (in_background or self.sees("\n") or (not self.sees(";;") and self.take(";"))):
                break
        self.depth -= 1
        return items[0] if len(items) == 1 else Sequence(items)

    def _and_or(self) -> Node:
        items, operators = [self._pipeline()], []
        while operator := self.take_one_of(("&&", "||")):
            self.blanks(newlines=True)
            operators.append(operator)
            items.append(self._pipeline())
        return syntax.AndOr(items, operators) if operators else items[0]

    def _pipeline(self) -> Node:
        if self._keyword("!"):
            return syntax.Negation(self._pipeline())
        if self._keyword("time"):
            self._keyword("-p")
        items = [self._command()]
        while not self.sees("||") and (self.take("|&") or self.take("|")):
            self.blanks(newlines=True)
            items.append(self._command())
        return syntax.Pipeline(items) if len(items) > 1 else items[0]

    def _command(self) -> Node:
        redirects: list[Redirect] = []
        self.descend()
        node = self._compound() or self._simple(redirects)
        self.depth -= 1
        while redirect := self._redirect():
            redirects.append(redirect)
        return syntax.Redirected(node, redirects) if redirects else node

    def _compound(self) -> Node | None:
        self.blanks()
        if not self.sees((*COMPOUNDS, "function")):
            return None
        if sums := self.arithmetic():
            return call_of("test", (sums,))
        if self.take("("):
            return syntax.Subshell(self.commands_until(")"))
        if self._keyword("{"):
            return self._list_until("}")
        if self._keyword("if"):
            return self._if()
        if self._keyword("while"):
            return syntax.While(self._list(), self._loop_body())
        if self._keyword("until"):
            return syntax.While(syntax.Negation(self._list()), self._loop_body())
        if self._keyword("for"):
            return self._for()
        if self._keyword("case"):
            return self._case()
        if self._keyword("[["):
            return self._conditional()
        if self._keyword("function"):
            name = self.required_word()
            self._empty_parentheses()
            return self._function(name)
        return None

    def _list_until(self, keyword: str) -> Node:
        body = self._list()
        self._expect(keyword)
        return body

    def _if(self) -> Node:
        branches = [(self._list_until("then"), self._list())]
        while self._keyword("elif"):
            branches.append((self._list_until("then"), self._list()))
        otherwise = self._list() if self._keyword("else") else Sequence([])
        self._expect("fi")
        return syntax.If(branches, otherwise)

    def _loop_body(self) -> Node:
        self.blanks()
        self.take(";")
        self.blanks(newlines=True)
        if self._keyword("{"):
            return self._list_until("}")
        self._expect("do")
        return self._list_until("done")

    def _for(self) -> Node:
        self.blanks()
        if sums := self.arithmetic():
            return syntax.While(call_of("test", (sums,)), self._loop_body())
        name = literal(self.required_word()) or ""
        self.blanks(newlines=True)
        words: list[Word] = (
            self.words() if self._keyword("in") else [(syntax.Parameter("@", True),)]
        )
        return syntax.For(name, words, self._loop_body())

    def _case(self) -> Node:
        """A `case`, as the `if` that it amounts to."""
        word = self.required_word()
        branches: list[tuple[Node, Node]] = []
        self._expect("in")
        while True:
            self.blanks(newlines=True)
            if self._keyword("esac"):
                return syntax.If(branches, Sequence([]))
            self.take("(")
            patterns = self.words()
            while self.take("|"):
                patterns += self.words()
            if not (patterns and self.take(")")):
                raise self.unexpected("`)` or `esac`")
            tests: list[Node] = [call_of("[[", word, "==", pattern) for pattern in patterns]
            branches.append((syntax.AndOr(tests, ["||"] * len(tests[1:])), self._list()))
            self.take(";;")

    def _conditional(self) -> Node:
        """A `[[ ... ]]`, in which operators are only words."""
        node = call_of("[[")
        while not self._keyword("]]"):
            if not self.char:
                raise self.unexpected("`]]`")
            sign = self.take_one_of(("&&", "||", *WORD_ENDS))
            node.words.append((Text(sign, False),) if sign else self.word())
        return node

    def _empty_parentheses(self) -> bool:
        self.blanks()
        start = self.at
        if self.take("("):
            self.blanks()
            if self.take(")"):
                return True
        self.at = start
        return False

    def _function(self, name: Word) -> Node:
        self.blanks(newlines=True)
        if not self.sees(COMPOUNDS):
            raise self.unexpected("a function's body")
        return syntax.Function(literal(name) or syntax.UNKNOWN, self._command())

    def _simple(self, redirects: list[Redirect]) -> Node:
        node = syntax.Simple([], [])
        while True:
            assigns = not node.words or literal(node.words[0]) in DECLARERS
            if redirect := self._redirect():
                redirects.append(redirect)
            elif assigns and (assignment := self._assignment()):
                node.assignments.append(assignment)
            elif word := self.word():
                node.words.append(word)
            elif len(node.words) == 1 and self._empty_parentheses():
                return self._function(node.words[0])
            elif node.words or node.assignments or redirects:
                return node
            else:
                raise self.unexpected("a command")

    def _assignment(self) -> syntax.Assignment | None:
        start = self.at
        name = self.take_while(NAME_CHARACTERS)
        index = self.bracketed("[", "]") if name and self.sees("[") else None
        operator = self.take_one_of(("=", "+="))
        if not (operator and name.isidentifier()):
            self.at = start
            return None
        if index is not None or self.sees("(["):
            inside = self.bracketed("(", ")") if index is None else index + self.word()
            return syntax.Assignment(name, (syntax.Opaque(inside, "an array's element"),))
        if not self.take("("):
            return syntax.Assignment(name, self.word(), operator == "+=")
        elements = self.words(newlines=True)
        if not self.take(")"):
            raise self.unexpected("`)`")
        return syntax.Assignment(name, elements, operator == "+=")

    def _redirect(self) -> Redirect | None:
        self.blanks()
        start = self.at
        number = self.take_while(DIGITS)
        fits = len(number) < 10 and not self.sees(("<(", ">("))
        operator = self.take_one_of(REDIRECTIONS) if fits else ""
        if not operator or (number and operator[0] == "&"):
            self.at = start
            return None
        redirect = Redirect(int(number or ("0" if operator[0] == "<" else "1")), operator, ())
        if operator in ("<<", "<<-"):
            self.expect_here_document(redirect)
        else:
            redirect.target = self.required_word()
        return redirect
