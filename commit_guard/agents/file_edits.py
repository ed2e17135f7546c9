"""What a file tool does to each file. Agents name its arguments differently, without conflict."""

import os

from commit_guard.agents.event import PATH_KEYS, Event, parts_of, texts_at
from commit_guard.core.verdict import WRITE, ToolCall

CONTENT_KEYS = ("content", "contents", "file_content", "file_text")
OLD_KEYS = ("old_string", "oldString", "old_str", "old_text", "oldText", "before")
NEW_KEYS = ("new_string", "newString", "new_str", "new_text", "newText", "after")
REPLACE_ALL_KEYS = ("replace_all", "replaceAll", "change_all", "allow_multiple")
# A notebook's cell, and a sketch that a model applies.
LOOSE_TEXT_KEYS = ("new_source", "newCode", "code")
PATCH_KEYS = ("command", "input", "patch", "patchText")

# The kinds of Edit. An INSERT puts its text at a place that we cannot tell.
OVERWRITE, APPEND, REPLACE, REPLACE_ALL, INSERT, MOVE = range(6)


class Edit:
    """One change to a file. `old` is the text to replace, or for a MOVE the file's old path."""

    def __init__(self, path: str, kind: int, added: str = "", old: str = "") -> None:
        self.path = path
        self.kind = kind
        self.added = added
        self.new = added  # in a patch, with the lines of context
        self.old = old


def write_call(cwd: str, arguments: Event) -> ToolCall:
    edits = _edits(arguments)
    text = "\n".join(edit.added for edit in edits if edit.added)
    paths = list(dict.fromkeys(edit.path for edit in edits))
    return ToolCall(WRITE, cwd, text, paths, arguments=arguments)


def texts_added(call: ToolCall) -> dict[str, str]:
    """The text that the call adds to each file, by absolute path."""
    pieces: dict[str, list[str]] = {}
    for edit in _edits(dict(call.arguments)):
        if edit.added:
            pieces.setdefault(_absolute(call, edit.path), []).append(edit.added)
    return {path: "\n".join(texts) for path, texts in pieces.items()}


def texts_after(call: ToolCall) -> dict[str, str | None]:
    """Each file's whole text after the call: empty if it is deleted, and None if unknown."""
    paths = [_absolute(call, target) for target in call.targets]
    texts = {path: _on_disk(path) for path in paths}
    if call.has_run:
        return texts
    for edit in _edits(dict(call.arguments)):
        path = _absolute(call, edit.path)
        if edit.kind == MOVE:
            source = _absolute(call, edit.old)
            texts[source], texts[path] = "", texts[source]
        else:
            texts[path] = _applied(edit, texts[path])
    return texts


def _applied(edit: Edit, text: str | None) -> str | None:
    if edit.kind == OVERWRITE:
        return edit.new
    if text is None or edit.kind == INSERT:
        return None
    if edit.kind == APPEND:
        return text + edit.new
    if not edit.old:
        return None if text else edit.new
    old, new = edit.old, edit.new
    if old not in text:  # tools show the model a CRLF file with plain newlines
        old, new = old.replace("\n", "\r\n"), new.replace("\n", "\r\n")
    places = text.count(old)
    # With no exact match or several, a tool may guess the place.
    is_certain = places == 1 or (places > 1 and edit.kind == REPLACE_ALL)
    return text.replace(old, new) if is_certain else None


def _edits(arguments: Event) -> list[Edit]:
    if len(ends := texts_at(arguments, ("source", "destination"))) == 2:
        return [Edit(ends[0], APPEND), Edit(ends[1], MOVE, old=ends[0])]
    edits = [edit for patch in texts_at(arguments, PATCH_KEYS) for edit in _patch_edits(patch)]
    paths = texts_at(arguments, PATH_KEYS)
    for part in parts_of(arguments):
        for path in texts_at(part, PATH_KEYS) or paths:
            if edit := _edit_of(path, part):
                edits.append(edit)
    if edits:
        return edits
    return [Edit(path, OVERWRITE) for path in paths]  # a tool that takes no text deletes


def _edit_of(path: str, part: Event) -> Edit | None:
    if (content := _first_text(part, CONTENT_KEYS)) is not None:
        return Edit(path, APPEND if part.get("mode") == "append" else OVERWRITE, content)
    if (loose := _first_text(part, LOOSE_TEXT_KEYS)) is not None:
        return Edit(path, INSERT, loose)
    old, new = _first_text(part, OLD_KEYS), _first_text(part, NEW_KEYS)
    if old is None and new is None:
        return None
    if part.get("insert_line") is not None:
        return Edit(path, INSERT, new or "")
    kind = REPLACE_ALL if any(map(part.get, REPLACE_ALL_KEYS)) else REPLACE
    return Edit(path, kind, new or "", old or "")


def _patch_edits(patch: str) -> list[Edit]:
    """Read OpenAI's apply_patch format. Each hunk is one replacement."""
    edits: list[Edit] = []
    hunks: list[tuple[Edit, list[str]]] = []
    for line in patch.removesuffix("\n").split("\n"):
        header, _, name = line.strip().partition(":")
        if header in ("*** Add File", "*** Delete File"):
            edits.append(Edit(name.strip(), OVERWRITE))
        elif header == "*** Update File":
            edits.append(Edit(name.strip(), APPEND))  # of nothing: its hunks follow
        elif not edits or header in ("*** End Patch", "*** End of File"):
            continue
        elif header == "*** Move to":
            edits.append(Edit(name.strip(), MOVE, old=edits[-1].path))
        else:
            is_update = edits[-1].kind != OVERWRITE
            if is_update and (line.startswith("@@") or edits[-1].kind != REPLACE):
                edits.append(Edit(edits[-1].path, REPLACE))
            if not hunks or hunks[-1][0] is not edits[-1]:
                hunks.append((edits[-1], []))
            hunks[-1][1].append(line or " ")
    for edit, lines in hunks:
        edit.old = "".join(f"{line[1:]}\n" for line in lines if line[0] in " -")
        edit.new = "".join(f"{line[1:]}\n" for line in lines if line[0] in " +")
        edit.added = "\n".join(line[1:] for line in lines if line[0] == "+")
    return edits


def _first_text(part: Event, keys: tuple[str, ...]) -> str | None:
    return next((part[key] for key in keys if isinstance(part.get(key), str)), None)


def _absolute(call: ToolCall, path: str) -> str:
    return os.path.abspath(os.path.join(call.cwd, os.path.expanduser(path)))


def _on_disk(path: str) -> str | None:
    if not os.path.lexists(path):
        return ""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return None
    with open(path, "rb") as file:
        return file.read().decode(errors="replace")
