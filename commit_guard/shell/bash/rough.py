"""A reading of any shell's text that knows bash's words, but no grammar.

It finds the commands in text that cannot be parsed, and those that a reading never reached.
Conditions, loops and functions mean nothing to it, so every command in the text is in its tree.
"""

from commit_guard.shell.bash.parser import Parser
from commit_guard.shell.bash.words import WORD_ENDS
from commit_guard.shell.budget import Budget
from commit_guard.shell.cursor import BadSyntax
from commit_guard.shell.syntax import Node, Sequence, Text, Word

# Words that come before a command, and are no part of it.
LEADING = ("if", "then", "elif", "else", "while", "until", "do", "and", "or", "not", "!")


def parse(text: str, budget: Budget) -> Node:
    return RoughParser(text.replace("\r\n", "\n"), budget).commands_until("")


class RoughParser(Parser):
    def commands_until(self, closer: str) -> Node:
        items: list[Node] = []
        depth = self.depth
        while True:
            self.blanks(newlines=True)
            if not self.char or (closer and self.take(closer)):
                return Sequence(items)
            if any(map(self._keyword, LEADING)):
                continue
            start = self.at
            try:
                items.append(self._pipeline())
            except BadSyntax:
                self.at, self.depth = start, depth
            if self.at == start:  # it is a separator, a bracket, or something that we do not know
                self.at += 1

    def word(self, ends: str = WORD_ENDS) -> Word:
        if ends == WORD_ENDS and any(map(self._sees_keyword, "{}")):
            return ()
        start, depth = self.at, self.depth
        try:
            return super().word(ends)
        except BadSyntax:  # a quote or a bracket is never closed
            self.at, self.depth = start, depth
            return (Text(self.take_until(ends), True),)

    def required_word(self) -> Word:
        self.blanks()
        return self.word()

    def _compound(self) -> Node | None:
        """An empty command where there is no simple one, so that a pipeline keeps its start."""
        self.blanks()
        is_missing = self.char in "\n;|)(" or self.sees(("& ", "&&")) or self._sees_keyword("{")
        return Sequence([]) if is_missing else None

    def _empty_parentheses(self) -> bool:
        return False
