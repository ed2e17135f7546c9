"""The policy that `init` will write, and other scanners' settings in its terms."""

import json
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

import tomlkit

from commit_guard.core.errors import GuardError
from commit_guard.core.policy import ALLOW_FOLDER, OWN_FOLDER, POLICY_FILE, Folder, load_policy
from commit_guard.core.policy.entries import checked_entry

Table = dict[str, Any]
HEADING = "# The policy of commit-guard, begun by `commit-guard init`."
# `secrets = "block"` is stricter than the default: it also blocks a file that cannot be read.
TEMPLATE = """\
{heading}
# `commit-guard policy` shows every key, with its value and its source.

[levels] # for a check or for one rule. Without a line here, findings block
{off}secrets = "warn"
{off}attribution = "warn"

[allow]
# paths = ["tests/fixtures/"]  # as in .gitignore
# from_pull_requests = true    # a pull request may bring its own `commit-guard allow` entries

[files]
# forbid = [".env", "*.pem"]
# max_size = "5MB"
"""


@dataclass
class Translation:
    """`source` is the other scanner's file. `left` says what was not carried over exactly."""

    scanner: str
    source: str
    rules: list[Table] = field(default_factory=list)
    allowances: list[Table] = field(default_factory=list)
    left: list[str] = field(default_factory=list)

    @property
    def path(self) -> str:
        return f"{OWN_FOLDER}/from-{self.scanner}.toml"

    def is_empty(self) -> bool:
        return not (self.rules or self.allowances)

    def add_rule(self, rule: Table) -> bool:
        """Add the rule if the policy accepts it, and return whether it did."""
        try:
            checked_entry("secrets.rules", rule)
        except GuardError as error:
            self.left.append(str(error))
            return False
        self.rules.append(rule)
        return True

    def matching(self, key: str, patterns: Iterable[str]) -> list[Table]:
        """An allowance for the valid patterns, if any. Leaving one out only allows less."""
        valid = []
        for pattern in patterns:
            try:
                checked_entry("allow.findings", {key: [pattern]})
            except GuardError as error:
                self.left.append(f"the allowed pattern {pattern}: {error}")
            else:
                valid.append(pattern)
        return [{key: valid}] if valid else []

    def stamp(self) -> str:
        """A hash that changes only when the source comes to mean something else."""
        return sha256(json.dumps(self.document(), sort_keys=True).encode()).hexdigest()[:8]

    def document(self) -> Table:
        # Both files spell out the values that they look for or allow.
        own_files = {
            "reason": "The settings themselves",
            "path_patterns": [f"^{re.escape(path)}$" for path in (self.source, self.path)],
        }
        secrets = {"secrets": {"rules": self.rules}} if self.rules else {}
        return secrets | {"allow": {"findings": [*self.allowances, own_files]}}

    def text(self) -> str:
        return (
            f"# Carried over from {self.source} (stamp {self.stamp()}). If that file changes,\n"
            "# `commit-guard init` writes this one again. Once it is gone, edit this one freely.\n"
            f"\n{tomlkit.dumps(_with_literal_strings(self.document()))}"
        )


def all_of(*conditions: list[Table]) -> list[Table]:
    """The allowances that meet every condition. A condition is a list of alternatives."""
    allowances: list[Table] = [{}]
    for alternatives in conditions:
        allowances = [_both(first, second) for first in allowances for second in alternatives]
    return [allowance for allowance in allowances if allowance.get("rules") != []]


def _both(first: Table, second: Table) -> Table:
    result = first | second
    for key in first.keys() & second.keys():
        if key == "rules":
            result[key] = [rule for rule in first[key] if rule in second[key]]
        elif key != "stopwords":
            result[key] = [f"^(?={anywhere(first[key])})(?={anywhere(second[key])})"]
    if "stopwords" in first and "stopwords" in second:
        return _both(result, {"value_patterns": words_as_patterns(first["stopwords"])})
    return result


def anywhere(patterns: list[str]) -> str:
    """A pattern that matches from the start of a text if any of these is found in it."""
    return "(?s:.*?)(?:" + "|".join(f"(?:{pattern})" for pattern in patterns) + ")"


def words_as_patterns(words: list[str]) -> list[str]:
    return [f"(?i){re.escape(word)}" for word in words]


def _with_literal_strings(value: Any) -> Any:
    """TOML's literal strings keep a pattern readable, because its backslashes are not doubled."""
    if isinstance(value, dict):
        return {key: _with_literal_strings(item) for key, item in value.items()}
    if isinstance(value, list):
        items = tomlkit.item([_with_literal_strings(item) for item in value])
        if isinstance(value[0], str) and len(value) > 1:
            items.multiline(len(items.as_string()) > 80)
        return items
    if isinstance(value, str) and value.isprintable() and "'" not in value:
        return tomlkit.string(value, literal=True)
    return value


class Draft(Folder):
    """The files on disk, under those that are yet to be written."""

    def __init__(self, top: str) -> None:
        super().__init__(top)
        self.contents: dict[str, str] = {}
        self.allowed: list[str] = []

    def read(self, path: str) -> bytes | None:
        return self.contents[path].encode() if path in self.contents else super().read(path)

    def names(self, folder: str) -> list[str]:
        return super().names(folder) + (self.allowed if folder == ALLOW_FOLDER else [])

    def text(self, path: str) -> str:
        return (self.read(path) or b"").decode("utf-8-sig", "replace")


def add_translation(draft: Draft, translation: Translation) -> bool:
    """Make the policy extend an up-to-date file of the translation. Returns whether it changed."""
    before = dict(draft.contents)
    path = translation.path
    # An empty translation still replaces an earlier one, which may allow more.
    if translation.is_empty() and draft.read(path) is None:
        return False
    if not _is_current(draft.text(path), translation):
        draft.contents[path] = translation.text()
    if path not in load_policy(draft).extended_paths:
        draft.contents[POLICY_FILE] = _extending(draft.text(POLICY_FILE), path)
    return draft.contents != before


def _is_current(text: str, translation: Translation) -> bool:
    """The stamp keeps a person's edits of the file until the source changes."""
    if f"stamp {translation.stamp()}" in text:
        return True
    try:
        return tomllib.loads(text) == translation.document()
    except tomllib.TOMLDecodeError:
        return False


def _extending(policy: str, path: str) -> str:
    document = tomlkit.parse(policy)
    extended = document.get("extends", [])
    if isinstance(extended, str):
        extended = [str(extended)]
    extended.insert(0, path)
    document["extends"] = extended
    return with_line_ends_of(policy, tomlkit.dumps(document))


def with_line_ends_of(original: str, text: str) -> str:
    return re.sub(r"\r?\n", "\r\n", text) if "\r\n" in original else text
