"""An agent's commit carries the trailer that `message.require_from_agents` names."""

from __future__ import annotations

from collections.abc import Iterator

from commit_guard.checks.check import Check
from commit_guard.checks.messages import is_written_by_git, subject_of
from commit_guard.core.change import Change
from commit_guard.core.finding import MESSAGE, Finding

RULE = "missing-trailer"


class RequiredTrailer(Check):
    name = "message"
    rules = (RULE,)

    def is_on(self) -> bool:
        return bool(self.policy.message["require_from_agents"])

    def check_commit(self, change: Change) -> Iterator[Finding]:
        if not change.by_agent or subject_of(change) is None or is_written_by_git(change):
            return
        from commit_guard.checks.attribution import disclosure

        key = disclosure.required_trailer(self.policy)
        values = disclosure.trailer_values(change.message or "", key)
        if key == disclosure.disclosure_trailer(self.policy):
            values = [value for value in values if disclosure.is_tool_name(value, self.policy)]
            wanted, line = f"{key}, with the tool's name", f"{key}: TOOL:MODEL"
        else:
            wanted, line = key, f"{key}: NAME <ADDRESS>"
        if values:
            return
        excerpt = f"The policy asks an agent's commit for the trailer {wanted}."
        remedy = f"Commit again, with a last paragraph that has a line of the form `{line}`."
        yield Finding(MESSAGE, RULE, part=change.message_name, excerpt=excerpt, remedy=remedy)


CHECK = RequiredTrailer
