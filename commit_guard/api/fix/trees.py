"""Trees with some versions of files replaced."""

import os
from collections.abc import Mapping

from commit_guard.api.fix.files import Version
from commit_guard.api.fix.objects import TREE_MODE, Objects
from commit_guard.git.file_versions import Entry


class TreeRewriter:
    """It reads only the folders on the way to a replaced file, and each of their trees once."""

    def __init__(self, objects: Objects, replacements: Mapping[Version, Entry | None]) -> None:
        self._objects = objects
        self._replacements = replacements
        self._folders = {folder for version in replacements for folder in _folders_of(version.path)}
        self._done: dict[tuple[str, str], str | None] = {}

    def rewritten(self, tree: str) -> str:
        return self._folder("", tree) or self._objects.write_tree({})

    def _folder(self, prefix: str, tree: str) -> str | None:
        """None if its last file is left out."""
        if prefix not in self._folders:
            return tree
        if (prefix, tree) not in self._done:
            old = self._objects.read_tree(tree)
            new = {
                name: replacement
                for name, entry in old.items()
                if (replacement := self._entry(prefix + os.fsdecode(name), entry))
            }
            if new == old:
                self._done[prefix, tree] = tree
            else:
                self._done[prefix, tree] = self._objects.write_tree(new) if new else None
        return self._done[prefix, tree]

    def _entry(self, path: str, entry: Entry) -> Entry | None:
        if entry.mode != TREE_MODE:
            return self._replacements.get(Version(path, entry), entry)
        tree = self._folder(f"{path}/", entry.id)
        return Entry(TREE_MODE, tree) if tree else None


def _folders_of(path: str) -> list[str]:
    """For `a/b/c`, these are the top (an empty text), `a/` and `a/b/`."""
    return ["", *(path[: at + 1] for at, character in enumerate(path) if character == "/")]
