"""The settings and variables with which an agent skips hooks, without a word."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping

from commit_guard.agents.agent import Agent
from commit_guard.agents.settings_text import switches_set, values_at
from commit_guard.install.doctor import BROKEN, Line
from commit_guard.install.doctor.configuration import Configuration, Source, strongest

# Where a hook of ours can be. Not every switch reaches all three.
SETTINGS, PLUGIN, MANAGED = "settings", "plugin", "managed"
TRUE_WORDS = ("1", "true", "yes", "on")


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


def _is_true(value: object) -> bool:
    return str(value).strip().lower() in TRUE_WORDS
