"""Keeping git from running programs while we predict.

Only plumbing is called, without a terminal and offline, so no pager, editor, signer, diff or merge
driver, credential helper or transport starts; git/run.py turns the file system monitor off. That
leaves hooks, which are turned off here, and clean filters, which decide what a commit will hold.
"""

import os
from collections.abc import Iterable

from commit_guard.core.errors import GuardError
from commit_guard.core.paths import is_within
from commit_guard.git.repository import Repository

# Hooks in the config are not found through core.hooksPath. These are the events that we can cause.
CONFIG_HOOKS_OFF = (
    "hook.post-index-change.enabled=false",
    "hook.reference-transaction.enabled=false",
)
# These move the file into a store of their own, and cannot be pointed elsewhere.
STORING_FILTERS = ("annex", "fat", "media")
FILTER_KEYS = r"^(filter\..*\.(clean|process)|lfs\.extension\..*)$"
# What `git-crypt init` and `git lfs install --local` write.
STOCK_FILTER_COMMANDS = ('"git-crypt" clean', "git-lfs filter-process", "git-lfs clean -- %f")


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


def is_project(repository: Repository, project: str) -> bool:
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
