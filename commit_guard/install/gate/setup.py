"""Installing and removing the gate."""

import os
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from commit_guard.api.pushes import ORIGIN_KEY, Remotes
from commit_guard.core.edits import Plan, remove_if_empty
from commit_guard.core.errors import GuardError
from commit_guard.gate import scripts
from commit_guard.gate.installed import (
    CONFIG_HOOKS,
    CONFIG_NAMES,
    GATE,
    ConfigHooks,
    Script,
    global_script_path,
    has,
    local_script_path,
)
from commit_guard.git.repository import Repository
from commit_guard.git.run import Git, GitError
from commit_guard.install.agents.hook_line import require_importable
from commit_guard.install.gate import clones, template
from commit_guard.install.gate.diagnosis import holes
from commit_guard.install.gate.folders import (
    add_files_for_older_git,
    add_hook_files,
    add_script,
    remove_hook_files,
    remove_script,
)

SUBJECT = "git gate"


def install(
    folder: str, *, agents_only: bool, everywhere: bool, dry_run: bool, under: str | None = None
) -> list[str]:
    """Returns a line for each change. Without `everywhere` or `under`, it is for `folder` alone."""
    git, plan = Git(folder), Plan(SUBJECT)
    require_importable()
    if not has(git, GATE):
        raise GuardError(
            f"the gate needs git {GATE[0]}.{GATE[1]} or newer, and this is {git.text('version')}."
            " Upgrade git, or use the pre-commit framework's hooks."
        )
    install_in = partial(_install_in, agents_only=agents_only, dry_run=dry_run)
    if not everywhere and under is None:
        return install_in(_repository(git)) or [f"{SUBJECT}: already installed"]
    folders = [] if under is None else clones.clones_under(under)
    if everywhere:
        _add_for_all(plan, git, agents_only=agents_only, covers_existing=bool(folders))
    batch = clones.Batch(git, folders, install_in)
    if not batch.done <= clones.listed():
        clones.set_listed(plan, clones.listed() | batch.done)
    return batch.report(plan.carry_out(dry_run=dry_run)) or [f"{SUBJECT}: already installed"]


def uninstall(
    folder: str, *, everywhere: bool, dry_run: bool, under: str | None = None
) -> list[str]:
    """Returns a line for each change."""
    git, plan = Git(folder), Plan(SUBJECT)
    folders = [] if under is None else clones.clones_under(under)
    if everywhere:
        folders += sorted(clones.listed())
    elif under is None:
        here = _repository(git)
        folders.append(here.top or here.git_dir)
    batch = clones.Batch(git, folders, partial(_uninstall_in, dry_run=dry_run))
    if everywhere:
        _remove_for_all(plan, git)
    if everywhere or batch.done & clones.listed():
        clones.set_listed(plan, clones.listed() - batch.done)
    if everywhere:
        plan.steps.append(lambda: remove_if_empty(clones.list_path().parent))
    return batch.report(plan.carry_out(dry_run=dry_run)) or [f"{SUBJECT}: nothing to remove"]


def renew_script(path: str) -> None:
    """Replace the script that another version of this installation wrote, with the same options."""
    script, plan = Script(path), Plan(SUBJECT)
    # A container that shares the clone runs its own program, which may be another version.
    if os.path.dirname(script.python) != os.path.dirname(sys.executable):
        return
    add_script(plan, Path(path), scripts.renewed(script))
    with suppress(GuardError):  # no reason to refuse a commit, and `doctor` reports the script
        plan.carry_out()


def _install_in(repository: Repository, *, agents_only: bool, dry_run: bool) -> list[str]:
    plan, git = Plan(SUBJECT), repository.git
    text = scripts.gate_script(sys.executable, agents_only=agents_only, everywhere=False)
    _add_script(plan, local_script_path(repository), text, agents_only=agents_only)
    if has(git, CONFIG_HOOKS):
        _add_config(plan, git, "--local", None)
        add_files_for_older_git(plan, repository)
    else:
        add_hook_files(plan, repository)
    if plan.lines:
        for what, fix in holes(git):
            plan.add(f"note: {what}. To close that: {fix}")
    plan.steps.append(Remotes(git).note_origins)
    return plan.carry_out(dry_run=dry_run)


def _uninstall_in(repository: Repository, *, dry_run: bool) -> list[str]:
    plan = Plan(SUBJECT)
    remove_hook_files(plan, repository)
    _remove_config(plan, repository.git, "--local")
    for name in Remotes(repository.git).noted:
        key = f"remote.{name}.{ORIGIN_KEY}"
        plan.steps.append(partial(repository.git.run, "config", "--local", "--unset-all", key))
    remove_script(plan, Path(local_script_path(repository)))
    return plan.carry_out(dry_run=dry_run)


def _add_for_all(plan: Plan, git: Git, *, agents_only: bool, covers_existing: bool) -> None:
    has_config_hooks = has(git, CONFIG_HOOKS)
    text = scripts.gate_script(sys.executable, agents_only=agents_only, everywhere=has_config_hooks)
    if has_config_hooks:
        _add_script(plan, global_script_path(), text, agents_only=agents_only)
        _add_config(plan, git, "--global", global_script_path())
        return
    template.add_to_template(plan, git, text)
    if plan.lines and not covers_existing:
        plan.add(
            "note: before git 2.54, this gates only future clones."
            " For those that you have: commit-guard install git --under FOLDER"
        )


def _add_script(plan: Plan, path: str, text: str, *, agents_only: bool) -> None:
    add_script(plan, Path(path), text)
    if Script(path).agents_only and not agents_only:
        plan.add("note: it was for agents only. To keep it so, install it with --agents-only")


def _remove_for_all(plan: Plan, git: Git) -> None:
    config = ConfigHooks(git, "--global")
    paths = {global_script_path(), *filter(None, map(config.global_script, CONFIG_NAMES))}
    _remove_config(plan, git, "--global")
    for path in sorted(paths):
        remove_script(plan, Path(path))
    template.remove_from_template(plan, git)


def _repository(git: Git) -> Repository:
    try:
        return Repository(git)
    except GitError as error:
        if "not a git repository" not in str(error):
            raise
        raise GuardError(
            f"{os.path.abspath(git.cwd or '.')} is not in a git repository."
            " Run this in one, or add --global for all of them."
        ) from None


def _add_config(plan: Plan, git: Git, scope: str, global_script: str | None) -> None:
    for event, name in CONFIG_NAMES.items():
        # In this order: an event without its command would stop every git call.
        wanted = {"command": scripts.config_command(event, global_script), "event": event}
        _set_section(plan, git, scope, f"hook.{name}", wanted)


def _remove_config(plan: Plan, git: Git, scope: str) -> None:
    for name in CONFIG_NAMES.values():
        _set_section(plan, git, scope, f"hook.{name}", {})


def _set_section(plan: Plan, git: Git, scope: str, section: str, wanted: dict[str, str]) -> None:
    present = git.ask("config", scope, "--get-regexp", rf"^{section}\.") or ""
    if present == "\n".join(f"{section}.{key} {value}" for key, value in wanted.items()):
        return

    def rewrite() -> None:
        if present:
            git.run("config", scope, "--remove-section", section)
        for key, value in wanted.items():
            git.run("config", scope, f"{section}.{key}", value)

    verb = "remove" if not wanted else "renew" if present else "add"
    plan.add(f"{verb} {section} in git's {scope.removeprefix('--')} config", rewrite)
