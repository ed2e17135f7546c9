"""The policy: the machine's file, the user's, and a repository's, in that order. None is needed."""

from __future__ import annotations

import os
import posixpath

from commit_guard.core import paths
from commit_guard.core.errors import GuardError, describe
from commit_guard.core.policy.keys import KEYS, TABLES_THAT_A_REPOSITORY_CANNOT_LOOSEN
from commit_guard.core.policy.kinds import BLOCK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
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
MOST_NESTED_FILES = 10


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
        self.binds_defaults = False  # whether what this policy leaves unset is fixed too
        self.known_values: Sequence[Any] = ()
        self.replaced_files: dict[str, bytes] = {}  # what `read` gives in place of the real ones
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
        if path in self.replaced_files:
            return self.replaced_files[path]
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

    `required` locates a file that has the power of the machine's, and binds the defaults too.
    """
    policy = Policy(files)
    if apply_file(policy, *on_disk(machine_policy_path())):
        policy.machine = policy.copy()
    if required:
        _apply_named(policy, *required)
        # No check reads this key, so it is bound here.
        if "allow.from_pull_requests" not in policy.sources:
            policy.set("allow.from_pull_requests", False, "--require")
        policy.machine = policy.copy()
        policy.machine.binds_defaults = True
    apply_file(policy, *on_disk(user_policy_path()))
    if files:
        apply_file(policy, files, POLICY_FILE)
    if config:
        _apply_named(policy, *on_disk(config))
    return policy


def _apply_named(policy: Policy, files: Files, path: str) -> None:
    if not apply_file(policy, files, path):
        raise GuardError(f"the policy file {files.label(path)} does not exist")


def apply_file(policy: Policy, files: Files, path: str) -> bool:
    """Apply a file, and those that it extends, over what was read before. False if it is absent."""
    content = files.read(path)
    if content is None:
        return False
    from_repository = files is policy.repository_files
    for label, values in _with_extended(policy, files, path, content, MOST_NESTED_FILES):
        if from_repository:
            _require_inside(values.get("secrets.known_from", []), label)
        for key, value in values.items():
            kind, earlier = KEYS[key], policy.value(key)
            protects_the_user = key.startswith(TABLES_THAT_A_REPOSITORY_CANNOT_LOOSEN)
            is_fixed = policy.is_fixed(key) or (from_repository and protects_the_user)
            merge = kind.merge_without_loosening if is_fixed else kind.merge
            merged = merge(earlier, value)
            if merged != earlier or not is_fixed:
                policy.set(key, merged, label)
    return True


def _require_inside(names: list[str], label: str) -> None:
    """Otherwise a cloned repository could have any file of the user's read."""
    for name in names:
        if paths.leaves_folder(name):
            raise GuardError(
                f"{label}: 'secrets.known_from' names {name}, which is outside the repository."
                " Only your own policy may do that."
            )


def _with_extended(
    policy: Policy, files: Files, path: str, content: bytes, depth_left: int
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each file's label and values, those that it extends first."""
    from commit_guard.core.policy.parsing import parse_policy

    label = files.label(path)
    if not depth_left:
        raise GuardError(f"{label} extends itself, directly or through other files.")
    extended, values = parse_policy(content, label)
    for name in extended:
        other_files, other_path = _located(policy, files, path, name)
        if other_files is policy.repository_files:
            policy.extended_paths.append(other_path)
        else:
            policy.outside_paths |= {other_files.label(other_path)}
        other = other_files.read(other_path)
        if other is None:
            raise GuardError(
                f"{label} extends {other_files.label(other_path)}, which is missing. A file in the"
                " repository must be committed to it, and not to a submodule."
            )
        yield from _with_extended(policy, other_files, other_path, other, depth_left - 1)
    yield label, values


def _located(policy: Policy, files: Files, path: str, name: str) -> tuple[Files, str]:
    """A file of the repository comes from where its policy does. Any other is read from disk."""
    name = os.path.expanduser(name).replace("\\", "/")
    joined = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
    if not (os.path.isabs(name) or joined.startswith("../")):
        return files, joined
    top = files.work_tree()
    if files is policy.repository_files and not os.path.exists(os.path.join(top, joined)):
        top = paths.main_work_tree(top)  # a linked work tree may lie anywhere
    return on_disk(os.path.join(top, joined))
