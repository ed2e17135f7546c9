"""Finding, reading and replacing an agent's settings file."""

import hashlib
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from commit_guard.agents.agent import Agent
from commit_guard.core.errors import GuardError
from commit_guard.core.paths import state_folder
from commit_guard.core.policy import folder_around

BYTE_ORDER_MARK = "\ufeff"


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
