"""Choosing a way through a command whose steps may succeed or fail.

A step that we cannot foresee is taken to succeed. Where its failure could lead somewhere else that
matters, the command is read again with that one step failing. So every step is reached in some
reading, and the number of readings grows only with the number of branches.
"""

from __future__ import annotations

from commit_guard.shell.syntax import Unreadable

# A step, and the state of the shell just after it.
Choice = tuple[object, object]

MOST_READINGS = 100
# Up to this many readings, a step is failed again for each other state that it is reached in.
MOST_COMBINATIONS = 16


class Ways:
    """The readings to make, each named by the steps that fail in it."""

    def __init__(self) -> None:
        self.waiting: list[frozenset[object]] = [frozenset()]
        self.tried: dict[object, set[object]] = {}

    def add_those_after(self, branches: Branches) -> None:
        for step, state in branches.worth_failing:
            states, failing = self.tried.setdefault(step, set()), branches.failing | {step}
            has_room = len(self.waiting) < MOST_COMBINATIONS
            if not states or (has_room and state not in states and failing not in self.waiting):
                states.add(state)
                self.waiting.append(failing)
        if len(self.waiting) > MOST_READINGS:
            raise Unreadable(f"it has more than {MOST_READINGS} branches")


class Branches:
    """The choices of one reading, in which the `failing` steps fail."""

    def __init__(self, failing: frozenset[object]) -> None:
        self.failing = failing
        self.worth_failing: list[Choice] = []
        # Steps whose failure would only skip a change of state.
        self.guarding_changes: list[Choice] = []

    def state_matters(self) -> None:
        """Note that a step depends on the state, and so on each change that may be skipped."""
        self.worth_failing += self.guarding_changes
        self.guarding_changes = []
