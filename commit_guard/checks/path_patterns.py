"""Matching paths against patterns that are written as in .gitignore."""

from __future__ import annotations

from functools import cached_property

from commit_guard.core.errors import GuardError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_SPECIAL = str.maketrans(dict.fromkeys("*?/!\\ ", "\n"))


class PathPatterns:
    def __init__(self, patterns: list[str]) -> None:
        self._patterns = patterns
        self._literals = [_longest_literal(pattern) for pattern in patterns]

    def match(self, path: str) -> bool:
        # Importing pathspec takes as long as a whole check, and most paths need not wait for it.
        return any(literal in path for literal in self._literals) and self._spec.match_file(path)

    @cached_property
    def _spec(self) -> GitIgnoreSpec:
        from pathspec import GitIgnoreSpec

        try:
            return GitIgnoreSpec.from_lines(self._patterns)
        except ValueError as error:
            raise GuardError(f"the policy has a path that cannot be read. {error}") from None


def _longest_literal(pattern: str) -> str:
    """Text that every path which the pattern matches must hold."""
    return max(pattern.partition("[")[0].translate(_SPECIAL).split("\n"), key=len)
