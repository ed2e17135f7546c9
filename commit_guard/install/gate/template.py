"""Gating future clones on a git without hooks in its config.

`git init` and `git clone` copy the folder that `init.templateDir` names into each new git folder.
"""

import os
import shutil
import tempfile
from functools import partial
from pathlib import Path

from commit_guard.core.edits import Plan, write
from commit_guard.core.errors import GuardError
from commit_guard.gate.hook_files import add_to_hook, remove_from_hooks
from commit_guard.gate.installed import (
    INSTALLED_EVENTS,
    global_script_path,
    path_settings,
    read_file,
    script_in,
)
from commit_guard.git.run import Git
from commit_guard.install.gate.clones import list_path
from commit_guard.install.gate.folders import (
    UNLISTED_FILE,
    add_script,
    add_to_shared_folder,
    remove_from_folder,
    remove_script,
)

KEY = "init.templateDir"
# What `git init` makes itself. All else in a new git folder came from the template.
NOT_FROM_TEMPLATE = ("HEAD", "config", "objects", "refs", "reftable")


def add_to_template(plan: Plan, git: Git, script_text: str) -> None:
    """Add the gate to the user's own template, or else to a copy of git's default one."""
    own, template = _own_template(), _template_in_use(git)
    if template is None or (template == own and not own.is_dir()):
        template = own
        plan.add(f"add {own}, a copy of git's own template", lambda: _copy_default(git, own))
        plan.add(f"set {KEY} to it", lambda: git.run("config", "--global", KEY, str(own)))
    elif not template.is_absolute():
        raise GuardError(f"git's template, {template}, is a relative path. Make it absolute first.")
    script = Path(script_in(str(template)))
    add_script(plan, script, script_text)
    unlisted, content = script.with_name(UNLISTED_FILE), os.fsencode(f"{list_path()}\n")
    if read_file(str(unlisted)) != content or not list_path().parent.is_dir():
        plan.add(
            f"write {unlisted}, by which new clones add themselves to {list_path()}",
            lambda: list_path().parent.mkdir(parents=True, exist_ok=True),
            lambda: write(unlisted, content),
        )
    for event in INSTALLED_EVENTS:
        add_to_hook(plan, template / "hooks", event)
    if shared := _shared_hooks(git):
        add_to_shared_folder(plan, shared, str(script))


def remove_from_template(plan: Plan, git: Git) -> None:
    own, template = _own_template(), _template_in_use(git)
    if template and os.path.isfile(script := script_in(str(template))):
        if shared := _shared_hooks(git):
            remove_from_folder(plan, shared, script)
        if template != own:
            remove_from_hooks(plan, template / "hooks")
            remove_script(plan, Path(script))
    if _user_setting(git, KEY) == str(own):
        unset = partial(git.run, "config", "--global", "--unset", KEY)
        plan.add(f"remove {KEY} from git's global config", unset)
    if own.is_dir():
        plan.add(f"remove {own}", lambda: shutil.rmtree(own))


def _own_template() -> Path:
    return Path(global_script_path()).with_name("template")


def _template_in_use(git: Git) -> Path | None:
    """The template that the user has chosen, if any."""
    value = git.env.get("GIT_TEMPLATE_DIR") or _user_setting(git, KEY)
    return Path(value) if value else None


def _shared_hooks(git: Git) -> Path | None:
    """The global core.hooksPath, which hides the hooks that a clone gets from the template."""
    value = _user_setting(git, "core.hooksPath")
    return Path(value) if value and os.path.isabs(value) and os.path.isdir(value) else None


def _user_setting(git: Git, key: str) -> str | None:
    """The value that holds outside any repository."""
    values = [value for scope, value in path_settings(git, key) if scope in ("system", "global")]
    return values[-1] if values else None


def _copy_default(git: Git, target: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="commit-guard-") as scratch:
        env = {name: value for name, value in git.env.items() if name != "GIT_DIR"}
        Git(scratch, env).run("init", "--quiet", "--bare")
        skipped = shutil.ignore_patterns(*NOT_FROM_TEMPLATE)
        shutil.copytree(scratch, target, symlinks=True, ignore=skipped, dirs_exist_ok=True)
