"""Finding the clones under a folder, and the list of those that were gated in bulk."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from commit_guard.core.edits import Plan
from commit_guard.core.errors import GuardError, describe
from commit_guard.gate.installed import global_script_path, read_file
from commit_guard.git.repository import Repository
from commit_guard.git.run import Git
from commit_guard.install.gate.folders import git_in, set_list

# Package managers keep clones in these, in which nobody commits.
SKIPPED_FOLDERS = {"node_modules", "site-packages", ".venv", ".cache", ".cargo", ".terraform"}


def clones_under(top: str) -> list[str]:
    """Each clone under a folder, nested ones too. Links to folders are not followed."""
    if not os.path.isdir(top):
        raise GuardError(f"{top} is not a folder.")
    found = []
    for folder, folders, files in os.walk(os.path.abspath(top)):
        if ".git" in folders or ".git" in files:
            found.append(folder)
        folders[:] = sorted(set(folders) - SKIPPED_FOLDERS - {".git"})
    if not found:
        raise GuardError(f"there is no git repository under {os.path.abspath(top)}.")
    return found


class Batch:
    """One action, taken once in each repository. A failure in one does not stop the others."""

    def __init__(
        self, git: Git, folders: Iterable[str], action: Callable[[Repository], list[str]]
    ) -> None:
        self.lines: list[str] = []
        self.failures: list[str] = []
        self.done: set[str] = set()
        for folder in folders:
            try:
                repository = Repository(git_in(folder, git))
                if (git_folder := os.path.realpath(repository.common_dir)) not in self.done:
                    self.lines += action(repository)
                    self.done.add(git_folder)
            except (GuardError, OSError) as error:
                self.failures.append(f"{folder}: {describe(error)}")

    def report(self, more_lines: list[str]) -> list[str]:
        if self.failures:
            raise GuardError("\n".join([*self.failures, *self.lines, *more_lines]))
        return self.lines + more_lines


def list_path() -> Path:
    return Path(global_script_path()).with_name("clones")


def listed() -> set[str]:
    """The git folder of each listed clone that still exists."""
    lines = os.fsdecode(read_file(str(list_path()))).splitlines()
    return set(map(os.path.realpath, filter(os.path.isdir, lines)))


def set_listed(plan: Plan, git_folders: Iterable[str]) -> None:
    set_list(plan, list_path(), set(git_folders), "the clones for `uninstall git --global`")
