"""Reading one policy file, with an error that names each mistake."""

from __future__ import annotations

from commit_guard import __version__
from commit_guard.core.errors import GuardError
from commit_guard.core.policy.keys import KEYS
from commit_guard.core.policy.kinds import Tables, unknown_key
from commit_guard.core.startup.plain_toml import parse_toml

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# These are about the file that has them, and are not merged.
FILE_KEYS = ("extends", "min_version")
TABLES = {key.partition(".")[0] for key in KEYS}


def parse_policy(content: bytes, label: str) -> tuple[list[str], dict[str, Any]]:
    """The paths that the file extends, and the value of each key that it sets."""
    try:
        document = parse_toml(content.decode("utf-8-sig"))
        # First, because a newer version's keys are unknown to this one.
        _require_version(document.pop("min_version", "0"))
        return _extended_paths(document.pop("extends", [])), _values(document)
    except UnicodeDecodeError:
        raise GuardError(f"{label} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, GuardError) as error:
        raise GuardError(f"{label}: {error}") from None


def _require_version(wanted: object) -> None:
    if not isinstance(wanted, str) or not all(part.isdecimal() for part in wanted.split(".")):
        raise GuardError(f"'min_version' must be a version in quotes, such as \"{__version__}\"")
    if _numbers(wanted) > _numbers(__version__):
        raise GuardError(f"it needs commit-guard {wanted} or later, and this is {__version__}.")


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def _extended_paths(value: object) -> list[str]:
    paths = value if isinstance(value, list) else [value]
    if not all(isinstance(path, str) and path.isprintable() and path for path in paths):
        raise GuardError("'extends' must be a path, or a list of paths")
    if any("://" in str(path) for path in paths):
        raise GuardError("'extends' takes a local path, because commit-guard downloads nothing")
    return [str(path) for path in paths]


def _values(document: dict[str, Any]) -> dict[str, Any]:
    values = {}
    for name, table in document.items():
        if name in KEYS:
            values[name] = table
        elif name not in TABLES:
            raise unknown_key(name, TABLES if isinstance(table, dict) else [*KEYS, *FILE_KEYS])
        elif isinstance(table, dict):
            values |= {f"{name}.{key}": value for key, value in table.items()}
        else:
            raise GuardError(f"'{name}' must be a table: write [{name}]")
    for key in values:
        if key.partition(".")[2] in FILE_KEYS:
            raise GuardError(f"'{key.partition('.')[2]}' must stand above the first [table]")
        if key not in KEYS:
            raise unknown_key(key, KEYS)
    return {key: _parsed(key, value) for key, value in values.items()}


def _parsed(key: str, value: Any) -> Any:
    parsed = KEYS[key].parse(key, value)
    if not isinstance(KEYS[key], Tables):
        return parsed
    from commit_guard.core.policy.entries import checked_entry

    return [checked_entry(key, entry) for entry in parsed]
