"""Values for which a client drops a whole settings file, hooks included.

AGENT_settings.txt has a line for each such key, where `*` is any name or any item of a list. Then
come the kinds of value that the key takes, the texts in quotes that it takes, and with `+` the
members that it needs. A key that takes nothing is not allowed.
"""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from commit_guard.agents.agent import Agent

KIND_NAMES = {
    "boolean": "true or false",
    "number": "a number",
    "text": "a string",
    "list": "a list",
    "object": "an object",
}


def why_dropped(agent: Agent, settings: object) -> str | None:
    """The first setting that the client rejects. Its value may be a key, so it is never quoted."""
    return next(_faults(_table(agent.name), settings, "", ""), None)


@cache
def _table(name: str) -> dict[str, list[str]]:
    path = Path(__file__).with_name(f"{name}_settings.txt")
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return {key: words for key, *words in map(str.split, lines) if key != "#"}


def _faults(table: dict[str, list[str]], value: object, key: str, place: str) -> Iterator[str]:
    """The rejected values below `place`, which the table calls `key`. Both end in a dot."""
    members: dict[str, object] = {}
    if isinstance(value, dict):
        members = value
    elif isinstance(value, list):
        members = {str(index): item for index, item in enumerate(value)}
    for name, member in members.items():
        inner = key + name if key + name in table else f"{key}*"
        if inner in table and (fault := _fault(member, table[inner])):
            yield f"{place}{name} {fault}"
        elif inner in table or any(other.startswith(f"{key}{name}.") for other in table):
            below = inner if inner in table else key + name
            yield from _faults(table, member, f"{below}.", f"{place}{name}.")


def _fault(value: object, words: list[str]) -> str | None:
    if not words:
        return "is not a key that it knows"
    if _kind_of(value) not in words and json.dumps(value) not in words:
        wanted = [KIND_NAMES.get(word, word) for word in words if word in KIND_NAMES or '"' in word]
        above = " above 0" if _kind_of(value) == "zero" and "number" in words else ""
        return f"must be {' or '.join(wanted)}{above}"
    # A handler of another type needs other members.
    if not isinstance(value, dict) or value.get("type", "command") != "command":
        return None
    missing = [word[1:] for word in words if word.startswith("+") and word[1:] not in value]
    return f'lacks "{missing[0]}"' if missing else None


def _kind_of(value: object) -> str:
    kinds = {type(None): "null", bool: "boolean", str: "text", list: "list", dict: "object"}
    return kinds.get(type(value)) or ("zero" if value == 0 else "number")
