"""Examining one agent: its hook files, our plugin, and the settings that switch hooks off."""

from collections.abc import Iterator
from pathlib import Path

from commit_guard.agents.agent import PROJECT, USER, Agent
from commit_guard.install.agents.files import mentions_us, settings_path
from commit_guard.install.doctor import ADVICE, BROKEN, NOTE, Line
from commit_guard.install.doctor.configuration import Configuration
from commit_guard.install.doctor.hook_files import HookFile, install_command
from commit_guard.install.doctor.plugin import examine_plugin, plugin_settings
from commit_guard.install.doctor.switches import (
    MANAGED,
    PLUGIN,
    SETTINGS,
    our_variables,
    switched_off,
)


def examine_agent(agent: Agent) -> list[Line]:
    """The results for one agent. A setting that turns its hooks off replaces their proof."""
    configuration = Configuration(agent)
    lines: list[Line] = []
    scopes = set()
    for file in _hook_files(agent, configuration):
        found = file.examine(configuration)
        if found and mentions_us(file.path):
            scopes.add(file.scope)
            origin = MANAGED if file.scope == MANAGED else SETTINGS
            if switches := list(switched_off(agent, configuration, origin)):
                found = [line for line in found if line.status == BROKEN] + switches
        lines += found
    for name, source in plugin_settings(agent, configuration).items():
        if source.get("enabledPlugins", name):
            scopes.add(PLUGIN)
            origin = MANAGED if source in configuration.managed else PLUGIN
            switches = list(switched_off(agent, configuration, origin))
            lines += switches or [examine_plugin(agent, name)]
        elif not scopes:
            what = f"{agent.title}: the plugin is disabled in {source.name}"
            lines.append(Line(BROKEN, what, f"set enabledPlugins.{name} to true there"))
    if not lines and agent.is_found():
        lines.append(Line(ADVICE, f"{agent.title} is not guarded", install_command(agent, USER)))
    lines += our_variables(agent, configuration)
    if scopes and all(line.status != BROKEN for line in lines):
        holes = agent.blind_spots
        if scopes == {PROJECT}:
            holes += agent.project_blind_spots
        lines += [Line(NOTE, f"{agent.title} {hole}") for hole in holes]
    return list(dict.fromkeys(lines))


def _hook_files(agent: Agent, configuration: Configuration) -> Iterator[HookFile]:
    seen: set[Path] = set()
    for scope in agent.files:
        path = settings_path(agent, scope)
        if path.resolve() not in seen:  # in the home folder, the project's file is the user's
            seen.add(path.resolve())
            yield HookFile(agent, scope, path)
    for source in configuration.managed:
        if source.name.endswith(".json") and source.get("hooks"):
            yield HookFile(agent, MANAGED, Path(source.name))
