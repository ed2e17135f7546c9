"""Finding, reading and replacing an agent's settings file.

A receipt records each install, so that `uninstall` restores the file exactly. Settings can hold
keys, so the old text is not copied. Nearly all of its words are still in the new text, and the
receipt lists their places there.
"""

import hashlib
import json
import os
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from commit_guard.agents.agent import PROJECT, Agent
from commit_guard.core import edits
from commit_guard.core.errors import GuardError
from commit_guard.core.paths import state_folder
from commit_guard.core.policy import folder_around

BYTE_ORDER_MARK = "\ufeff"
RECEIPTS = "installed"
WORD_OR_SIGN = re.compile(r"\w+|\W")


def settings_path(agent: Agent, scope: str) -> Path:
    if scope not in agent.files:
        raise GuardError(f"{agent.title} has no {scope} hooks. Leave --{scope} out.")
    return Path(agent.hooks_path(scope, folder_around(".").top))


def read_text(path: Path) -> str:
    """A file's text, with its line endings and byte order mark. A missing file is empty."""
    try:
        return path.read_bytes().decode()
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except UnicodeDecodeError:
        raise GuardError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def mentions_us(path: Path) -> bool:
    """Whether a file names commit-guard, even if it does not parse or is not text."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    return bool(re.search(rb"commit[-_]guard", path.read_bytes().replace(b"\0", b"")))


def state_file(kind: str, agent: Agent, path: Path) -> Path:
    """The file in our state folder that holds one kind of record about an agent's file."""
    name = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:16]
    return Path(state_folder(), kind, f"{agent.name}-{name}.json")


@dataclass
class Edit:
    """A file's text before and after. An empty text is no file. `changes` sums them up."""

    path: Path
    before: str
    after: str
    changes: list[str] = field(default_factory=list)
    is_first: bool = False  # nothing in `before` is ours

    def is_needed(self) -> bool:
        return self.after != self.before


class Receipt:
    """The receipt for the file of one edit.

    `original` is the text before the first install, or None if others have changed the file since.
    `created` counts what that install had to create: the file, and then the folders above it.
    """

    def __init__(self, agent: Agent, edit: Edit) -> None:
        self.edit = edit
        self.location = state_file(RECEIPTS, agent, edit.path)
        self.target = edit.path.resolve()
        self.original: str | None = None
        self.created = 0
        with suppress(OSError, ValueError, LookupError, TypeError):
            record = json.loads(self.location.read_bytes())
            self.created = int(record["created"])
            if record["checksum"] == _checksum(edit.before):
                self.original = _expand(record["original"], edit.before)

    def install(self) -> None:
        """Make the edit, and record how to undo it."""
        edit = self.edit
        if edit.is_first:
            self.original = edit.before
            self.created = sum(not path.exists() for path in (self.target, *self.target.parents))
        self._write()
        record: dict[str, object] = {"created": self.created}
        if self.original is not None:
            record["checksum"] = _checksum(edit.after)
            record["original"] = _abbreviate(self.original, edit.after)
        with suppress(GuardError):  # `uninstall` can remove our hooks without it
            edits.write(self.location, json.dumps(record).encode())

    def uninstall(self) -> None:
        """Restore the original if it is known, and otherwise make the edit."""
        if self.original is not None:
            self.edit.after = self.original
        self._write()
        for folder in self.target.parents[: max(self.created - 1, 0)]:
            edits.remove_if_empty(folder)
        self.location.unlink(missing_ok=True)

    def _write(self) -> None:
        if not self.edit.is_needed():
            return
        must_stay = self.edit.path.is_symlink() or self.original is not None
        if self.edit.after or (must_stay and not self.created):
            edits.write(self.target, self.edit.after.encode())
        else:
            self.target.unlink()


def expects_our_hook(agent: Agent, scope: str, path: Path) -> bool:
    """Whether we installed into this file. A project's does not count: a checkout can change it."""
    return scope != PROJECT and state_file(RECEIPTS, agent, path).exists()


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def _abbreviate(text: str, source: str) -> list[int | str]:
    """Each word of `text` as its place in `source`, or as itself if `source` lacks it."""
    places = {word: place for place, word in enumerate(WORD_OR_SIGN.findall(source))}
    return [places.get(word, word) for word in WORD_OR_SIGN.findall(text)]


def _expand(abbreviated: list[int | str], source: str) -> str:
    words = WORD_OR_SIGN.findall(source)
    return "".join(words[item] if isinstance(item, int) else item for item in abbreviated)
