"""The shape of a check."""

from collections.abc import Iterable

from commit_guard.core.change import Change, File, Hunk
from commit_guard.core.finding import Finding
from commit_guard.core.policy import Policy
from commit_guard.core.policy.kinds import BLOCK, WARN


class Check:
    """The runner shows a check each commit, then each of its files, each followed by its hunks.

    A check never holds the stream, so it cannot keep any of it from another. It knows nothing of
    git, shells or agents. `name` and each of `rules` can be given a level in the policy.
    """

    name: str
    rules: tuple[str, ...] = ()
    rules_that_warn: tuple[str, ...] = ()  # unless the policy says "block"

    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    def __init_subclass__(cls) -> None:
        # A misspelt method would otherwise make a check that finds nothing.
        unknown = [name for name in vars(cls) if name.startswith("check") and name not in _STEPS]
        if unknown or not any(getattr(cls, step) is not getattr(Check, step) for step in _STEPS):
            raise TypeError(f"{cls.__name__} must define one or more of {_STEPS}, and no other")

    def is_on(self) -> bool:
        return True

    def check_commit(self, change: Change) -> Iterable[Finding]:
        """The message and the identities. The change's contents come to the next two."""
        return ()

    def check_file(self, file: File) -> Iterable[Finding]:
        return ()

    def check_hunk(self, hunk: Hunk) -> Iterable[Finding]:
        return ()

    def finish(self) -> None:
        """After the last commit. A check may still mark its findings as allowed."""

    def has_rule(self, rule: str) -> bool:
        return rule in self.rules

    def warns_of(self, rule: str) -> bool:
        default = WARN if rule in self.rules_that_warn else BLOCK
        return self.policy.level(self.name, rule, default) == WARN


# A finding, and the check that made it.
Found = tuple[Check, Finding]
_STEPS = ("check_commit", "check_file", "check_hunk")
