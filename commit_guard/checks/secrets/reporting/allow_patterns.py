"""The entries of `[[allow.findings]]`, which exempt secrets by their path, value or line."""

from __future__ import annotations

from commit_guard.checks.secrets.text import KEY, PASSWORD, SECRET, compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from commit_guard.checks.secrets.text import Secret, Text
    from commit_guard.core.policy import Policy

LINE_REACH = 4000
# The name and the sign before a value, as far as gitleaks' generic rule matches them too.
NAME_BEFORE = rb"""[\w.-]{1,50}[\s'"]{0,3}[:=>]{1,2}[\s'"`]{0,5}\Z"""


def is_allowed_by_pattern(policy: Policy, path: str, text: Text, secret: Secret) -> bool:
    entries = policy.allow["findings"]
    if not entries:
        return False
    written = text.data[secret.start : secret.end]
    line = text.before(secret.start, LINE_REACH) + written + text.after(secret.end, LINE_REACH)
    subjects = {
        "path_patterns": path,
        "value_patterns": secret.value.decode(errors="replace"),
        "match_patterns": (_name_of(text, secret) + written).decode(errors="replace"),
        "line_patterns": line.decode(errors="replace").removesuffix("\r"),
    }
    return any(_matches(entry, secret.rule, subjects) for entry in entries)


def _name_of(text: Text, secret: Secret) -> bytes:
    if secret.rule not in (PASSWORD, SECRET, KEY, "high-entropy-string"):
        return b""
    name = compiled(NAME_BEFORE).search(text.before(secret.start, 60))
    return name[0] if name else b""


def is_path_allowed(policy: Policy, rule: str, path: str) -> bool:
    """For a finding that is a whole file, and has no value or line to match."""
    subjects = {"path_patterns": path, "value_patterns": ""}
    return any(
        _matches(entry, rule, subjects)
        for entry in policy.allow["findings"]
        if not any(map(entry.get, ("value_patterns", "match_patterns", "line_patterns")))
    )


def _matches(entry: dict[str, Any], rule: str, subjects: dict[str, str]) -> bool:
    """Each list that the entry gives must have a member that fits."""
    from commit_guard.core.policy.patterns import matches

    if entry.get("rules") and rule not in entry["rules"]:
        return False
    if entry.get("path_patterns") and not subjects["path_patterns"]:
        return False  # a message is in no file, whatever the pattern
    value = subjects["value_patterns"].lower()
    if entry.get("stopwords") and not any(word.lower() in value for word in entry["stopwords"]):
        return False
    return all(
        any(matches(pattern, subject, "a pattern of 'allow.findings'") for pattern in entry[field])
        for field, subject in subjects.items()
        if entry.get(field)
    )
