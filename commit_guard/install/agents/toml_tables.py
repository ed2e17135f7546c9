"""Our `[[hooks]]` table among an agent's TOML settings."""

import re
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT

from commit_guard.agents.agent import Agent
from commit_guard.core.errors import GuardError
from commit_guard.install.agents.files import BYTE_ORDER_MARK, read_text
from commit_guard.install.agents.hook_line import recognise

# tomlkit would move tables of one name together, so each is edited in a piece of its own.
BEFORE_TABLE = re.compile(r"^(?=[ \t]*\[\[hooks\]\])", re.MULTILINE)


def commands(path: Path) -> list[str]:
    return [str(hook.get("command")) for hook in _hooks(_parse(path))]


def text_with(agent: Agent, path: Path, table: dict[str, Any] | None) -> str:
    """The file's text with `table` as our only hook, or with none."""
    original, document = read_text(path), _parse(path)
    ours = [hook for hook in _hooks(document) if recognise(hook.get("command"), agent)]
    if ours == ([table] if table else []):
        return original
    text = original.removeprefix(BYTE_ORDER_MARK)
    if document.get("hooks") == []:
        del document["hooks"]
        text = tomlkit.dumps(document)
    if not isinstance(document.get("hooks"), AoT | None):
        raise GuardError(f"the hooks in {path} must be written as [[hooks]] tables. Fix that.")
    text = _without(ours, text)
    if table:
        newline = "\r\n" if "\r\n" in original else "\n"
        text += ("\n" + tomlkit.dumps({"hooks": [table]})).replace("\n", newline)
    if not text.strip():
        return ""
    return BYTE_ORDER_MARK + text if original.startswith(BYTE_ORDER_MARK) else text


def _without(tables: list[Any], text: str) -> str:
    kept = ""
    for piece in BEFORE_TABLE.split(text):
        try:
            document = tomlkit.parse(piece)
        except TOMLKitError:  # the header was within a string
            document = tomlkit.document()
        for hook in _hooks(document):
            if hook in tables:
                hook.clear()  # deleting the table would delete the comments that follow it
                piece = tomlkit.dumps(document).partition("\n")[2]
                kept = re.sub(r"(?m)^\r?\n\Z", "", kept)
        kept += piece
    return kept


def _hooks(document: tomlkit.TOMLDocument) -> list[Any]:
    hooks = document.get("hooks")
    return [hook for hook in hooks if isinstance(hook, dict)] if isinstance(hooks, list) else []


def _parse(path: Path) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(read_text(path).removeprefix(BYTE_ORDER_MARK))
    except TOMLKitError as error:
        line = f" (line {error.line})" if hasattr(error, "line") else ""
        raise GuardError(f"{path} is not valid TOML{line}. Fix it.") from None
