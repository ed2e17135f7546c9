"""An agent's settings as its client reads them: the user's and the project's, and the managed."""

import json
import plistlib
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from commit_guard.agents.agent import Agent
from commit_guard.agents.dropped_settings import why_dropped
from commit_guard.agents.settings_text import parse_settings
from commit_guard.core.errors import GuardError
from commit_guard.core.policy import folder_around
from commit_guard.install.agents.files import read_text


class Source(NamedTuple):
    """One file of settings, or a key of Windows' registry."""

    name: str
    values: Any

    def get(self, *keys: str) -> Any:
        value = self.values
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value


class Configuration:
    """The settings that an agent's client accepts, from the weakest source to the strongest."""

    def __init__(self, agent: Agent) -> None:
        own = _read_all(agent.settings_paths(folder_around(".").top))
        self.own = [source for source in own if not _is_dropped(agent, source)]
        self.managed = _read_all(agent.managed_paths())
        self.managed += _read_registry(agent.managed_registry_key)
        self.all = self.own + self.managed


def strongest(sources: list[Source], *keys: str) -> Source | None:
    """The source whose value for this key counts."""
    return next((source for source in reversed(sources) if source.get(*keys) is not None), None)


def _is_dropped(agent: Agent, source: Source) -> bool:
    return source.name.endswith(".json") and bool(why_dropped(agent, source.values))


def _read_all(paths: Iterable[str]) -> list[Source]:
    sources = []
    for path in dict.fromkeys(paths):
        try:
            if path.endswith(".plist"):
                sources.append(Source(path, plistlib.loads(Path(path).read_bytes())))
            else:
                sources.append(Source(path, parse_settings(path, read_text(Path(path)))))
        except (GuardError, OSError, ValueError):
            continue  # the client cannot read it either
    return sources


def _read_registry(key: str) -> list[Source]:
    sources: list[Source] = []
    if sys.platform == "win32" and key:
        import winreg

        for hive in ("HKEY_CURRENT_USER", "HKEY_LOCAL_MACHINE"):
            try:
                with winreg.OpenKey(getattr(winreg, hive), key) as opened:
                    text, _ = winreg.QueryValueEx(opened, "Settings")
                sources.append(Source(f"{hive}\\{key}", json.loads(text)))
            except (OSError, ValueError, TypeError):
                continue
    return sources
