"""Working out what installing or uninstalling would do to the file of one agent's hooks."""

from __future__ import annotations

import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from commit_guard.agents.agent import PROJECT, Agent
from commit_guard.hook.extras import EXTRAS
from commit_guard.install.agents import cloud, templated
from commit_guard.install.agents.files import Edit, read_text, settings_path
from commit_guard.install.agents.hook_line import HookLine
from commit_guard.install.agents.settings import Entry, Installed, Settings


@dataclass(frozen=True)
class Options:
    """What to add to the hook, or take from it.

    `extras` are NAME or NAME=COMMAND. `cloud_source` is what a cloud session is to install.
    """

    guards: bool = False
    extras: tuple[str, ...] = ()
    cloud_source: str | None = None


def plan_install(agent: Agent, scope: str, options: Options) -> Edit:
    """Whatever an earlier install turned on stays on."""
    path = settings_path(agent, scope)
    guard = HookLine(options.guards or has_guards(agent, path))
    if not agent.has_json_hooks:
        return _fill_template(agent, scope, guard)
    settings = Settings(agent, path)
    present = [installed.line for installed in settings.installed()]
    added = options.extras if agent.takes_extras else ()
    extras = _by_name([*(line.extra for line in present if line.extra), *added])
    if agent.runs_in_cloud and scope == PROJECT:
        old_source = extras.get(cloud.NAME, "").partition("=")[2] or None
        if source := cloud.choose_source(options.cloud_source, old_source):
            extras[cloud.NAME] = f"{cloud.NAME}={source}"
    lines = [guard, *(HookLine(extra=extra) for extra in extras.values())]
    entries = [entry for line in lines for entry in entries_for(agent, scope, line)]
    changes = _keep_only(settings, entries)
    return Edit(path, settings.original, settings.text(), changes)


def has_guards(agent: Agent, path: Path) -> bool:
    """Whether our hook in this file runs the opt-in guards."""
    if not agent.has_json_hooks:
        return "--guards" in (templated.installed_words(agent, path) or ())
    return any(installed.line.guards for installed in Settings(agent, path).installed())


def plan_uninstall(agent: Agent, scope: str, options: Options) -> Edit:
    """With options, only what they name goes."""
    path, everything = settings_path(agent, scope), options == Options()
    if not agent.has_json_hooks:
        words = templated.installed_words(agent, path)
        if words is None or everything:
            return _fill_template(agent, scope, None)
        return _fill_template(agent, scope, HookLine("--guards" in words and not options.guards))
    settings = Settings(agent, path)
    if not (present := settings.installed()):
        return Edit(path, settings.original, settings.original)
    changes = _keep_only(settings, [] if everything else _left_by(options, agent, scope, present))
    spent = settings.is_spent() and not agent.shares_file and not path.is_symlink()
    return Edit(path, settings.original, "" if spent else settings.text(), changes)


def _left_by(removed: Options, agent: Agent, scope: str, present: list[Installed]) -> list[Entry]:
    kept: list[Entry] = []
    for line, entry, _ in present:
        if line.guards and removed.guards:
            kept += [new for new in entries_for(agent, scope, HookLine()) if new not in kept]
        elif not line.extra or _name(line.extra) not in _by_name(removed.extras):
            kept.append(entry)
    return kept


def entries_for(agent: Agent, scope: str, line: HookLine) -> list[Entry]:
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


def _keep_only(settings: Settings, entries: list[Entry]) -> list[str]:
    old = settings.summary()
    left_alone = settings.agent.events_left_alone(str(settings.path))
    settings.keep_only([entry for entry in entries if entry.event not in left_alone])
    return _differences(old, settings.summary())


def _fill_template(agent: Agent, scope: str, line: HookLine | None) -> Edit:
    path = settings_path(agent, scope)
    words = templated.installed_words(agent, path)
    old = [shlex.join(words)] if words else []
    new = [shlex.join(line.words(agent, scope))] if line else []
    text = templated.text_with(agent, scope, path, line)
    return Edit(path, read_text(path), text, _differences(old, new))


def _differences(old: list[str], new: list[str]) -> list[str]:
    removed = [f"- {line}" for line in old if line not in new]
    return removed + [f"+ {line}" for line in new if line not in old]


def _name(extra: str) -> str:
    return extra.partition("=")[0]


def _by_name(extras: Iterable[str]) -> dict[str, str]:
    return {_name(extra): extra for extra in extras}
