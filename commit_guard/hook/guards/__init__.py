"""The opt-in guards for an agent's other tool calls. They look, and run nothing that they see."""

from __future__ import annotations

from commit_guard.core.verdict import ASK, Objection, ToolCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from commit_guard.shell.command import Command

BROKEN_POLICY = "The guards lack some of their settings until the user fixes this: {}"


def objections(call: ToolCall, commands: list[Command]) -> list[Objection]:
    """What the guards have against a call. None is stricter than the policy's level for it."""
    # Most calls need triage.py alone.
    from commit_guard.hook.guards import (
        dump_environment,
        edit_protected,
        git_commands,
        network,
        read_secrets,
        remove_tree,
    )
    from commit_guard.hook.guards.call import GuardedCall
    from commit_guard.hook.guards.nested import nested_commands

    checks = {
        "read_secrets": read_secrets.check,
        "dump_environment": dump_environment.check,
        "edit_protected": edit_protected.check,
        "remove_tree": remove_tree.check,
        "discard_work": git_commands.check_discards,
        "push": git_commands.check_pushes,
        "network": network.check,
    }
    guarded = GuardedCall(call, [it for each in commands for it in (each, *nested_commands(each))])
    found: dict[tuple[str, str], Objection] = {}
    for name, check in checks.items():
        level = guarded.policy.guards[name]
        for objection in () if level == "off" else check(guarded):
            if level == ASK:
                objection.decision = ASK
            found.setdefault((objection.rule, objection.place), objection)
    result = list(found.values())
    # A policy file can make a level stricter, protect paths and list hosts. Other calls go on.
    fault = guarded.policy_fault
    if fault and (found or edit_protected.changes_files(guarded) or network.destinations(guarded)):
        result.append(Objection(ASK, "broken-policy", "", BROKEN_POLICY.format(fault)))
    return result
