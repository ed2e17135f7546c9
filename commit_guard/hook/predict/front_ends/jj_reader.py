"""Asking jj about a repository without changing it.

Even with --ignore-working-copy, jj rewrites a repository's link to its config when it finds that
the repository was copied. So it is shown a stand-in that has the same stores, and no such link.
"""

from __future__ import annotations

import os
import shutil
import sys

from commit_guard.core.errors import GuardError
from commit_guard.core.paths import config_home
from commit_guard.git.run import Process
from commit_guard.git.scratch import Scratch

STORES = ("store", "op_store", "op_heads", "index", "submodule_store")
# At the latest operation, jj neither takes a snapshot nor merges concurrent operations.
WITHOUT_EFFECTS = ("--ignore-working-copy", "--at-op=@", "--no-pager", "--color=never")


def workspace_around(folder: str) -> str | None:
    while not os.path.isdir(os.path.join(folder, ".jj")):
        folder, below = os.path.dirname(folder), folder
        if folder == below:
            return None
    return folder


class JjReader:
    def __init__(self, top: str, scratch: Scratch) -> None:
        self.top = top
        self.scratch = scratch
        self.folder = os.path.join(top, ".jj", "repo")
        if os.path.isfile(self.folder):  # a second workspace names the first one's
            self.folder = os.path.join(top, ".jj", _content(self.folder))
        store = os.path.join(self.folder, "store")
        target = _content(os.path.join(store, "git_target"))
        self.git_dir = os.path.realpath(os.path.join(store, target))

    def commits(self, revset: str, template: str = 'commit_id ++ "\\n"') -> str | None:
        return self._ask("log", "--no-graph", f"--revisions={revset}", f"--template={template}")

    def setting(self, key: str) -> str | None:
        value = self._ask("config", "get", "--", key)
        return value and value.strip()

    def _ask(self, *arguments: str) -> str | None:
        """The output of jj, or None if it is missing, fails, or cannot be shown the stand-in."""
        stand_in = self.scratch.new_folder()
        links = {name: os.path.join(stand_in, ".jj", "repo", name) for name in STORES}
        configs = [f"--config-file={path}" for path in self._configs() if os.path.isfile(path)]
        argv = ["jj", f"--repository={stand_in}", *WITHOUT_EFFECTS, *configs, *arguments]
        # Without the terminal's size, jj starts `tput` to ask for it.
        environment = {**os.environ, "COLUMNS": "80", "LINES": "24"}
        try:
            os.makedirs(os.path.join(stand_in, ".jj", "repo"))
            os.mkdir(state := os.path.join(stand_in, ".jj", "working_copy"))
            for name in ("type", "checkout"):
                shutil.copy(os.path.join(self.top, ".jj", "working_copy", name), state)
            for name, link in links.items():
                os.symlink(os.path.join(self.folder, name), link, target_is_directory=True)
            return Process(argv, environment, b"").output().decode(errors="replace")
        except (GuardError, OSError):
            return None
        finally:
            for link in filter(os.path.islink, links.values()):
                os.unlink(link)

    def _configs(self) -> list[str]:
        """Where jj keeps a repository's own settings: beside the user's, or formerly within it."""
        link = os.path.join(self.folder, "config-id")
        if not os.path.isfile(link):
            return [os.path.join(self.folder, "config.toml")]
        home = os.environ.get("APPDATA", "") if sys.platform == "win32" else config_home()
        return [os.path.join(home, "jj", "repos", os.path.basename(_content(link)), "config.toml")]


def _content(path: str) -> str:
    with open(path, "rb") as file:
        return os.fsdecode(file.read()).strip()
