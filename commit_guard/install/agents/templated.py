"""Hooks that are not kept in JSON. The ending of the agent's file says what we write there.

.js     a plugin of ours: plugin.js, and then the agent's template
.toml   a table of ours among the user's settings
other   a shell script of ours, which holds the hook's line
"""

import json
import re
import shlex
from importlib.resources import files
from pathlib import Path

from commit_guard.agents.agent import TIMEOUT_SECONDS, Agent
from commit_guard.core.errors import GuardError
from commit_guard.install.agents import toml_tables
from commit_guard.install.agents.fallback import CANNOT_RUN, COMMIT_EVENT_ESCAPED
from commit_guard.install.agents.files import read_text
from commit_guard.install.agents.hook_line import HookLine, recognise

HEADING = "Written by `commit-guard install {name}`. Installing again replaces this file."
PLUGIN_SETTINGS = re.compile(r"^const HOOK = (\{.*\});", re.MULTILINE)


def installed_words(agent: Agent, path: Path) -> list[str]:
    """The command that our hook in this file starts. It is empty if there is no such hook."""
    if not (text := read_text(path)):
        return []
    if path.suffix == ".toml":
        return _words_among(agent, toml_tables.commands(path))
    words = _plugin_words(text) if path.suffix == ".js" else _words_among(agent, text.splitlines())
    if not words:
        raise GuardError(f"{path} is not as commit-guard wrote it. Move it away.")
    return words


def is_current(agent: Agent, scope: str, path: Path) -> bool:
    """Whether installing again would leave the file as it is."""
    line = HookLine("--guards" in installed_words(agent, path))
    return text_with(agent, scope, path, line) == read_text(path)


def text_with(agent: Agent, scope: str, path: Path, line: HookLine | None) -> str:
    """What the file holds with this as our hook, or without one."""
    if path.suffix == ".toml":
        return toml_tables.text_with(agent, path, _table(agent, scope, line) if line else None)
    if not line:
        return ""
    heading = HEADING.format(name=agent.name)
    if path.suffix == ".js":
        return f"// {heading}\n{_plugin(agent, scope, line)}"
    return f"# {heading}\n{line.text(agent, scope)}\n"


def _table(agent: Agent, scope: str, line: HookLine) -> dict[str, object]:
    return {
        "event": agent.event,
        "matcher": f"^({agent.matchers(line.guards)[agent.event]})$",
        "command": line.text(agent, scope),
        "timeout": TIMEOUT_SECONDS,
    }


def _plugin(agent: Agent, scope: str, line: HookLine) -> str:
    settings = {
        "words": line.words(agent, scope),
        "tools": agent.matchers(line.guards)[agent.event],
        "timeout": TIMEOUT_SECONDS * 1000,
        "commitEvent": COMMIT_EVENT_ESCAPED,
        "cannotRun": CANNOT_RUN,
    }
    common = files(__package__).joinpath("plugin.js").read_text(encoding="utf-8")
    common = PLUGIN_SETTINGS.sub(lambda _: f"const HOOK = {json.dumps(settings)};", common)
    return common + agent.template


def _plugin_words(text: str) -> list[str]:
    try:
        return list(json.loads(PLUGIN_SETTINGS.findall(text)[0])["words"])
    except (IndexError, KeyError, TypeError, ValueError):
        return []


def _words_among(agent: Agent, commands: list[str]) -> list[str]:
    for command in commands:
        if line := recognise(command, agent):
            words = shlex.split(command)
            launcher = words[: words.index("hook")]
            return [*launcher, "hook", agent.name, *(["--guards"] if line.guards else [])]
    return []
