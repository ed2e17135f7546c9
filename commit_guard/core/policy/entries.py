"""Checking one entry of `[[secrets.rules]]` or `[[allow.findings]]`."""

from typing import Any

from commit_guard.core.errors import GuardError
from commit_guard.core.policy.kinds import Strings, Text, unknown_key
from commit_guard.core.policy.patterns import checked_pattern, group_count

RULE_FIELDS = ("id", "pattern", "keywords", "remedy", "group", "entropy", "path_pattern")
ALLOW_PATTERNS = ("path_patterns", "value_patterns", "match_patterns", "line_patterns")
ALLOW_FIELDS = ("rules", *ALLOW_PATTERNS, "stopwords", "reason")
LISTS = ("keywords", "rules", *ALLOW_PATTERNS, "stopwords")
NUMBERS = {"group": (int,), "entropy": (int, float)}


def checked_entry(name: str, entry: dict[str, Any]) -> dict[str, Any]:
    """The entry, with its patterns checked."""
    is_rule = name == "secrets.rules"
    fields = RULE_FIELDS if is_rule else ALLOW_FIELDS
    for field, value in entry.items():
        key = f"{name}.{field}"
        if field not in fields:
            raise unknown_key(key, [f"{name}.{valid}" for valid in fields])
        if field in LISTS:
            Strings(exempt=True).parse(key, value)
        elif field not in NUMBERS:
            Text().parse(key, value)
        elif type(value) not in NUMBERS[field] or value < 0:
            raise GuardError(f"'{key}' must be a number, 0 or more")
    return _rule(entry) if is_rule else _allowance(name, entry)


def _rule(entry: dict[str, Any]) -> dict[str, Any]:
    if not (entry.get("id") and entry.get("pattern")):
        raise GuardError("each of 'secrets.rules' needs an 'id' and a 'pattern'")
    rule, label = dict(entry), f"rule '{entry['id']}'"
    rule["pattern"] = checked_pattern(rule["pattern"], f"the pattern of {label}", for_bytes=True)
    if "path_pattern" in rule:
        rule["path_pattern"] = checked_pattern(rule["path_pattern"], f"the path_pattern of {label}")
    if rule.get("group", 0) > group_count(rule["pattern"].encode()):
        raise GuardError(f"the pattern of {label} has no group {rule['group']}")
    return rule


def _allowance(name: str, entry: dict[str, Any]) -> dict[str, Any]:
    if not any(entry.get(field) for field in (*ALLOW_PATTERNS, "stopwords")):
        raise GuardError(f"each of '{name}' needs one of: {', '.join(ALLOW_PATTERNS)}, stopwords")
    return entry | {
        field: [checked_pattern(each, f"one of '{name}.{field}'") for each in entry[field]]
        for field in ALLOW_PATTERNS
        if field in entry
    }
