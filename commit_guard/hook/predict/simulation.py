"""Every repository that one reading of a command touches, and what it is expected to do there."""

from __future__ import annotations

import os

from commit_guard.core.errors import GuardError
from commit_guard.core.paths import is_within, work_tree_around
from commit_guard.git.repository import Repository
from commit_guard.git.run import Git, GitError
from commit_guard.hook.predict.git_call import GitCall, as_options
from commit_guard.hook.predict.state import RepositoryState, settings_without_effects
from commit_guard.shell.syntax import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from commit_guard.git.scratch import Scratch
    from commit_guard.hook.predict.prediction import Prediction
    from commit_guard.shell.command import Command, Status
    from commit_guard.shell.interpreter import Shell

FILTER_KEYS = r"^(filter\..*\.(clean|process)|lfs\.extension\..*)$"
# What `git-crypt init` and `git lfs install --local` write.
STOCK_FILTER_COMMANDS = ('"git-crypt" clean', "git-lfs filter-process", "git-lfs clean -- %f")


class NoRepository(Exception):
    """Git seems to have nothing to work on there, and to fail."""


class UnknownFolder(NoRepository):
    """Where git would run cannot be known without running the command."""


class Simulation:
    """`project` is the folder that the agent works in.

    `run_front_end` follows a program that works through git, such as `git-town`.
    """

    def __init__(
        self,
        shell: Shell,
        scratch: Scratch,
        project: str,
        run_front_end: Callable[[Simulation, Command], Status],
    ) -> None:
        self.run_front_end = run_front_end
        self.project = os.path.realpath(work_tree_around(project) or project)
        self.shell = shell
        self.scratch = scratch
        self.predictions: list[Prediction] = []
        self.repositories: dict[tuple[str, ...], Repository | None] = {}
        self.states: dict[tuple[str, str | None], RepositoryState] = {}
        # Work trees that the command makes, by their top folder.
        self.made: dict[str, RepositoryState] = {}
        # What `git config` has set so far: the repository (None for all), the key, the value.
        self.stored_settings: list[tuple[str | None, str, str]] = []
        # A step that we could not follow. It matters only if something is committed after it.
        self.failure: Exception | None = None
        self.recordings = 0
        # What front_ends/jj_workspace.py knows of each workspace, by its folder.
        self.jj_workspaces: dict[str, Any] = {}

    def will_record(self) -> None:
        """Announce a step that commits or publishes. From here on, a failure blocks the command."""
        self.recordings += 1
        if self.failure:
            raise self.failure

    def add_prediction(self, prediction: Prediction, state: RepositoryState | None) -> Prediction:
        self.shell.branches.state_matters()
        self.predictions.append(prediction)
        if state:
            prediction.top, prediction.is_new_repository = state.top, state.is_new
            state.may_edit_index = False
        return prediction

    def state(self, call: GitCall) -> RepositoryState:
        location = call.location()
        if UNKNOWN in call.cwd + "".join(location.values()):
            raise UnknownFolder
        if not self.shell.files.is_folder(call.cwd):
            raise NoRepository
        state = self._locate(call, location)
        owners = (None, state.repository.common_dir)
        stored = {key: value for owner, key, value in self.stored_settings if owner in owners}
        call.settings = stored | call.settings
        state.call = call
        return state

    def state_with_work_tree(self, call: GitCall) -> RepositoryState:
        state = self.state(call)
        if state.top is None:
            raise NoRepository
        return state

    def make(
        self, call: GitCall, top: str, repository: Repository | None = None
    ) -> RepositoryState:
        """A work tree that does not exist yet: of `repository`, or of a new one."""
        is_new = repository is None
        if repository is None:
            folder = self.scratch.new_folder()
            git = Git(folder, call.inert_environment())
            git.run(*as_options(settings_without_effects(folder)), "init", "--quiet", "--template=")
            repository = Repository(git)
        self.shell.files.make_folder(os.path.join(top, ".git"))
        state = self.made[top] = self._new_state(repository, top, call)
        state.is_new = is_new
        return state

    def _locate(self, call: GitCall, location: dict[str, str]) -> RepositoryState:
        repository = self._on_disk(call, location)
        around = [top for top in self.made if (call.cwd + os.sep).startswith(top + os.sep)]
        nearest = max(around, key=len, default="")
        is_disk_nearer = repository and len(repository.top or "") > len(nearest)
        is_disk_named = repository and location
        if nearest and not (is_disk_nearer or is_disk_named):
            return self.made[nearest]
        if repository is None:
            writer = self.shell.files.unknown_writer
            if not writer:
                raise NoRepository
            state = self.make(call, call.cwd)
            state.guess = f"there is no repository here unless {writer} makes one"
            return state
        key = (repository.index, repository.top)
        if key not in self.states:
            self.states[key] = self._new_state(repository, repository.top, call)
        return self.states[key]

    def _new_state(self, repository: Repository, top: str | None, call: GitCall) -> RepositoryState:
        state = RepositoryState(repository, top, self.scratch, self.shell, call)
        if not _is_project(repository, self.project):
            state.disabled_filters = configured_filters(repository, only_its_own=True)
        if state.disabled_filters:
            state.filter_guess = "the clean filters of another repository were not run"
        return state

    def _on_disk(self, call: GitCall, location: dict[str, str]) -> Repository | None:
        folder = call.cwd
        while not os.path.isdir(folder):
            folder = os.path.dirname(folder)
        key = (folder, *map("=".join, location.items()))
        if key not in self.repositories:
            git = Git(folder, call.inert_environment() | location, call.inert_options())
            try:
                self.repositories[key] = Repository(git)
            except GitError:
                if _looks_like_a_repository(folder, location):
                    raise
                self.repositories[key] = None
        return self.repositories[key]


def _looks_like_a_repository(folder: str, location: dict[str, str]) -> bool:
    """Whether git's failure here is a fault, rather than the answer that there is no repository."""
    if git_dir := location.get("GIT_DIR"):
        return os.path.isfile(os.path.join(git_dir, "HEAD"))
    return bool(work_tree_around(folder)) or os.path.isfile(os.path.join(folder, "HEAD"))


def _is_project(repository: Repository, project: str) -> bool:
    """Whether this is the repository of the work tree `project`, or of one of its submodules.

    Any other is one that the command chose, so its own config must start no program: the user has
    approved nothing yet.
    """
    git_dir = os.path.join(project, ".git")
    if os.path.isfile(git_dir):  # a linked work tree, or a submodule
        with open(git_dir, "rb") as link:
            target = os.fsdecode(link.read()).removeprefix("gitdir:").strip()
        git_dir = os.path.realpath(os.path.join(project, target))
    return is_within(repository.common_dir, git_dir) or repository.git_dir == git_dir


def configured_filters(repository: Repository, *, only_its_own: bool) -> list[str]:
    """The names of the clean filters. Its own are those that neither the user nor a tool wrote."""
    listing = repository.git.ask("config", "-z", "--show-scope", "--get-regexp", FILTER_KEYS)
    fields = (listing or "").split("\0")[:-1]
    names = []
    for scope, entry in zip(fields[::2], fields[1::2], strict=True):
        key, _, command = entry.partition("\n")
        is_its_own = scope in ("local", "worktree") and command not in STOCK_FILTER_COMMANDS
        if is_its_own or not only_its_own:
            section, _, rest = key.partition(".")
            names.append("lfs" if section == "lfs" else rest.rpartition(".")[0])
    if any("=" in name for name in names):  # `git -c` would split the name there
        raise GuardError(f"a filter of {repository.git_dir} has `=` in its name.")
    return list(dict.fromkeys(names))
