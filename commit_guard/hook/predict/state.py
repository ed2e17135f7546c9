"""One work tree's index and HEAD, as they will be at some point of a command.

Git must run no program while we predict. Only plumbing is called, without a terminal and offline,
so no pager, editor, signer, diff or merge driver, credential helper or transport starts; git/run.py
turns the file system monitor off. That leaves hooks, which are turned off here, and clean filters,
which decide what a commit will hold: simulation.py chooses those that may run.
"""

import os
from collections.abc import Callable, Iterable
from functools import cache, cached_property

from commit_guard.gate.installed import project_hooks
from commit_guard.git.changes import identities
from commit_guard.git.repository import Repository
from commit_guard.git.run import Git
from commit_guard.git.scratch import Scratch
from commit_guard.hook.predict.git_call import INERT_VARIABLES, GitCall, as_options, config_entries
from commit_guard.shell.command import Status
from commit_guard.shell.interpreter import Shell

REPLAY_SETTINGS = (
    "core.splitIndex=false",  # the shared part would be written into the repository
    "core.safecrlf=false",
    "index.skipHash=true",  # hashing a large index takes a seventh as long as `git status`
)
# Hooks in the config are not found through core.hooksPath. These are the events that we can cause.
CONFIG_HOOKS_OFF = (
    "hook.post-index-change.enabled=false",
    "hook.reference-transaction.enabled=false",
)
# These move the file into a store of their own, and cannot be pointed elsewhere.
STORING_FILTERS = ("annex", "fat", "media")
PLACEHOLDER_IDENTITY = {
    f"GIT_{role}_{field}": "commit-guard"
    for role in ("AUTHOR", "COMMITTER")
    for field in ("NAME", "EMAIL")
}


