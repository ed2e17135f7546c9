"""Working out what installing or uninstalling would do to the file of one agent's hooks."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from commit_guard.agents.agent import PROJECT, Agent
from commit_guard.hook.extras import EXTRAS
from commit_guard.install.agents import cloud, templated
from commit_guard.install.agents.files import Edit, read_text, settings_path
from commit_guard.install.agents.hook_line import HookLine
from commit_guard.install.agents.settings import Entry, Settings


@dataclass(frozen=True)
class Options:
    """What to add to the hook, or take from it.

    `extras` are NAME or NAME=COMMAND. `cloud_source` is what a cloud session is to install.
    """

    guards: bool = False
    extras: tuple[str, ...] = ()
    cloud_source: str | None = None
    attribution: str | None = None  # KEEP or OFF, if the user has chosen


def installed_lines(agent: Agent, path: Path) -> list[HookLine]:
    """Our hook and our extra hooks in this file."""
    if path.suffix == ".json":
        return list(dict.fromkeys(hook.line for hook in Settings(agent, path).installed()))
    words = templated.installed_words(agent, path)
    return [HookLine(guards="--guards" in words)] if words else []


def plan_install(agent: Agent, scope: str, options: Options) -> Edit:
    """Add our hooks. Whatever an earlier install turned on stays on."""
    present = installed_lines(agent, settings_path(agent, scope))
    guard = HookLine(options.guards or any(line.guards for line in present))
    added = options.extras if agent.takes_extras else ()
    extras = _by_name([*(line.extra for line in present if line.extra), *added])
    if agent.runs_in_cloud and scope == PROJECT:
        old_source = extras.get(cloud.NAME, "").partition("=")[2] or None
        if source := cloud.choose_source(options.cloud_source, old_source):
            extras[cloud.NAME] = f"{cloud.NAME}={source}"
    return _plan(agent, scope, [guard, *(HookLine(extra=extra) for extra in extras.values())])


def plan_uninstall(agent: Agent, scope: str, options: Options) -> Edit:
    """Remove our hooks, or with options only what they name."""
    path = settings_path(agent, scope)
    present, kept = installed_lines(agent, path), []
    if options != Options():
        removed = _by_name(options.extras)
        kept = [line for line in present if _name(line.extra or "") not in removed]
    if options.guards:
        kept = list(dict.fromkeys(HookLine(extra=line.extra) for line in kept))
    if kept == present:
        return Edit(path, read_text(path), read_text(path))
    return _plan(agent, scope, kept)


def _plan(agent: Agent, scope: str, lines: list[HookLine]) -> Edit:
    """The edit that makes these our only hooks."""
    path = settings_path(agent, scope)
    if path.suffix != ".json":
        line = lines[0] if lines else None
        old_words = templated.installed_words(agent, path)
        old = [shlex.join(old_words)] if old_words else []
        new = [shlex.join(line.words(agent, scope))] if line else []
        text = templated.text_with(agent, scope, path, line)
        return Edit(path, read_text(path), text, _differences(old, new), is_first=not old)
    settings, left_alone = Settings(agent, path), agent.events_left_alone(str(path))
    old = settings.summary()
    entries = [entry for line in lines for entry in _entries_for(agent, scope, line)]
    settings.keep_only([entry for entry in entries if entry.event not in left_alone])
    changes = _differences(old, settings.summary())
    return Edit(path, settings.original, settings.text(), changes, is_first=not old)


def _entries_for(agent: Agent, scope: str, line: HookLine) -> list[Entry]:
    handler = agent.handler(line.text(agent, scope))
    if not line.extra:
        return [Entry(*moment, handler) for moment in agent.matchers(line.guards).items()]
    name = _name(line.extra)
    if name == cloud.NAME:
        return [Entry(cloud.EVENT, None, handler | cloud.HANDLER)]
    if name not in EXTRAS:
        return []
    handler |= {"statusMessage": f"commit-guard: {name}", **EXTRAS[name].handler}
    return [Entry(*moment, handler) for moment in EXTRAS[name].matchers.items()]


def _differences(old: list[str], new: list[str]) -> list[str]:
    removed = [f"- {line}" for line in old if line not in new]
    return removed + [f"+ {line}" for line in new if line not in old]


def _name(extra: str) -> str:
    return extra.partition("=")[0]


def _by_name(extras: Iterable[str]) -> dict[str, str]:
    return {_name(extra): extra for extra in extras}
