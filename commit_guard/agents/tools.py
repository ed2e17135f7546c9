"""Reading the arguments of a tool that reads, writes or fetches."""

import os

from commit_guard.agents.event import FOLDER_KEYS, PATH_KEYS, Event, parts_of, texts_at
from commit_guard.agents.file_edits import write_call
from commit_guard.core.verdict import FETCH, READ, ToolCall

GLOB_KEYS = ("glob", "glob_pattern", "include", "include_pattern", "includePattern")
MOST_GLOBS = 256


def read_arguments(kind: str, cwd: str, arguments: Event) -> ToolCall:
    parts = parts_of(arguments)
    if kind == FETCH:
        return ToolCall(kind, cwd, targets=[url for part in parts for url in _urls(part)])
    # Anthropic's editor tool both reads and writes.
    if kind == READ or arguments.get("command") == "view":
        paths = [path for part in parts for path in _searched(part)]
        return ToolCall(READ, cwd, targets=paths or ["."])
    return write_call(cwd, arguments)


def _searched(arguments: Event) -> list[str]:
    """The paths that a search reads, and its globs below each of them."""
    paths = texts_at(arguments, PATH_KEYS + FOLDER_KEYS)
    patterns = [each for glob in texts_at(arguments, GLOB_KEYS) for each in _alternatives(glob)]
    globs = [glob for glob in " ".join(patterns).replace(",", " ").split() if glob[0] != "!"]
    selected = [os.path.join(path, glob) for path in paths or [""] for glob in globs]
    return paths + selected


def _alternatives(glob: str) -> list[str]:
    """Expand braces: `*.{py,pem}` gives `*.py` and `*.pem`."""
    globs = [glob]
    while len(globs) < MOST_GLOBS and "}" in globs[0].partition("{")[2]:
        first = globs.pop(0)
        closer = first.index("}", first.index("{"))
        start, _, choices = first[:closer].rpartition("{")
        globs += [start + choice + first[closer + 1 :] for choice in choices.split(",")]
    return globs


def _urls(arguments: Event) -> list[str]:
    if urls := texts_at(arguments, ("url", "urls")):
        return urls
    # Gemini fetches each address that its prompt mentions.
    words = " ".join(texts_at(arguments, ("prompt",))).split()
    return [word.strip("\"'`<>(),.;") for word in words if "://" in word]
