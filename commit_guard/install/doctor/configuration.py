"""An agent's settings as its client reads them, and those with which it silently skips hooks."""

import hashlib
import json
import os
import plistlib
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from commit_guard.agents.agent import Agent
from commit_guard.agents.dropped_settings import why_dropped
from commit_guard.agents.settings_text import parse_settings, switches_set, values_at
from commit_guard.core.errors import GuardError
from commit_guard.core.policy import folder_around
from commit_guard.gate import SKIP_VARIABLE
from commit_guard.gate.installed import is_skipped
from commit_guard.hook.tampering.settings import OUR_VARIABLES
from commit_guard.install.agents.files import read_text
from commit_guard.install.agents.settings import Installed, Settings
from commit_guard.install.doctor import ADVICE, BROKEN, Line

# Where a hook of ours can be. Not every switch reaches all three.
SETTINGS, PLUGIN, MANAGED = "settings", "plugin", "managed"
TRUE_WORDS = ("1", "true", "yes", "on")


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
        in_json = [source for source in own if source.name.endswith(".json")]
        dropped = {source.name for source in in_json if why_dropped(agent, source.values)}
        self.own = [source for source in own if source.name not in dropped]
        self.managed = _read_all(agent.managed_paths())
        self.managed += _read_registry(agent.managed_registry_key)
        self.all = self.own + self.managed


def strongest(sources: list[Source], *keys: str) -> Source | None:
    """The source whose value for this key counts."""
    return next((source for source in reversed(sources) if source.get(*keys) is not None), None)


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


def switched_off(agent: Agent, configuration: Configuration, origin: str) -> Iterator[Line]:
    managed = configuration.managed
    yield from _variables(agent, configuration)
    sources = managed if origin == MANAGED else configuration.all
    yield from _switches(agent, agent.switches, sources, managed)
    if origin != MANAGED:
        yield from _switches(agent, agent.managed_switches, managed, managed)
    if origin == SETTINGS and agent.plugin_only_switch:
        for off in (True, "hooks"):
            yield from _switches(agent, {agent.plugin_only_switch: off}, managed, managed)


def _switches(
    agent: Agent, switches: Mapping[str, bool | str], sources: list[Source], managed: list[Source]
) -> Iterator[Line]:
    for key, off in switches.items():
        # Lists add up. On a plain value, the strongest source decides.
        is_list = isinstance(off, str)
        deciding = [source for source in sources if values_at(source.values, key)]
        for source in deciding if is_list else deciding[-1:]:
            if not switches_set(source.values, {key: off}):
                continue
            state = f'lists "{off}"' if is_list else f"is {json.dumps(off)}"
            fix = f"remove {off if is_list else key} from {source.name}"
            if source in managed:
                fix = f"ask your administrator to add the hook to {source.name}"
            yield Line(BROKEN, f"{agent.title} skips the hook, because {key} {state}", fix)


def _variables(agent: Agent, configuration: Configuration) -> Iterator[Line]:
    for name in agent.off_variables:
        source = strongest(configuration.all, "env", name)
        what = f"{agent.title} skips the hook, because {name} is set"
        if _is_true(os.environ.get(name)):
            yield Line(BROKEN, what, f"unset {name}")
        elif source and _is_true(source.get("env", name)):
            yield Line(BROKEN, what, f"remove {name} from {source.name}")


def our_variables(agent: Agent, configuration: Configuration) -> Iterator[Line]:
    """Settings that give the agent's commands and hooks variables which change what we check."""
    for name in OUR_VARIABLES:
        source = strongest(configuration.all, "env", name)
        if not source or source.get("env", name) in ("", os.environ.get(name)):
            continue
        fix = f"remove {name} from {source.name}"
        if name != SKIP_VARIABLE:
            yield Line(ADVICE, f"{agent.title} moves your policy or approvals with {name}", fix)
        elif is_skipped({name: str(source.get("env", name))}):
            yield Line(BROKEN, f"{agent.title} skips the gate, because {name} is set", fix)


def _is_true(value: object) -> bool:
    return str(value).strip().lower() in TRUE_WORDS


def untrusted(settings: Settings, configuration: Configuration) -> Iterator[Line]:
    """Our hooks that Codex skips, since the user's own files record no trust in them."""
    agent = settings.agent
    home = os.path.normpath(agent.home())
    sources = [source for source in configuration.own if os.path.dirname(source.name) == home]
    subject = f"{agent.title} skips the hook in {settings.path}"
    for hook in settings.installed():
        keys = ("hooks", "state", f"{settings.path}:pre_tool_use:{hook.place[2]}:{hook.place[-1]}")
        source = strongest(sources, *keys)
        if source and source.get(*keys, "enabled") is False:
            yield Line(BROKEN, f"{subject}, which is disabled", "enable it under /hooks")
        elif not source or source.get(*keys, "trusted_hash") != hash_of(hook):
            yield Line(ADVICE, f"{subject} until you trust it", "trust it under /hooks")


def hash_of(hook: Installed) -> str:
    """The hash by which Codex trusts one exact definition of a hook."""
    handler = {"async": False} | hook.entry.handler
    identity = {"event_name": "pre_tool_use", "matcher": hook.entry.matcher, "hooks": [handler]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode(errors='replace')).hexdigest()}"
