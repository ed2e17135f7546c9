"""A jj workspace as it will be at some point of a command.

Its working copy is a commit, `@`, which takes in every file that is not ignored. The state's index
stands for that commit, and its HEAD for the commit's parent.
"""

from __future__ import annotations

import os
import shutil
import sys

from commit_guard.core.errors import GuardError
from commit_guard.core.paths import config_home
from commit_guard.git.revisions import commits_to_push
from commit_guard.git.run import Process
from commit_guard.git.scratch import Scratch
from commit_guard.hook.predict.git_call import GitCall
from commit_guard.hook.predict.message import of_commit
from commit_guard.hook.predict.simulation import Simulation, configured_filters
from commit_guard.hook.predict.state import RepositoryState
from commit_guard.hook.predict.steps.add import replay_add
from commit_guard.shell.command import Command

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
    """Asks jj about a repository without changing it.

    Even with --ignore-working-copy, jj rewrites a repository's link to its config when it finds
    that the repository was copied. So it is shown a stand-in with the same stores, and no link.
    """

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


def workspace_at(simulation: Simulation, command: Command, folder: str) -> JjWorkspace:
    """The workspace around a folder. If there is none, the command may yet make one."""
    top = workspace_around(folder)
    known: JjWorkspace | None = simulation.jj_workspaces.get(top or folder)
    reader = known.reader if known else None
    if top and not known:
        reader = JjReader(top, simulation.scratch)
    git = command.running(["git"], folder)
    if reader and reader.git_dir != os.path.join(reader.top, ".git"):
        git.environment.update(GIT_DIR=reader.git_dir, GIT_WORK_TREE=reader.top)
    call = GitCall(git, backslash_paths=simulation.shell.backslash_paths)
    call.subcommand = "add"
    state = simulation.state_with_work_tree(call)
    workspace = simulation.jj_workspaces[top or folder] = known or JjWorkspace(state, reader)
    return workspace


class JjWorkspace:
    def __init__(self, state: RepositoryState, reader: JjReader | None) -> None:
        self.state = state
        self.reader = reader
        # `@` as it is on disk, before the command. None if jj cannot be asked.
        self.first_commit = (reader and (reader.commits("@") or "").strip()) or None
        self.description: str | None = None
        self.author: str | None = None
        # How many times the command has finished `@` and begun another on top of it.
        self.commits_made = 0
        # Where the command has put bookmarks, as revsets of the repository on disk.
        self.bookmarks: dict[str, str] = {}
        self.has_bookmark_on_working_copy = False
        # jj stores files as they are, whatever git's attributes say.
        state.disabled_filters = configured_filters(state.repository, only_its_own=False)
        state.filter_guess = None
        if self.first_commit:
            self._start_from(self.first_commit)

    def _start_from(self, commit: str) -> None:
        state = self.state
        parents, self.author, self.description = of_commit(state, commit)
        state.postpone(lambda: state.index_writer().run("read-tree", "--reset", commit))
        # Git's HEAD is the same only where it shares the folder. The policy is read from there.
        state.repository.head = parents[0] if parents else None
        state.move_head(state.repository.head)
        state.merge_heads = parents[1:]

    def take_snapshot(self) -> None:
        state = self.state
        tracked = self.setting("snapshot.auto-track", "all()")
        if tracked not in ("all()", "none()"):
            state.guess = "which new files jj is set to track is not known, so all were assumed"
        pathspecs = [":/"]
        if self.reader and not os.path.exists(os.path.join(self.reader.top, ".jj", ".gitignore")):
            pathspecs.append(":(top,exclude).jj")
        replay_add(state, ["--update" if tracked == "none()" else "--all"], pathspecs)

    def setting(self, key: str, default: str) -> str:
        return (self.reader and self.reader.setting(key)) or default

    def published_commits(self) -> list[str]:
        """`@` itself if a remote has it, as after `jj edit`: what it held there is not new."""
        first = self.first_commit
        return [first] if first and not commits_to_push(self.state.history(), [first]) else []

    def begin_next(self, description: str | None) -> None:
        self.commits_made += 1
        self.description = description
        self.has_bookmark_on_working_copy = False

    def on_disk(self, revset: str) -> str:
        """The same revision, named as it is before the command has made its commits."""
        if revset.rstrip("-") != "@":
            return revset
        return "@" + revset[1 + self.commits_made :]
