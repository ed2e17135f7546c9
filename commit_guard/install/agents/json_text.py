"""Editing JSON in place, so that the user's layout, comments and spelling of values survive."""

import json
import re
from typing import Any, NamedTuple

from commit_guard.agents.settings_text import blank_comments

Path = tuple[str | int, ...]

SEPARATORS = re.compile(r"[\s,:]*")
DECODER = json.JSONDecoder()


class Item(NamedTuple):
    """An array's element, or an object's member, whose `start` is that of its key."""

    key: str | int
    start: int
    value_start: int
    end: int


class JsonText:
    """A JSON text and its `value`. Raises JSONDecodeError for text that does not parse."""

    def __init__(self, text: str, *, comments: bool = False) -> None:
        self.comments = comments
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self._load(text)
        if not self.bare.strip():
            comments_only = text.rstrip() + self.newline if text.strip() else ""
            self._load(comments_only + "{}" + self.newline)
        indented = re.search(r'^([ \t]+)"', self.bare, re.MULTILINE)
        self.step = indented[1] if indented else "  "

    def _load(self, text: str) -> None:
        self.text = text
        self.bare = self._blanked(text)
        self.value: Any = json.loads(self.bare) if self.bare.strip() else None

    def _blanked(self, text: str) -> str:
        return blank_comments(text) if self.comments else text

    def get(self, path: Path) -> Any:
        """The value at `path`, or None."""
        value = self.value
        for key in path:
            if isinstance(key, int):
                value = value[key]
            else:
                value = value.get(key) if isinstance(value, dict) else None
        return value

    def set(self, path: Path, value: Any) -> None:
        """Give a member or an element this value, adding the objects that lead to it."""
        parent, key = path[:-1], path[-1]
        if self.get(parent) is None:
            self.set(parent, {key: value})
        elif isinstance(key, str) and key not in self.get(parent):
            self._add(parent, f"{json.dumps(key)}: ", value)
        elif self.get(path) != value:
            item = self._find(path)
            rendered = self._render(value, self._indent_at(item.start))
            self._load(self.text[: item.value_start] + rendered + self.text[item.end :])

    def append(self, path: Path, value: Any) -> None:
        if self.get(path) is None:
            self.set(path, [value])
        else:
            self._add(path, "", value)

    def remove(self, path: Path) -> None:
        item, parent = self._find(path), self._find(path[:-1])
        before, after = self.text[: item.start], self.text[item.end :]
        if self.bare[item.end :].lstrip().startswith(","):
            comma = self.bare.index(",", item.end) - item.end
            after = after[:comma] + after[comma + 1 :]
        elif self.bare[: item.start].rstrip().endswith(","):
            comma = self.bare.rindex(",", 0, item.start)
            before = before[:comma] + before[comma + 1 :]
        # The item's line goes too, unless what follows would then join a comment.
        follows_comment = len(self._blanked(before).rstrip()) < len(before.rstrip())
        if not follows_comment or after.lstrip(" \t").startswith(("\r", "\n")):
            before = before.rstrip()
        if len(before.rstrip()) == parent.value_start + 1 and after.lstrip()[0] in "]}":
            before, after = before.rstrip(), after.lstrip()
        self._load(before + after)

    def is_empty(self, path: Path) -> bool:
        """Whether this is an object or array with nothing in it, not even a comment."""
        item = self._find(path)
        return "".join(self.text[item.value_start : item.end].split()) in ("{}", "[]")

    def is_repeated(self, path: Path) -> bool:
        """Whether another member has this one's name, and would count if this one went."""
        siblings = self._items(self._find(path[:-1]).value_start)
        return [item.key for item in siblings].count(path[-1]) > 1

    def _add(self, path: Path, label: str, value: Any) -> None:
        container = self._find(path)
        items, closer = self._items(container.value_start), container.end - 1
        before = self.text[:closer].rstrip()
        after = self.text[len(before) :]
        if items:
            before = before[: items[-1].end] + "," + before[items[-1].end :]
        if items and "\n" not in self.text[container.value_start : closer]:
            self._load(f"{before} {label}{json.dumps(value)}{after}")
            return
        outer = self._indent_at(container.start)
        indent = self._indent_at(items[-1].start) if items else outer + self.step
        if not items and "\n" not in self.text[len(before) : closer]:
            after = self.newline + outer + self.text[closer:]
        self._load(f"{before}{self.newline}{indent}{label}{self._render(value, indent)}{after}")

    def _render(self, value: Any, indent: str) -> str:
        return json.dumps(value, indent=self.step).replace("\n", self.newline + indent)

    def _indent_at(self, offset: int) -> str:
        line = self.text[self.text.rfind("\n", 0, offset) + 1 : offset]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _find(self, path: Path) -> Item:
        start = len(self.bare) - len(self.bare.lstrip())
        item = Item("", start, start, len(self.bare.rstrip()))
        for key in path:
            # Of two members with one name, the later counts.
            item = {each.key: each for each in self._items(item.value_start)}[key]
        return item

    def _items(self, opener: int) -> list[Item]:
        items: list[Item] = []
        start = self._skip(opener + 1)
        while self.bare[start] not in "]}":
            key, value_start = len(items), start
            if self.bare[opener] == "{":
                key, key_end = DECODER.raw_decode(self.bare, start)
                value_start = self._skip(key_end)
            end = DECODER.raw_decode(self.bare, value_start)[1]
            items.append(Item(key, start, value_start, end))
            start = self._skip(end)
        return items

    def _skip(self, offset: int) -> int:
        match = SEPARATORS.match(self.bare, offset)
        assert match
        return match.end()
