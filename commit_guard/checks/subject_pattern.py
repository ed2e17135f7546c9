"""A commit's subject matches `message.pattern`, unless git wrote it."""

from __future__ import annotations

from collections.abc import Iterator

from commit_guard.checks.check import Check
from commit_guard.checks.messages import is_written_by_git, subject_of
from commit_guard.checks.secrets import mask_secrets
from commit_guard.core.change import Change
from commit_guard.core.finding import MESSAGE, Finding

RULE = "subject-pattern"
EXCERPT_LENGTH = 160


class SubjectPattern(Check):
    name = "message"
    rules = (RULE,)

    def is_on(self) -> bool:
        return bool(self.policy.message["pattern"])

    def check_commit(self, change: Change) -> Iterator[Finding]:
        from commit_guard.core.policy.patterns import matches

        subject, pattern = subject_of(change), self.policy.message["pattern"]
        if subject is None or is_written_by_git(change):
            return
        if not matches(pattern, subject, "'message.pattern'"):
            excerpt = mask_secrets(subject)[:EXCERPT_LENGTH]
            remedy = f"Commit again with a subject that matches {pattern}"
            yield Finding(MESSAGE, RULE, part=change.message_name, excerpt=excerpt, remedy=remedy)


CHECK = SubjectPattern
