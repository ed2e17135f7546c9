"""The Claude Code plugin, if it is installed."""

import json
import re
from pathlib import Path
from typing import Any

from commit_guard.agents.agent import Agent
from commit_guard.install.agents.settings import Entry
from commit_guard.install.doctor import ADVICE, BROKEN, OK, Line
from commit_guard.install.doctor.configuration import Configuration, Source
from commit_guard.install.doctor.entries import unseen
from commit_guard.install.doctor.proof import prove, shell_argv


def plugin_settings(agent: Agent, configuration: Configuration) -> dict[str, Source]:
    """Each name that our plugin is listed under, and the settings that turn it on or off."""
    deciding: dict[str, Source] = {}
    for source in configuration.all if agent.has_plugin else ():
        if isinstance(plugins := source.get("enabledPlugins"), dict):
            deciding |= {name: source for name in plugins if name.startswith("commit-guard@")}
    return deciding


def examine_plugin(agent: Agent, name: str) -> Line:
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
