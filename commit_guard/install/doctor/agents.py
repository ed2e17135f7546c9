"""Examining one agent: its hook files, our plugin, and the settings that switch hooks off."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from commit_guard.agents.agent import PROJECT, USER, Agent
from commit_guard.install.agents.files import mentions_us, settings_path
from commit_guard.install.agents.settings import Entry
from commit_guard.install.doctor import ADVICE, BROKEN, NOTE, OK, Line
from commit_guard.install.doctor.configuration import (
    MANAGED,
    PLUGIN,
    SETTINGS,
    Configuration,
    Source,
    our_variables,
    switched_off,
)
from commit_guard.install.doctor.hook_files import HookFile, install_command, unseen
from commit_guard.install.doctor.proof import prove, shell_argv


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
    for name, source in _plugin_settings(agent, configuration).items():
        if source.get("enabledPlugins", name):
            scopes.add(PLUGIN)
            origin = MANAGED if source in configuration.managed else PLUGIN
            switches = list(switched_off(agent, configuration, origin))
            lines += switches or [_examine_plugin(agent, name)]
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


def _plugin_settings(agent: Agent, configuration: Configuration) -> dict[str, Source]:
    """Each name that our plugin is listed under, and the settings that turn it on or off."""
    deciding: dict[str, Source] = {}
    for source in configuration.all if agent.has_plugin else ():
        if isinstance(plugins := source.get("enabledPlugins"), dict):
            deciding |= {name: source for name in plugins if name.startswith("commit-guard@")}
    return deciding


def _examine_plugin(agent: Agent, name: str) -> Line:
    subject, reinstall = f"{agent.title}: the plugin", f"claude plugin install {name}"
    plugins = Path(agent.home(), "plugins")
    try:
        record = json.loads((plugins / "installed_plugins.json").read_bytes())
        root = record["plugins"][name][0]["installPath"]
        hooks: dict[str, Any] = {}
        for file in Path(root, "hooks").glob("*.json"):
            hooks |= json.loads(file.read_bytes())["hooks"]
        line = hooks[agent.event][0]["hooks"][0]["command"]
        entries = [
            Entry(event, group.get("matcher"), group["hooks"][0])
            for event, (group,) in hooks.items()
        ]
    except (OSError, ValueError, LookupError, TypeError):
        return Line(BROKEN, f"{subject} is enabled, but its files are missing", reinstall)
    data = plugins / "data" / re.sub(r"[^\w-]", "-", name)
    # Running it now would start a download.
    if not any(data.glob("lib-*")):
        if (log := data / "setup.log").exists():
            return Line(BROKEN, f"{subject} has not got its dependencies", f"see why in {log}")
        return Line(ADVICE, f"{subject} has not set itself up yet", f"start {agent.title} once")
    folders = {"CLAUDE_PLUGIN_ROOT": root, "CLAUDE_PLUGIN_DATA": str(data)}
    if fault := prove(agent, shell_argv(agent, line), folders):
        return Line(BROKEN, f"{subject} {fault}", f"remove {data}, and restart {agent.title}")
    what = f"{subject} refused a made-up leak"
    if missed := unseen(agent, entries, path=root, guards=False):
        update = f"claude plugin update {name}"
        return Line(ADVICE, f"{what}. It does not see {', '.join(missed)}", update)
    return Line(OK, what)
