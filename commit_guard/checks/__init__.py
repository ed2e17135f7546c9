"""The checks, and the runner that shows each of them a stream of Changes."""

from collections.abc import Iterable
from functools import partial

from commit_guard.core.change import Change
from commit_guard.core.finding import Outcome
from commit_guard.core.policy import Policy
from commit_guard.core.startup import while_waiting

# Each is a module of this package that names its subclass of Check as `CHECK`.
CHECKS = (
    "secrets",
    "attribution",
    "files",
    "messages",
)
# These are off, and are not even loaded, until the policy sets a key of this table.
OPTIONAL = {"files": "files", "messages": "message"}


def run_checks(changes: Iterable[Change], policy: Policy, *, whole_files: bool = False) -> Outcome:
    """`whole_files` says that the changes are files as they stand, and not what a commit adds."""
    from commit_guard.checks.runner import Runner

    modules = list(CHECKS)
    if not policy.value("levels") and not policy.machine:  # either may name any check's rules
        off = [name for name, table in OPTIONAL.items() if not any(policy.tables[table].values())]
        modules = [name for name in CHECKS if name not in off]
    return Runner(modules, policy, whole_files=whole_files).run(changes)


def load_while_git_works() -> None:
    """Load the checks in steps, whenever we would otherwise wait for git."""
    modules = ("secrets", "attribution.lines", "runner")
    while_waiting[:] = [partial(__import__, f"{__name__}.{name}") for name in modules]
    while_waiting.extend([_load_keyword_search, _compile_commonest_patterns])


def _load_keyword_search() -> None:
    from commit_guard.checks.secrets.prefilter import Prefilter

    Prefilter([b"key"])


def _compile_commonest_patterns() -> None:
    from commit_guard.checks.secrets.finders import assignments
    from commit_guard.checks.secrets.text import Text

    list(assignments.find(Text(b"key = 1", "a.py"), [0]))
