"""What every guard is shown: one tool call, where it happens, what it would run, and the policy."""

from __future__ import annotations

import os

from commit_guard.core.errors import GuardError, describe
from commit_guard.core.paths import folded_names, from_git_bash, is_within
from commit_guard.core.policy import (
    POLICY_FILE,
    Folder,
    Policy,
    folder_around,
    load_policy,
    machine_policy_path,
    user_policy_path,
)
from commit_guard.core.verdict import ToolCall
from commit_guard.hook.guards.paths import expand_home, home_folder, spellings, start_of
from commit_guard.shell.syntax import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from commit_guard.shell.command import Command

TEMPORARY_FOLDERS = ("/tmp", "/var/tmp")
TEMPORARY_VARIABLES = ("TMPDIR", "TEMP", "TMP")


class GuardedCall:
    """A call, with `top` as the repository that the agent works in, or else its folder.

    `policy_fault` says why settings that a policy file has for the guards are not in `policy`.
    """

    def __init__(self, call: ToolCall, commands: list[Command]) -> None:
        self.call = call
        self.commands = commands
        self.cwd = from_git_bash(call.cwd)
        self.home = home_folder()
        self.top = folder_around(os.path.realpath(self.cwd)).top
        self.policy, self.policy_fault = _policy_at(self.top)

    def target_paths(self) -> list[list[str]]:
        """The spellings of each file that a file tool is given."""
        return [spellings(self.cwd, expand_home(name)) for name in self.call.targets]

    def is_scratch(self, path: str) -> bool:
        """Whether it is in a temporary folder, and no part of the project or the home folder."""
        named = [*TEMPORARY_FOLDERS, *(os.environ.get(name, "") for name in TEMPORARY_VARIABLES)]
        roots = [os.path.realpath(folder) for folder in named if folded_names(folder)]
        owners = [folder for folder in (self.top, self.home) if is_within(path, folder)]
        # On Windows, the temporary folder is itself in the home folder.
        return any(
            is_within(path, root) and all(is_within(root, folder) for folder in owners)
            for root in roots
        )

    def shown(self, path: str) -> str:
        if is_within(path, self.top) and path != self.top:
            path = path[len(os.path.join(self.top, "")) :]
        elif is_within(path, self.home):
            path = "~" + path[len(self.home) :]
        return path.replace(UNKNOWN, "...")


def _policy_at(top: str) -> tuple[Policy, str | None]:
    """The policy, as far as its files can be read, and the fault if that matters to a guard."""
    try:
        return load_policy(Folder(top)), None
    except (GuardError, OSError) as error:
        fault = describe(error)
    lost = [os.path.join(top, POLICY_FILE)]
    try:
        policy = load_policy(None)
    except (GuardError, OSError):
        policy = Policy()
        lost += [user_policy_path(), machine_policy_path()]
    return policy, fault if any(map(_may_set_guards, lost)) else None


def _may_set_guards(path: str) -> bool:
    content = start_of(path, 1 << 20)
    if content is None:
        return os.path.lexists(path)
    text = content.replace(b"\0", b"").lower()
    words = ("guard]", "guards", "extends", "protected", "hosts", *Policy().guards)
    return any(word.encode() in text for word in words)
