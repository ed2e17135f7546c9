"""Applying one policy file, and the files that it extends, over what was read before."""

from __future__ import annotations

import os
import posixpath

from commit_guard.core import paths
from commit_guard.core.errors import GuardError
from commit_guard.core.policy import Folder
from commit_guard.core.policy.keys import KEYS, TABLES_THAT_A_REPOSITORY_CANNOT_LOOSEN
from commit_guard.core.policy.parsing import parse_policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from commit_guard.core.policy import Files, Policy

MOST_NESTED_FILES = 10


def apply_file(policy: Policy, files: Files, path: str, content: bytes) -> None:
    from_repository = files is policy.repository_files
    for label, values in _with_extended(policy, files, path, content, MOST_NESTED_FILES):
        if from_repository:
            _require_inside(values.get("secrets.known_from", []), label)
        for key, value in values.items():
            kind, earlier = KEYS[key], policy.value(key)
            is_fixed = policy.is_fixed(key) or (
                from_repository and key.startswith(TABLES_THAT_A_REPOSITORY_CANNOT_LOOSEN)
            )
            merge = kind.merge_without_loosening if is_fixed else kind.merge
            merged = merge(earlier, value)
            if merged != earlier or not is_fixed:
                policy.set(key, merged, label)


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
    folder, file = os.path.split(os.path.normpath(os.path.join(top, joined)))
    return Folder(folder), file
