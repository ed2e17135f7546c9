"""The policy: the machine's file, the user's, and a repository's, in that order. None is needed."""

from __future__ import annotations

import os

from commit_guard.core import paths
from commit_guard.core.errors import GuardError, describe
from commit_guard.core.policy.keys import KEYS
from commit_guard.core.policy.kinds import BLOCK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Protocol

    class Files(Protocol):
        """A repository's files, on disk or in a commit. Paths are relative to its top."""

        def read(self, path: str) -> bytes | None: ...
        def names(self, folder: str) -> list[str]: ...
        def label(self, path: str) -> str: ...
        def work_tree(self) -> str: ...


POLICY_FILE = ".commit-guard.toml"
OWN_FOLDER = ".commit-guard"
KNOWN_FINDINGS_FILE = f"{OWN_FOLDER}/baseline"
# One file for each allowed value, named by its fingerprint, so that branches never conflict.
ALLOW_FOLDER = f"{OWN_FOLDER}/allowed"
BASELINE_FILE = ".secrets.baseline"  # detect-secrets' own


class Policy:
    """One dictionary for each table of the file, with every key filled in.

    `sources` has the files that set each key. `machine` is the part that no later file can loosen:
    the machine's file and a required one, if there is either.

    `known_values` are the user's own secrets. There are none where the work under check may be a
    stranger's, who could use the check to test guesses.
    """

    def __init__(self, repository_files: Files | None = None) -> None:
        self.repository_files = repository_files
        self.machine: Policy | None = None
        self.is_first_push = False  # then no baseline exempts a secret
        self.known_values: Sequence[Any] = ()
        self.sources: dict[str, list[str]] = {}
        # The files that were extended: those in the repository, and the others.
        self.extended_paths: list[str] = []
        self.outside_paths: frozenset[str] = frozenset()
        self.tables: dict[str, dict[str, Any]] = {}
        for key, kind in KEYS.items():
            table, _, name = key.rpartition(".")
            self.tables.setdefault(table, {})[name] = kind.default
        self.allow = self.tables["allow"]
        self.secrets = self.tables["secrets"]
        self.attribution = self.tables["attribution"]
        self.files = self.tables["files"]
        self.message = self.tables["message"]
        self.agent = self.tables["agent"]
        self.guards = self.tables["guards"]

    def value(self, key: str) -> Any:
        table, _, name = key.rpartition(".")
        return self.tables[table][name]

    def set(self, key: str, value: Any, source: str) -> None:
        table, _, name = key.rpartition(".")
        self.tables[table][name] = value
        self.sources.setdefault(key, []).append(source)

    def copy(self) -> Policy:
        """The values as they stand. Merging makes new lists, so the two can share them."""
        copy = Policy(self.repository_files)
        for key, sources in self.sources.items():
            for source in sources:
                copy.set(key, self.value(key), source)
        return copy

    def is_fixed(self, key: str) -> bool:
        """Whether the machine's file sets the key, so that no later file can loosen it."""
        return bool(self.machine and key in self.machine.sources)

    def level(self, check: str, rule: str, default: str = BLOCK) -> str:
        levels = self.value("levels")
        return str(levels.get(rule) or levels.get(check, default))

    def read(self, path: str) -> bytes | None:
        """A file from the place that the policy itself came from, such as the baseline."""
        return self.repository_files.read(path) if self.repository_files else None

    def allowed_fingerprints(self) -> frozenset[str]:
        files = self.repository_files
        return frozenset(files.names(ALLOW_FOLDER) if files else ())

    def depends_on(self, path: str) -> bool:
        """Whether a change to this file of the repository could change what is allowed."""
        return is_policy_path(path) or path in self.extended_paths


def is_policy_path(path: str) -> bool:
    return path in (POLICY_FILE, BASELINE_FILE, OWN_FOLDER) or path.startswith(f"{OWN_FOLDER}/")


class Folder:
    """Files on disk."""

    def __init__(self, top: str) -> None:
        self.top = top

    def read(self, path: str) -> bytes | None:
        try:
            with open(self.label(path), "rb") as file:
                return file.read()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise GuardError(describe(error)) from None

    def names(self, folder: str) -> list[str]:
        path = self.label(folder)
        return os.listdir(path) if os.path.isdir(path) else []

    def label(self, path: str) -> str:
        return os.path.join(self.top, path)

    def work_tree(self) -> str:
        return self.top


def user_policy_path() -> str:
    return os.path.join(paths.config_folder(), "config.toml")


def machine_policy_path() -> str:
    return os.path.join(paths.machine_folder(), "config.toml")


def folder_around(start: str) -> Folder:
    """The top of the work tree that holds `start`, or else `start`. Needs no git."""
    return Folder(paths.work_tree_around(start) or os.path.abspath(start))


def on_disk(path: str) -> tuple[Files, str]:
    folder, name = os.path.split(os.path.abspath(path))
    return Folder(folder), name


def load_policy(
    files: Files | None, config: str | None = None, required: tuple[Files, str] | None = None
) -> Policy:
    """`files` hold the repository's policy. `config` is a file on disk, which is read last.

    `required` locates a file that has the power of the machine's.
    """
    policy = Policy(files)
    if _apply(policy, *on_disk(machine_policy_path())):
        policy.machine = policy.copy()
    if required:
        _apply_named(policy, *required)
        policy.machine = policy.copy()
    _apply(policy, *on_disk(user_policy_path()))
    if files:
        _apply(policy, files, POLICY_FILE)
    if config:
        _apply_named(policy, *on_disk(config))
    return policy


def _apply_named(policy: Policy, files: Files, path: str) -> None:
    if not _apply(policy, files, path):
        raise GuardError(f"the policy file {files.label(path)} does not exist")


def _apply(policy: Policy, files: Files, path: str) -> bool:
    """Returns whether the file exists."""
    content = files.read(path)
    if content is None:
        return False
    from commit_guard.core.policy.layers import apply_file

    apply_file(policy, files, path, content)
    return True
