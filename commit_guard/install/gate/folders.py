"""Writing and removing the gate's script, and the hook files of each kind of folder.

`core.hooksPath` can put hooks in the work tree, or in a folder that many repositories share.
"""

import os
import time
from pathlib import Path

from commit_guard.core.edits import Plan, remove_if_empty, write
from commit_guard.core.errors import GuardError
from commit_guard.gate.hook_files import add_to_hook, remove_from_hooks
from commit_guard.gate.installed import (
    COMMIT_EVENT,
    INSTALLED_EVENTS,
    hooks_setting,
    is_in_git_folder,
    is_in_work_tree,
    local_script_path,
    project_hooks,
    read_file,
)
from commit_guard.git.repository import Repository
from commit_guard.git.run import Git, GitError
from commit_guard.install.gate.forwarding import add_forwarding, needs_forwarding, remove_forwarding

# In a shared folder: the script of each repository that still needs the hooks.
USERS_FILE = ".commit-guard-users"
USERS = "the repositories that need this folder's hooks"
# Before each line with which 0.2 hid its hooks in a work tree.
EXCLUDE_MARK = b"# commit-guard\n"
# Beside the script of a clone that is yet to add itself to the list. It holds the list's path.
UNLISTED_FILE = "unlisted"
LOCATION = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


def add_script(plan: Plan, path: Path, text: str) -> None:
    content = os.fsencode(text)
    # The script's time marks where existing history ends, so an upgrade keeps it.
    since = path.stat().st_mtime if path.exists() else None
    from_future = since is not None and since > time.time()
    if content != read_file(str(path)) or from_future:
        plan.add(f"{'renew' if since else 'add'} {path}", lambda: write(path, content))
        if since and not from_future:
            plan.steps.append(lambda: os.utime(path, (since, since)))


def remove_script(plan: Plan, path: Path) -> None:
    if path.exists():
        plan.add(
            f"remove {path}",
            path.unlink,
            lambda: path.with_name(UNLISTED_FILE).unlink(missing_ok=True),
            lambda: remove_if_empty(path.parent),
        )


def git_in(folder: str, git: Git) -> Git:
    """Git for the repository in `folder`, whichever one the environment names."""
    return Git(folder, {key: value for key, value in git.env.items() if key not in LOCATION})


def work_trees(repository: Repository) -> list[Repository]:
    """This work tree and the linked ones: one for each hooks folder that they use."""
    found = {project_hooks(repository): repository}
    for line in repository.git.text("worktree", "list", "--porcelain").split("\n"):
        if line.startswith("worktree ") and os.path.isdir(path := line.removeprefix("worktree ")):
            try:
                tree = Repository(git_in(path, repository.git))
            except GitError:
                continue  # moved or broken, so no commit can be made there
            if tree.top and tree.common_dir == repository.common_dir:
                found.setdefault(project_hooks(tree), tree)
    return list(found.values())


def why_hooks_are_off(repository: Repository) -> tuple[str, str] | None:
    """The cause and its fix, if git can run no hook file at all."""
    scope, value = hooks_setting(repository.git)
    if value is None or (value and not _is_or_is_below_a_file(Path(project_hooks(repository)))):
        return None
    cause = f"core.hooksPath is {value or 'empty'}, which turns hooks off"
    if scope == "command":
        return f"{cause} in this environment", "upgrade to git 2.54, or use your own terminal"
    return cause, f"git config --{scope} --unset core.hooksPath"


def _is_or_is_below_a_file(folder: Path) -> bool:
    return any(path.exists() and not path.is_dir() for path in (folder, *folder.parents))


def add_hook_files(plan: Plan, repository: Repository) -> None:
    """For a git without hooks in its config, which has only these files."""
    trees = work_trees(repository)
    forwards = any(map(needs_forwarding, trees))
    if forwards:
        add_forwarding(plan, repository)
        trees = [tree for tree in trees if hooks_setting(tree.git)[0] in ("worktree", "command")]
    else:
        remove_forwarding(plan, repository)
    for tree in trees:
        if off := why_hooks_are_off(tree):
            raise GuardError(f"{off[0]}. First: {off[1]}")
        folder = project_hooks(tree)
        if is_in_git_folder(folder, tree) or is_in_work_tree(folder, tree):
            for event in INSTALLED_EVENTS:
                add_to_hook(plan, Path(folder), event)
        else:
            add_to_shared_folder(plan, Path(folder), local_script_path(tree))


def add_files_for_older_git(plan: Plan, repository: Repository) -> None:
    """Beside hooks in git's config, for another git that may use this clone, such as an editor's.

    Git starts the hook for commits too often to have it twice, so an older git's first commit adds
    that file. No folder is touched that others use too.
    """
    remove_forwarding(plan, repository)
    folder = project_hooks(repository)
    if is_in_git_folder(folder, repository):
        remove_from_hooks(plan, Path(folder), [COMMIT_EVENT])
        for event in INSTALLED_EVENTS:
            if event != COMMIT_EVENT:
                add_to_hook(plan, Path(folder), event)


def add_to_shared_folder(plan: Plan, folder: Path, script: str) -> None:
    for event in INSTALLED_EVENTS:
        add_to_hook(plan, folder, event)
    set_list(plan, folder / USERS_FILE, _users(folder) | {script}, USERS)


def remove_from_folder(plan: Plan, folder: Path, script: str) -> None:
    """Remove the gate from a hooks folder, unless another repository still needs it there."""
    others = _users(folder) - {script}
    set_list(plan, folder / USERS_FILE, others, USERS)
    if not others:
        remove_from_hooks(plan, folder)


def remove_hook_files(plan: Plan, repository: Repository) -> None:
    remove_forwarding(plan, repository)
    folders = {Path(repository.common_dir, "hooks")}
    for tree in work_trees(repository):
        folders |= {Path(project_hooks(tree)), Path(tree.top or tree.git_dir, ".husky", "_")}
    for folder in sorted({folder.resolve() for folder in folders if folder.is_dir()}):
        remove_from_folder(plan, folder, local_script_path(repository))
    exclude = Path(repository.common_dir, "info", "exclude")
    before, *entries = read_file(str(exclude)).split(EXCLUDE_MARK)
    if entries:
        rest = before + b"".join(entry.partition(b"\n")[2] for entry in entries)
        plan.add(f"remove the gate's hooks from {exclude}", lambda: write(exclude, rest))


def _users(folder: Path) -> set[str]:
    listed = os.fsdecode(read_file(str(folder / USERS_FILE))).split("\n")
    return {script for script in listed if os.path.isfile(script)}


def set_list(plan: Plan, path: Path, entries: set[str], what: str) -> None:
    """A file with an entry on each line. With none, there is no file."""
    content = os.fsencode("".join(f"{entry}\n" for entry in sorted(entries)))
    if content == read_file(str(path)):
        return
    if entries:
        plan.add(f"write {path}, which lists {what}", lambda: write(path, content))
    else:
        plan.add(f"remove {path}", path.unlink)
