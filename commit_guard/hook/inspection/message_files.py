"""Files from which a command may take a message, when its reading does not show the message."""

import os
from collections.abc import Iterable

from commit_guard.core.change import Change
from commit_guard.git.message import decode
from commit_guard.git.run import Git
from commit_guard.hook.predict.message import text_change
from commit_guard.hook.predict.prediction import Prediction
from commit_guard.shell.interpreter import Shell

LARGEST_MESSAGE = 1 << 17
UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")
# A command reads settings, keys and code for one value, as in `$(jq .version package.json)`.
SETTINGS_AND_CODE = (
    *(".env", ".json", ".yml", ".yaml", ".toml", ".ini", ".cfg", ".conf", ".properties", ".xml"),
    *(".tfvars", ".pem", ".key", ".csv", ".log", ".patch", ".diff", ".sh", ".ps1", ".py", ".js"),
    *(".mjs", ".ts", ".rb", ".pl", ".awk", ".sed"),
)
MESSAGE_WORDS = ("msg", "message", "commit")


def sources_of_text(partly_known: Prediction, shell: Shell) -> Prediction | None:
    """The files named by commands whose output is captured, as in `-m "$(sed 1d FILE)"`."""
    paths = []
    for command in shell.commands:
        if command.captured and command.name != "git":
            paths += command.reads
            paths += map(command.path, command.argv[1:])
    changes = as_messages(paths)
    if not changes:
        return None
    sources = Prediction(partly_known.action, partly_known.repository, lambda: changes)
    sources.guess = "a part of the text is not known, so the files behind it were checked"
    sources.is_message_known = False
    sources.runs_as_seen = partly_known.runs_as_seen
    return sources


def as_messages(paths: Iterable[str]) -> list[Change]:
    """One Change for each of these files that could be a message."""
    candidates = [path for path in dict.fromkeys(paths) if _could_be_a_message(path)]
    changes = []
    for path in _untracked(candidates):
        with open(path, "rb") as file:
            content = file.read()
        is_text = b"\0" not in content or content.startswith(UTF_16_MARKS)
        if is_text:
            changes.append(text_change(decode(content), f"text from {os.path.basename(path)}"))
    return changes


def _could_be_a_message(path: str) -> bool:
    name = os.path.basename(path).lower()
    if name.endswith(SETTINGS_AND_CODE) or path.startswith(("/proc/", "/sys/")):
        return False
    if name.startswith(".") and not any(word in name for word in MESSAGE_WORDS):
        return False
    is_readable = os.path.isfile(path) and os.access(path, os.R_OK)
    return is_readable and os.path.getsize(path) <= LARGEST_MESSAGE


def _untracked(paths: list[str]) -> list[str]:
    """A tracked file is part of the project, and what is new in it is checked as such."""
    tracked: set[str] = set()
    for folder in set(map(os.path.dirname, paths)):
        names = Git(folder).ask("ls-files", "-z", "--", ":(glob)*") or ""
        tracked.update(os.path.join(folder, name) for name in names.split("\0"))
    return [path for path in paths if path not in tracked]
