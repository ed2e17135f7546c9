"""A team's own rules, from `[[secrets.rules]]`. Nothing that one matches is second-guessed."""

from __future__ import annotations

import math
from collections import Counter

from commit_guard.checks.secrets.archives import NOT_READ
from commit_guard.checks.secrets.reporting.allow_patterns import is_allowed_by_pattern
from commit_guard.checks.secrets.text import Secret, Text
from commit_guard.core.policy.kinds import BLOCK, WARN
from commit_guard.core.policy.patterns import all_matches, matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from regex import Match

    from commit_guard.core.policy import Policy


class TeamRule:
    def __init__(self, entry: dict[str, Any], policy: Policy) -> None:
        self._policy = policy
        self.id: str = entry["id"]
        self.keywords: tuple[str, ...] = tuple(entry.get("keywords", ()))
        self._entry = entry
        default = WARN if self.id == NOT_READ else BLOCK
        is_on = self.id not in policy.secrets["disable"]
        self._blocks = is_on and policy.level("secrets", self.id, default) == BLOCK

    def find(self, text: Text, places: list[int]) -> list[Secret]:
        """A keyword anywhere in the text has the pattern run on all of it."""
        secrets = self._secrets(text)
        for secret in secrets:
            secret.gives_way = not self._blocks or is_allowed_by_pattern(
                self._policy, text.given_path, text, secret
            )
        return secrets

    def _secrets(self, text: Text) -> list[Secret]:
        entry, label = self._entry, f"the pattern of rule '{self.id}'"
        paths = entry.get("path_pattern")
        if paths and not matches(paths, text.path, label, ignore_case=True):
            return []
        secrets = []
        for match in all_matches(entry["pattern"], text.data, label):
            start, end = match.span(self._group(match))
            value = text.data[start:end]
            if value and (not entry.get("entropy") or _entropy(value) > entry["entropy"]):
                secrets.append(Secret(self.id, start, end, value, advice=entry.get("remedy", "")))
        return secrets

    def _group(self, match: Match[bytes]) -> int:
        """The one that the rule names, or else the first that matched anything, or else all."""
        groups = range(1, match.re.groups + 1)
        return int(self._entry.get("group", next((each for each in groups if match[each]), 0)))


def _entropy(value: bytes) -> float:
    """Shannon's, in bits for each character."""
    shares = [count / len(value) for count in Counter(value).values()]
    return -sum(share * math.log2(share) for share in shares)
