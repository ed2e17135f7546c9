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
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT

from commit_guard.agents.agent import TIMEOUT_SECONDS, Agent
from commit_guard.core.errors import GuardError
from commit_guard.install.agents.files import BYTE_ORDER_MARK, read_text
from commit_guard.install.agents.hook_line import (
    CANNOT_RUN,
    COMMIT_EVENT_ESCAPED,
    HookLine,
    recognise,
)

HEADING = "Written by `commit-guard install {name}`. Installing again replaces this file."
PLUGIN_SETTINGS = re.compile(r"^const HOOK = (\{.*\});", re.MULTILINE)
# tomlkit would move tables of one name together, so each is edited in a piece of its own.
BEFORE_TABLE = re.compile(r"^(?=[ \t]*\[\[hooks\]\])", re.MULTILINE)


def installed_words(agent: Agent, path: Path) -> list[str]:
    """The command that our hook in this file starts. It is empty if there is no such hook."""
    if not (text := read_text(path)):
        return []
    if path.suffix == ".toml":
        tables = _hook_tables(_parse_toml(path))
        return _words_among(agent, [str(table.get("command")) for table in tables])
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
        return _toml_with(agent, path, _table(agent, scope, line) if line else None)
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


def _toml_with(agent: Agent, path: Path, table: dict[str, Any] | None) -> str:
    """The file's text with `table` as our only hook, or with none."""
    original, document = read_text(path), _parse_toml(path)
    ours = [hook for hook in _hook_tables(document) if recognise(hook.get("command"), agent)]
    if ours == ([table] if table else []):
        return original
    text = original.removeprefix(BYTE_ORDER_MARK)
    if document.get("hooks") == []:
        del document["hooks"]
        text = tomlkit.dumps(document)
    if not isinstance(document.get("hooks"), AoT | None):
        raise GuardError(f"the hooks in {path} must be written as [[hooks]] tables. Fix that.")
    text = _without_tables(ours, text)
    if table:
        newline = "\r\n" if "\r\n" in original else "\n"
        text += ("\n" + tomlkit.dumps({"hooks": [table]})).replace("\n", newline)
    if not text.strip():
        return ""
    return BYTE_ORDER_MARK + text if original.startswith(BYTE_ORDER_MARK) else text


def _without_tables(tables: list[Any], text: str) -> str:
    kept = ""
    for piece in BEFORE_TABLE.split(text):
        try:
            document = tomlkit.parse(piece)
        except TOMLKitError:  # the header was within a string
            document = tomlkit.document()
        for hook in _hook_tables(document):
            if hook in tables:
                hook.clear()  # deleting the table would delete the comments that follow it
                piece = tomlkit.dumps(document).partition("\n")[2]
                kept = re.sub(r"(?m)^\r?\n\Z", "", kept)
        kept += piece
    return kept


def _hook_tables(document: tomlkit.TOMLDocument) -> list[Any]:
    hooks = document.get("hooks")
    return [hook for hook in hooks if isinstance(hook, dict)] if isinstance(hooks, list) else []


def _parse_toml(path: Path) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(read_text(path).removeprefix(BYTE_ORDER_MARK))
    except TOMLKitError as error:
        line = f" (line {error.line})" if hasattr(error, "line") else ""
        raise GuardError(f"{path} is not valid TOML{line}. Fix it.") from None
