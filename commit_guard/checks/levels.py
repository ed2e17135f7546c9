"""What `[levels]` may name, and which findings the machine's policy insists on.

Later files have many ways to loosen a check: paths, identities, patterns, disabled rules. So a
check that the machine's file asks for runs a second time, under that file alone.
"""

from collections.abc import Sequence

from commit_guard.checks.check import Check, Found
from commit_guard.core.errors import GuardError
from commit_guard.core.policy import Policy
from commit_guard.core.policy.kinds import BLOCK


def require_known_names(policy: Policy, checks: Sequence[Check]) -> None:
    for name in policy.value("levels"):
        is_check = any(name == check.name for check in checks)
        if not is_check and not any(check.has_rule(name) for check in checks):
            from commit_guard.checks.secrets.catalogue import catalogue
            from commit_guard.core.spelling import suggestion

            valid = [each for check in checks for each in (check.name, *check.rules)]
            hint = suggestion(name, [*valid, *catalogue(policy)], "The nearest is")
            raise GuardError(f"[levels] names no check or rule '{name}'.{hint}")


def checks_of_machine(machine: Policy, classes: Sequence[type[Check]]) -> list[Check]:
    named = [*machine.value("levels"), *_own_rules(machine)]
    checks = [check_class(machine) for check_class in classes]
    return [
        check
        for check in checks
        if machine.binds_defaults
        or _sets_table(machine, check.name)
        or check.name in named
        or any(map(check.has_rule, named))
    ]


def strictest_of_twins(found: list[Found], machine: Policy) -> list[Found]:
    """One finding for each place, whether one policy or both had it reported."""
    kept: dict[object, Found] = {}
    for check, finding in found:
        if check.policy is not machine or _is_required(check, finding.rule):
            key = (finding.commit, finding.rule, finding.place, finding.fingerprint)
            kept[key] = max(kept.get(key, (check, finding)), (check, finding), key=_strictness)
    return list(kept.values())


def _strictness(found: Found) -> tuple[bool, bool]:
    check, finding = found
    return not finding.allowed_by, not check.warns_of(finding.rule)


def _is_required(check: Check, rule: str) -> bool:
    """Whether the machine's file, which is this check's policy, says that the rule blocks."""
    machine = check.policy
    if machine.binds_defaults:
        return True
    if level := machine.level(check.name, rule, default=""):
        return level == BLOCK
    if check.name == "secrets":  # adding one rule says nothing of the others
        return rule in _own_rules(machine)
    return _sets_table(machine, check.name)


def _own_rules(machine: Policy) -> list[str]:
    return [rule["id"] for rule in machine.secrets["rules"]]


def _sets_table(machine: Policy, table: str) -> bool:
    return any(key.startswith(f"{table}.") for key in machine.sources)
