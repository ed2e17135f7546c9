"""Keeping the gate out of a hooks folder that lies in the work tree, before git 2.54.

There, `git clean -x` would delete its hooks, and a new work tree would lack them. So a last
`include` in the clone's config sends git to a folder in `.git`, whose hooks run the gate and then
the project's. The project's own `core.hooksPath` stays in the config, and can still be changed.
"""

import os
import re
from functools import partial
from pathlib import Path

from commit_guard.core.edits import Plan, remove_if_empty, write
from commit_guard.gate import scripts
from commit_guard.gate.hook_files import BLOCK, add_to_hook
from commit_guard.gate.installed import (
    FORWARDING_FOLDER,
    HOOK_NAMES,
    hooks_setting,
    is_forwarded,
    is_in_work_tree,
    project_hooks,
    read_file,
)
from commit_guard.git.repository import Repository

# Its condition always holds. A project's own `git config include.path` would replace a plain one.
SECTION = "includeIf.gitdir:**/*"
INCLUDED = f"{FORWARDING_FOLDER}/config"
# All of git's hooks but push-to-checkout and proc-receive, which change what git does by existing.
FORWARDED = """
    applypatch-msg commit-msg p4-changelist p4-post-changelist p4-pre-submit p4-prepare-changelist
    post-applypatch post-checkout post-commit post-index-change post-merge post-receive
    post-rewrite post-update pre-applypatch pre-auto-gc pre-commit pre-merge-commit pre-push
    pre-rebase pre-receive prepare-commit-msg reference-transaction sendemail-validate update
""".split()  # noqa: SIM905


def needs_forwarding(tree: Repository) -> bool:
    scope, value = hooks_setting(tree.git)
    if scope in ("worktree", "command"):  # these override an include
        return False
    if value is None:
        # The next `npm install` will send git to husky's folder.
        return bool(tree.top) and Path(tree.top or "", ".husky").is_dir()
    is_relative = bool(value) and not os.path.isabs(value)
    return is_relative or is_in_work_tree(value, tree)


def add_forwarding(plan: Plan, repository: Repository) -> None:
    folder = Path(repository.common_dir, FORWARDING_FOLDER)
    files = _config_files(folder)
    present = (path.name for path in Path(project_hooks(repository)).glob("*") if _is_hook(path))
    for name in sorted({*FORWARDED, *present} - {path.name for path in files}):
        if _is_ours(folder / name) or not os.path.lexists(folder / name):
            files[folder / name] = scripts.forwarder(name)
        elif name in HOOK_NAMES:  # a hook manager has installed its own here
            add_to_hook(plan, folder, name)
    writes = [
        partial(write, path, content, 0o755)
        for path, content in files.items()
        if content != read_file(str(path)) or not os.access(path, os.X_OK)
    ]
    if writes:
        plan.add(f"write {folder}, whose hooks run the gate and then the project's", *writes)
    # An include that was added later may override ours, which then has to move to the end.
    if not (_is_included(repository) and is_forwarded(repository)):
        _remove_include(plan, repository)
        include = partial(repository.git.run, "config", "--local", f"{SECTION}.path", INCLUDED)
        plan.add("add an include to git's local config, which sends git to that folder", include)


def remove_forwarding(plan: Plan, repository: Repository) -> None:
    folder = Path(repository.common_dir, FORWARDING_FOLDER)
    _remove_include(plan, repository)
    if not folder.is_dir():
        return
    settings = {*_config_files(folder), folder / scripts.FOLDER_NOTE}
    ours = [path for path in folder.iterdir() if path in settings or _is_ours(path)]
    if ours:
        plan.add(f"remove the gate's hooks from {folder}", *(path.unlink for path in ours))
    for path in sorted(folder.iterdir()):
        if path.is_file() and path not in ours:
            _hand_over(plan, path, Path(project_hooks(repository), path.name))
    plan.steps.append(partial(remove_if_empty, folder))


def _hand_over(plan: Plan, hook: Path, home: Path) -> None:
    """Move a hook that a tool installed in our folder to where it would have gone without us."""
    if os.path.lexists(home):
        plan.add(f"note: git runs {home} again, in place of {hook}")
        return
    content, mode = BLOCK.sub(b"", hook.read_bytes()), hook.stat().st_mode
    plan.add(f"move {hook} to {home}", partial(write, home, content, mode), hook.unlink)


def _is_hook(path: Path) -> bool:
    """Tools such as git-flow and git-annex have hooks with names of their own."""
    is_plain_name = re.fullmatch(r"[\w-]+", path.name)
    return bool(is_plain_name) and path.is_file() and os.access(path, os.X_OK)


def _is_included(repository: Repository) -> bool:
    return repository.git.ask("config", "--local", f"{SECTION}.path") == INCLUDED


def _remove_include(plan: Plan, repository: Repository) -> None:
    if _is_included(repository):
        remove = partial(repository.git.run, "config", "--local", "--remove-section", SECTION)
        plan.add("remove the gate's include from git's local config", remove)


def _is_ours(path: Path) -> bool:
    return scripts.FORWARDER_MARK.encode() in read_file(str(path))


def _config_files(folder: Path) -> dict[Path, bytes]:
    """Linked work trees need an absolute path, and a clone that was moved needs a relative one.

    Where neither would lead to the folder, no condition holds, and git runs the project's hooks.
    """
    git_folder = re.sub(r"([*?\[\\])", r"\\\1", folder.parents[1].resolve().as_posix())
    conditions = {".git": "relative", git_folder: "absolute", f"{git_folder}/": "absolute"}
    includes = (
        f"[includeIf {_quoted(f'gitdir:{pattern}')}]\n\tpath = config-{kind}\n"
        for pattern, kind in conditions.items()
    )
    texts = {
        "config": "".join(includes),
        "config-relative": f"[core]\n\thooksPath = .git/{FORWARDING_FOLDER}\n",
        "config-absolute": f"[core]\n\thooksPath = {_quoted(folder.as_posix())}\n",
    }
    return {folder / name: os.fsencode(text) for name, text in texts.items()}


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