class RepositoryState:
    """The repository is only read: new indexes and objects go to the scratch folder."""

    def __init__(
        self, repository: Repository, top: str | None, scratch: Scratch, shell: Shell, call: GitCall
    ) -> None:
        self.repository = repository
        self.top = top
        self.scratch = scratch
        self.shell = shell
        self.files = shell.files
        self.call = call
        self.is_new = False
        self.index_so_far = repository.index
        # Changes to the index that are made only once something reads it, each with its call.
        self.postponed: list[tuple[GitCall, Callable[[], object]]] = []
        # The clean filters that must not run here, and why files may turn out otherwise for that.
        self.disabled_filters: list[str] = []
        self.filter_guess: str | None = None
        # False while `index_so_far` is the repository's own, or is held by a prediction.
        self.may_edit_index = False
        self.objects: str | None = None
        self.merge_heads = repository.merge_heads()
        # The message that git offers for the next commit, if the command has replaced it.
        self.prepared_message: str | None = None
        # Branches that the command has made or moved, other than the current one.
        self.branches: dict[str, str | None] = {}
        self.tags: dict[str, str | None] = {}
        # ORIG_HEAD, and the branch that `-` stands for, if the command has changed them.
        self.original_head: str | None = None
        self.previous_branch: str | None = None
        self.predicted_commits: list[str] = []
        # What `git write-tree` has answered, and git with that index.
        self.written_trees: dict[str, Git] = {}
        self.stashes: list[list[tuple[str, str]]] = []
        # Why the index, or the history, may turn out otherwise.
        self.guess: str | None = None
        self.history_guess: str | None = None
        self._head: str | Callable[[], str] | None = repository.head
        self._branch: str | None = None
        self._identities: dict[object, Callable[[], tuple[str | None, str | None]]] = {}

    def updated_index(self) -> str:
        """Make the postponed changes, such as those of `git add`, and return the index file."""
        steps, current = self.postponed, self.call
        self.postponed = []
        try:
            while steps:
                self.call, step = steps[0]
                step()
                del steps[0]
        finally:
            # A step that failed stays, so that nothing is ever predicted without it.
            self.postponed, self.call = steps, current
        return self.index_so_far

    def postpone(self, step: Callable[[], object]) -> None:
        self.postponed.append((self.call, step))
        self.files.edits += 1

    def location(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.top or "", path))

    def note_work_tree_read(self) -> None:
        """Files that are staged now may reach the index with other content than we see."""
        if writer := self.files.unknown_writer:
            self.guess = self.guess or f"{writer} may change files before they are staged"
        self.guess = self.guess or self.filter_guess

    def unfollowed(self) -> Status:
        """Leave the index as it is: taking less out of it errs on the side of a finding."""
        self.guess = f"what `git {self.call.subcommand}` will do here is not known"
        return None

    def history(self) -> Git:
        """Git for questions about commits, refs and settings, which need no index."""
        return self.git(index=self.index_so_far)

    def git(self, *, index: str | None = None, work_tree: str | None = None) -> Git:
        """Git at the top of the work tree, for reading."""
        folder = work_tree or self.top or self.repository.git_dir
        if not os.path.isdir(folder):  # the command is yet to make it
            folder = self.scratch.new_folder()
        environment = self.call.inert_environment()
        environment["GIT_DIR"] = self.repository.git_dir
        environment["GIT_INDEX_FILE"] = index or self.updated_index()
        if self.top:
            environment["GIT_WORK_TREE"] = folder
        options = self.call.inert_options()
        if callable(self._head):  # its commit object may be written while this git is in use
            self.objects = self.objects or self.scratch.new_folder()
        if self.objects:
            real = self.repository.objects.replace("\\", "\\\\").replace('"', '\\"')
            alternates = [f'"{real}"', environment.get("GIT_ALTERNATE_OBJECT_DIRECTORIES")]
            environment["GIT_OBJECT_DIRECTORY"] = self.objects
            environment["GIT_ALTERNATE_OBJECT_DIRECTORIES"] = os.pathsep.join(
                filter(None, alternates)
            )
            options += as_options(REPLAY_SETTINGS)
        options += as_options(settings_without_effects(self.objects, self.disabled_filters))
        return Git(folder, environment, options)

    def object_writer(self, index: str | None = None) -> Git:
        """Git that may read files through their filters, and write objects and a scratch index."""
        self.objects = self.objects or self.scratch.new_folder()
        return self.git(index=index)

    def index_writer(self) -> Git:
        """Git that may change this state's index."""
        index = self.updated_index()
        if not self.may_edit_index:
            self.index_so_far, self.may_edit_index = self.scratch.copy_of_index(index), True
        self.files.edits += 1
        return self.object_writer()

    def side_index(self, tree: str | None = None) -> Git:
        """Git with an index of its own: a copy of the current one, or one read from `tree`."""
        git = self.object_writer(self.scratch.copy_of_index(self.updated_index()))
        if tree:
            git.run("read-tree", "--reset", tree)
        return git

    @property
    def head(self) -> str | None:
        if callable(self._head):
            self._head = self._head()
        return self._head

    @property
    def head_tree(self) -> str:
        return self.head or self.repository.empty_tree

    def next_parents(self) -> list[str]:
        return [self.head, *self.merge_heads] if self.head else []

    def move_head(self, commit: str | None) -> None:
        self._head, self.merge_heads, self.prepared_message = commit, [], ""
        self.files.edits += 1

    def record_commit(self, index: str, parents: list[str], message: str, author: str) -> None:
        """The commit object is written only if a later step looks at it."""

        def write() -> str:
            git = self.object_writer(self.scratch.copy_of_index(index))
            name, _, address = author.partition(" <")
            git.env.update(PLACEHOLDER_IDENTITY)
            if name:
                git.env.update(GIT_AUTHOR_NAME=name, GIT_AUTHOR_EMAIL=address.rstrip(">"))
            links = [word for parent in parents for word in ("-p", parent)]
            tree, text = git.text("write-tree"), message.replace("\0", "").encode(errors="replace")
            commit = git.text("commit-tree", "--no-gpg-sign", *links, tree, stdin=text)
            self.predicted_commits.append(commit)
            return commit

        self.move_head(None)
        self._head = write
        self.may_edit_index = False

    @property
    def branch(self) -> str:
        """Empty when HEAD is detached."""
        if self._branch is None:
            ref = self.history().ask("symbolic-ref", "-q", "HEAD") or ""
            self._branch = ref.removeprefix("refs/heads/")
        return self._branch

    def enter_branch(self, name: str) -> None:
        if self.branch:
            self.branches[self.branch] = self.head
        self.branches.pop(name, None)
        self.previous_branch, self._branch = self.branch, name

    def resolve(self, revision: str) -> str | None:
        """The commit that a name will stand for."""
        if revision == "-":
            revision = self.previous_branch or "@{-1}"
        name = revision.partition("~")[0].partition("^")[0]
        start: str | None = name
        short = name.removeprefix("refs/heads/")
        if (tag := name.removeprefix("refs/tags/")) in self.tags:
            start = self.tags[tag]
        elif short in self.branches:
            start = self.branches[short]
        elif name == "ORIG_HEAD" and self.original_head:
            start = self.original_head
        elif name in ("HEAD", "@") or (name and self._is_current(short)):
            start = self.head
            if revision == name:
                return start
        if not start or start.startswith("-"):
            return None
        git, target = self.history(), start + revision[len(name) :]
        if target.startswith(":/"):  # it would take a suffix for part of the text to look for
            target = git.ask("rev-parse", "--verify", "-q", target) or ":"
        return git.ask("rev-parse", "--verify", "-q", f"{target}^{{commit}}")

    def _is_current(self, branch: str) -> bool:
        """Git is not asked for the current branch while it can resolve the name itself."""
        return branch == (self._branch if self._head == self.repository.head else self.branch)

    def setting(self, key: str) -> str | None:
        return next(reversed(self.settings(key)), None)

    def settings(self, key: str) -> list[str]:
        """Each value that the key has, weakest first."""
        key = key.lower()
        values = [value for name, value in self._config if name == key]
        return [*values, self.call.settings[key]] if key in self.call.settings else values

    @cached_property
    def hooks(self) -> str:
        """The folder of the project's own hooks."""
        return project_hooks(self.repository)

    @cached_property
    def _config(self) -> list[tuple[str, str]]:
        return config_entries(self.repository.git)

    def identities(self) -> tuple[str | None, str | None]:
        """The author and the committer that git would record."""
        return self.ask_for_identities()()

    def ask_for_identities(self) -> Callable[[], tuple[str | None, str | None]]:
        """Git works on the answer meanwhile, and gives each answer once."""
        key = (*self.call.inert_options(), *map(self.call.variable, INERT_VARIABLES))
        if key not in self._identities:
            process = self.history().start("var", "-l")
            self._identities[key] = cache(lambda: identities(process.output()))
        return self._identities[key]


def settings_without_effects(
    scratch: str | None, disabled_filters: Iterable[str] = ()
) -> list[str]:
    """Git LFS's filter stores the file and installs its hooks, which `scratch` then receives."""
    settings = [*CONFIG_HOOKS_OFF]
    if scratch:
        settings += [f"core.hooksPath={scratch}/hooks", f"lfs.storage={scratch}/lfs"]
    for name in (*STORING_FILTERS, *disabled_filters):
        settings += [f"filter.{name}.{key}=" for key in ("clean", "process", "required")]
    return settings
