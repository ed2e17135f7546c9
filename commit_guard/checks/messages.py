"""The form of a commit message: `message.pattern`, and `message.require_from_agents`."""

import re
from collections.abc import Iterator

from commit_guard.checks.attribution import disclosure
from commit_guard.checks.check import Check
from commit_guard.checks.secrets import mask_secrets
from commit_guard.core.change import COMMIT_MESSAGE, Change
from commit_guard.core.finding import MESSAGE, Finding

SUBJECT_RULE, TRAILER_RULE = "subject-pattern", "missing-trailer"
EXCERPT_LENGTH = 160
GITS_OWN_SUBJECT = (
    r"(?:fixup|squash|amend)! "
    r'|(?:Revert|Reapply) "'
    r"|Merge (?:(?:remote-tracking )?branch(?:es)? '|tags? '|commits? '|pull request #\d)"
    r"|Squashed (?:commit of the following:|'.*' (?:content|changes) from )"
    r"|Notes (?:added|removed) by 'git |(?:WIP on|On|index on|untracked files on) \S+: "
    r"|# This is a combination of \d+ commits"
)


class MessageForm(Check):
    name = "message"
    rules = (SUBJECT_RULE, TRAILER_RULE)

    def is_on(self) -> bool:
        return any(self.policy.message.values())

    def check_commit(self, change: Change) -> Iterator[Finding]:
        """A tag's or a pull request's text is exempt, and so is a message that git wrote."""
        if change.message_name != COMMIT_MESSAGE or not change.is_message_known:
            return
        message = (change.message or "").strip()
        subject = message.partition("\n")[0].rstrip()
        if not subject or change.is_merge or re.match(GITS_OWN_SUBJECT, subject):
            return
        if pattern := self.policy.message["pattern"]:
            yield from _check_subject(subject, pattern)
        if change.by_agent and (key := disclosure.required_trailer(self.policy)):
            yield from self._check_trailer(message, key)

    def _check_trailer(self, message: str, key: str) -> Iterator[Finding]:
        values = disclosure.trailer_values(message, key)
        wanted, form = key, f"{key}: NAME <ADDRESS>"
        if key == disclosure.disclosure_trailer(self.policy):
            values = [value for value in values if disclosure.is_tool_name(value, self.policy)]
            wanted, form = f"{key}, with the tool's name", f"{key}: TOOL:MODEL"
        if not values:
            excerpt = f"The policy asks an agent's commit for the trailer {wanted}."
            remedy = f"Commit again, with a last paragraph that has a line of the form `{form}`."
            yield Finding(
                MESSAGE, TRAILER_RULE, part=COMMIT_MESSAGE, excerpt=excerpt, remedy=remedy
            )


CHECK = MessageForm


def _check_subject(subject: str, pattern: str) -> Iterator[Finding]:
    from commit_guard.core.policy.patterns import matches

    if not matches(pattern, subject, "'message.pattern'"):
        excerpt = mask_secrets(subject)[:EXCERPT_LENGTH]
        remedy = f"Commit again with a subject that matches {pattern}"
        yield Finding(MESSAGE, SUBJECT_RULE, part=COMMIT_MESSAGE, excerpt=excerpt, remedy=remedy)
