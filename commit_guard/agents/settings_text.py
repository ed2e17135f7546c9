"""Reading the text of an agent's settings."""

import json
import re
import tomllib
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any

STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\r\n]*|/\*.*?\*/', re.DOTALL)


def blank_comments(text: str) -> str:
    """JSON with spaces for its comments, so that an offset means the same with them and without."""
    return STRING_OR_COMMENT.sub(lambda match: match[1] or re.sub(r"[^\r\n]", " ", match[0]), text)


def parse_settings(path: str, text: str) -> dict[str, Any] | None:
    """Read TOML, YAML or JSON, by the file's name. None if the text does not parse."""
    text = text.removeprefix("\ufeff")
    try:
        if path.endswith(".toml"):
            value = tomllib.loads(text)
        elif path.endswith(".yaml"):
            value = _parse_yaml(text)
        else:
            value = json.loads(blank_comments(text))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _parse_yaml(text: str) -> Any:
    import yaml  # slow to import, and only Goose needs it

    try:
        return yaml.safe_load(text)
    except yaml.YAMLError:
        return None


def values_at(settings: object, key: str) -> list[object]:
    """The values of a dotted key, in which `*END` stands for any name that ends so."""
    values = [settings]
    for pattern in key.split("."):
        tables = [value for value in values if isinstance(value, dict)]
        members = [member for table in tables for member in table.items()]
        values = [value for name, value in members if fnmatchcase(str(name), pattern)]
    return [value for value in values if value is not None]


def switches_set(settings: object, switches: Mapping[str, bool | str]) -> set[str]:
    """The keys of the switches with which these settings turn hooks off."""
    return {
        key
        for key, off in switches.items()
        for value in values_at(settings, key)
        if value is off or (isinstance(value, list) and off in value)
    }
