"""Ask Claude Code which values make it drop a settings file, and write the table for `doctor`.

usage: python scripts/probe_claude_settings.py CLIENT SDK_TYPES

CLIENT is the `claude` program. SDK_TYPES is sdk.d.ts of npm's @anthropic-ai/claude-agent-sdk, from
which only the keys' names are taken. Each key gets a value of each kind, and `claude doctor` says
which it rejects. The client runs with a scratch home and no network (Linux).
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from commit_guard.agents import dropped_settings

TABLE = Path(dropped_settings.__file__).with_name("claude_settings.txt")
SAMPLES = {"null": None, "boolean": True, "number": 1, "zero": 0, "text": "x"}
SAMPLES |= {"list": [], "object": {}}
DEPTH = 3
# The client only skips a faulty hook of any other event.
STRICT_EVENTS = ("PreToolUse", "PermissionRequest")
HANDLER = {"type": "command", "command": "true"}
ITEM, ANY_NAME = "0", "any"
# The client's other complaints are of a value that it ignores.
REJECTION = re.compile(
    r"^- .*? › ([\w$.]+): ((?:Expected|Invalid (?:value|input)|Number m).*)", re.M
)


def key_tree(types: str) -> dict:
    """The names in `interface Settings`, nested as they are indented."""
    body = types.partition("interface Settings {")[2].partition("\n}")[0]
    parents = [{}]
    for indent, name in re.findall(r"^((?:    )+)([\w$]+|\[k: string\])\??:", body, re.M):
        del parents[len(indent) // 4 :]
        parents.append(parents[-1].setdefault(ANY_NAME if name[0] == "[" else name, {}))
    tree = parents[0]
    del tree[ANY_NAME]
    tree["hooks"] = dict.fromkeys(STRICT_EVENTS, tree["hooks"][ANY_NAME])
    return tree


def document(paths: list[tuple], value: object) -> object:
    """Settings that have this value at each of the paths."""
    if paths == [()]:
        return value
    members = {
        name: document([path[1:] for path in paths if path[0] == name], value)
        for name in dict.fromkeys(path[0] for path in paths)
    }
    if ITEM in members:
        return [members[ITEM]]
    return HANDLER | members if "onFailure" in members else members


def ask(client: str, settings: object, *arguments: str) -> str:
    with tempfile.TemporaryDirectory() as home:
        Path(home, ".claude").mkdir()
        Path(home, ".claude/settings.json").write_text(json.dumps(settings))
        env = {"HOME": home, "PATH": "/usr/bin:/bin"}
        env["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
        argv = ["unshare", "--user", "--map-root-user", "--net", client, *arguments]
        return subprocess.check_output(argv, cwd=home, env=env, stdin=subprocess.DEVNULL, text=True)


def accepted(key: str, rejections: dict[str, dict[str, str]]) -> list[str]:
    """The kinds that the key takes, then its choices in quotes, then the members that it needs."""
    kinds = [kind for kind in SAMPLES if key not in rejections[kind]]
    if rejections["number"].get(key, "").startswith("Number m"):  # 1 is only out of range
        kinds.append("number")
    choices = re.findall(r'"[^"]*"', rejections["text"].get(key, "").partition("one of:")[2])
    inner = [name.rpartition(".") for name in rejections["object"]]
    return kinds + choices + [f"+{name}" for parent, _, name in inner if parent == key]


def probe(client: str, level: dict[tuple, dict]) -> dict[tuple, list[str]]:
    """`level` holds paths of one length, each with the names below it."""
    rejections = {
        kind: dict(REJECTION.findall(ask(client, document(list(level), value), "doctor")))
        for kind, value in SAMPLES.items()
    }
    found = {path: accepted(".".join(path), rejections) for path in level}
    for path, names in level.items():
        if found[path] == ["object"] and "onFailure" in names:
            found[path] += [f"+{name}" for name in HANDLER]
    below = {}
    for path, names in level.items():
        if len(path) >= DEPTH and path[0] != "hooks":
            continue
        if "list" in found[path] and "object" not in found[path]:
            below[(*path, ITEM)] = names
        elif "object" in found[path]:
            # A handler's other members are judged by its type, so that stays as it is.
            fixed = "type" if "onFailure" in names else None
            below |= {(*path, name): inner for name, inner in names.items() if name != fixed}
    return found | (probe(client, below) if below else {})


def main(client: str, types: str) -> None:
    tree = key_tree(Path(types).read_text(encoding="utf-8"))
    found = probe(client, {(name,): names for name, names in tree.items()})
    version = ask(client, {}, "--version").split()[0]
    lines = [f"# Claude Code {version}. Made by scripts/{Path(__file__).name}."]
    for path, words in sorted(found.items()):
        # A key that seems to take nearly anything was only fixed along with its siblings.
        if words and not {"boolean", "number"} <= set(words):
            key = ".".join("*" if name in (ITEM, ANY_NAME) else name for name in path)
            lines.append(" ".join([key, *words]))
    TABLE.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
