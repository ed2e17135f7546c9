"""Our handlers within an agent's JSON settings."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from commit_guard.agents.agent import Agent
from commit_guard.core.errors import GuardError
from commit_guard.install.agents import json_text
from commit_guard.install.agents.files import BYTE_ORDER_MARK, read_text
from commit_guard.install.agents.hook_line import HookLine, recognise


class Entry(NamedTuple):
    """A handler, and when the agent runs it."""

    event: str
    matcher: Any
    handler: dict[str, Any]


class Installed(NamedTuple):
    line: HookLine
    entry: Entry
    place: json_text.Path


class Settings:
    """An agent's JSON file, or `text` in its place. `comments` allows them for any agent."""

    def __init__(
        self, agent: Agent, path: Path, text: str | None = None, *, comments: bool = False
    ) -> None:
        self.agent = agent
        self.path = path
        self.events_key = agent.events_key(str(path))
        self.original = read_text(path) if text is None else text
        self.has_mark = self.original.startswith(BYTE_ORDER_MARK)
        try:
            self.document = json_text.JsonText(
                self.original.removeprefix(BYTE_ORDER_MARK),
                comments=comments or agent.allows_comments,
            )
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, column {error.colno}"
            raise GuardError(f"{path} is not valid JSON ({where}: {error.msg}). Fix it.") from None
        if not isinstance(self.document.value, dict):
            raise GuardError(f"{path} must hold a JSON object, as in {{}}. Fix it.")

    def text(self) -> str:
        """What to write: nothing if no setting or comment is left, unless the file is a link."""
        is_spent = "".join(self.document.text.split()) in ("{}", '{"version":1}')
        if is_spent and not self.path.is_symlink():
            return ""
        keeps_mark = self.has_mark and self.agent.allows_byte_order_mark
        return BYTE_ORDER_MARK + self.document.text if keeps_mark else self.document.text

    def installed(self) -> list[Installed]:
        return [
            Installed(line, entry, place)
            for entry, place in self._entries()
            if (line := recognise(self._command(entry), self.agent))
        ]

    def keep_only(self, wanted: list[Entry]) -> None:
        """Make these our only handlers. One that is already right keeps its place."""
        missing = list(wanted)
        for _, entry, place in reversed(self.installed()):
            if entry in missing:
                missing.remove(entry)
            elif successor := self._successor(entry, missing):
                self.document.set(place, self._as_written(successor))
                missing.remove(successor)
            else:
                self._remove(place)
        for entry in missing:
            self._add(entry)

    def summary(self) -> list[str]:
        """A line for each handler of ours, which holds nothing else of the user's."""
        lines = []
        for _, entry, _ in self.installed():
            moment = f"{entry.event} ({entry.matcher})" if entry.matcher else entry.event
            lines.append(f"{moment}: {self._command(entry)}")
        return lines

    def _command(self, entry: Entry) -> object:
        """Our line in the handler. A teammate's install may have put it under another key."""
        keys = (self.agent.command_key, *self.agent.handler(""))
        lines = [entry.handler.get(key) for key in keys]
        return next((line for line in lines if recognise(line, self.agent)), None)

    def _entries(self) -> Iterator[tuple[Entry, json_text.Path]]:
        events = self.document.get(self.events_key)
        for event in events if isinstance(events, dict) else ():
            for place, item in self._objects((*self.events_key, event)):
                if self.agent.nests_handlers:
                    for inner, handler in self._objects((*place, "hooks")):
                        yield Entry(event, item.get("matcher"), handler), inner
                else:
                    handler = {key: value for key, value in item.items() if key != "matcher"}
                    yield Entry(event, item.get("matcher"), handler), place

    def _objects(self, path: json_text.Path) -> Iterator[tuple[json_text.Path, dict[str, Any]]]:
        items = self.document.get(path)
        for index, item in enumerate(items if isinstance(items, list) else ()):
            if isinstance(item, dict):
                yield (*path, index), item

    def _successor(self, old: Entry, candidates: list[Entry]) -> Entry | None:
        """The entry to write in the place of `old`. Codex remembers trust by a hook's place."""
        moment = (old.event, old.matcher)
        return next((new for new in candidates if (new.event, new.matcher) == moment), None)

    def _as_written(self, entry: Entry) -> dict[str, Any]:
        return entry.handler if self.agent.nests_handlers else _matcher(entry) | entry.handler

    def _add(self, entry: Entry) -> None:
        if self.events_key:
            self._require(self.events_key, dict, "an object")
        self._require((*self.events_key, entry.event), list, "a list")
        if self.agent.file_version and "version" not in self.document.value:
            self.document.set(("version",), self.agent.file_version)
        item = self._as_written(entry)
        if self.agent.nests_handlers:
            item = _matcher(entry) | {"hooks": [item]}
        self.document.append((*self.events_key, entry.event), item)

    def _require(self, path: tuple[str, ...], kind: type, described: str) -> None:
        if not isinstance(self.document.get(path), kind | None):
            raise GuardError(f"'{'.'.join(path)}' in {self.path} must be {described}. Fix it.")
        if self.document.get(path[:-1]) and self.document.is_repeated(path):
            raise GuardError(f"'{'.'.join(path)}' is in {self.path} twice. Merge the two.")

    def _remove(self, place: json_text.Path) -> None:
        """Remove a handler, and whatever held nothing else."""
        self.document.remove(place)
        while (place := place[:-1]) and self.document.is_empty(place):
            if len(place) > 1 and place[-1] == "hooks":  # a group's matcher goes with them
                place = place[:-1]
            self.document.remove(place)


def _matcher(entry: Entry) -> dict[str, Any]:
    return {} if entry.matcher is None else {"matcher": entry.matcher}
