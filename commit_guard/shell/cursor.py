"""A place in a text, for the parsers to move along."""

from commit_guard.shell.budget import Budget
from commit_guard.shell.syntax import Unreadable

DEEPEST_NESTING = 100
DIGITS = "0123456789"
NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" + DIGITS


class BadSyntax(Unreadable):
    """A command that the shell itself would reject, as far as we can tell."""


class Cursor:
    def __init__(self, text: str, budget: Budget, depth: int = 0) -> None:
        budget.spend(len(text) / 100)
        self.text = text
        self.budget = budget
        self.depth = depth
        self.at = 0

    @property
    def char(self) -> str:
        """The next character, or "" at the end."""
        return self.text[self.at : self.at + 1]

    def sees(self, text: str | tuple[str, ...]) -> bool:
        return self.text.startswith(text, self.at)

    def take(self, text: str) -> bool:
        seen = self.text.startswith(text, self.at)
        if seen:
            self.at += len(text)
        return seen

    def take_one_of(self, texts: tuple[str, ...]) -> str:
        return next(text for text in texts if self.take(text)) if self.sees(texts) else ""

    def take_until(self, stops: str) -> str:
        text, start = self.text, self.at
        at, end = start, len(text)
        while at < end and text[at] not in stops:
            at += 1
        self.at = at
        self.budget.spend(0.4)
        return text[start:at]

    def take_while(self, characters: str) -> str:
        text, start = self.text, self.at
        at, end = start, len(text)
        while at < end and text[at] in characters:
            at += 1
        self.at = at
        return text[start:at]

    def error(self, what: str) -> BadSyntax:
        line = self.text.count("\n", 0, self.at) + 1
        return BadSyntax(f"{what} on line {line}")

    def unexpected(self, wanted: str) -> BadSyntax:
        return self.error(f"syntax error: {wanted} was expected")

    def unclosed(self, closer: str) -> BadSyntax:
        return self.error(f"a closing {closer} is missing")

    def descend(self) -> None:
        self.depth += 1
        self.budget.spend(0.5)
        if self.depth > DEEPEST_NESTING:
            raise Unreadable("it is nested too deeply")
