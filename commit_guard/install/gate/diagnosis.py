"""Finding the ways in which an installed gate does nothing, and trying it on a made-up leak."""

import os
import shlex
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from commit_guard.agents import all_agents
from commit_guard.core.edits import write
from commit_guard.gate import SKIP_VARIABLE, scripts
from commit_guard.gate.hook_files import BLOCK
from commit_guard.gate.installed import (
    BLOCK_START,
    CHECKED,
    COMMIT_EVENT,
    CONFIG_HOOKS,
    CONFIG_NAMES,
    EVENTS,
    GATE,
    MESSAGE_EVENT,
    Installed,
    Script,
    has,
    hook_slot,
    is_skipped,
    read_file,
    script_in,
    second_line_starts,
)
from commit_guard.git.repository import Repository
from commit_guard.git.run import Git, GitError
from commit_guard.install.gate.folders import git_in, why_hooks_are_off, work_trees
from commit_guard.install.made_up_leak import LEAK_FILE, plant_leak, scratch_repository

Line = tuple[str, str, str]
INSTALL = "commit-guard install git"


def diagnose(folder: str) -> list[Line]:
    """Lines of (status, what, fix), where status is "ok", "advice", "note" or "broken"."""
    git = Git(folder)
    try:
        repository = Repository(git)
    except GitError as error:
        reason = "this is not a git repository" if "not a git" in str(error) else str(error)
        return [("advice", f"the git gate was not tested: {reason}", "run this in a repository")]
    installed = Installed(repository)
    if not installed.scripts():
        return [_absent(installed)]
    script = Script(installed.scripts()[0])
    install = INSTALL + scripts.install_options(script.agents_only, script.is_global)
    lines = list(_faults(installed, script, install))
    if not lines:
        lines.append(_proof(installed, script, install))
    return lines + list(_gaps(installed, install))


def _absent(installed: Installed) -> Line:
    own_hook = hook_slot(os.path.join(installed.repository.common_dir, "hooks"), COMMIT_EVENT)
    global_script = installed.config.global_script(COMMIT_EVENT)
    if installed.config.commands or second_line_starts(own_hook, BLOCK_START):
        missing = global_script or installed.local_script
        fix = f"{INSTALL} --global" if global_script else INSTALL
        return "broken", f"the gate's hooks do nothing, because {missing} is missing", fix
    return "advice", "the git gate is not installed, so scripts can commit unchecked", INSTALL


def _faults(installed: Installed, script: Script, install: str) -> Iterator[Line]:
    git = installed.repository.git
    if not has(git, GATE):
        yield "broken", f"{git.text('version')} cannot run the gate", "upgrade to git 2.28 or newer"
        return
    if not script.python:
        yield "broken", f"{script.path} is damaged", install
    elif not script.finds_program(git.env):
        yield (
            "broken",
            f"the gate refuses every commit and push: {script.python} is missing",
            install,
        )
    if os.path.getmtime(script.path) > time.time() + 60:
        yield "broken", f"{script.path} is dated in the future, so new commits look old", install
    if is_skipped(git.env):
        yield "broken", f"{SKIP_VARIABLE} is set, so nothing is checked", f"unset {SKIP_VARIABLE}"
    for event in installed.unchecked_events():
        cause, fix = _why_not_run(installed, event, install)
        yield "broken", f"the gate does not check {CHECKED[event]}: {cause}", fix


def _why_not_run(installed: Installed, event: str, install: str) -> tuple[str, str]:
    repository = installed.repository
    git = repository.git
    has_config_hooks = has(git, CONFIG_HOOKS)
    for key in (f"hook.{event}.enabled", f"hook.{CONFIG_NAMES[event]}.enabled"):
        setting = git.ask("config", "--show-scope", "--type=bool", key) or ""
        if has_config_hooks and setting.endswith("false"):
            return f"{key} is false", f"git config --{setting.split()[0]} --unset {key}"
    if path := installed.hook_file(event):
        return f"{path} is not executable", install
    if event in installed.config.commands and not has_config_hooks:
        fix = install.removesuffix(" --global")
        return f"its hooks are in git's config, which {git.text('version')} ignores", fix
    path = os.path.join(repository.hooks, event)
    if off := why_hooks_are_off(repository):
        return off
    if os.path.lexists(path):
        return f"{path} was overwritten", install
    if hooks_path := git.ask("config", "core.hooksPath"):
        return f"core.hooksPath sends git to {hooks_path}, where it has no hook", install
    return f"{path} is missing", install


def _proof(installed: Installed, script: Script, install: str) -> Line:
    if fault := _prove(installed, script):
        return "broken", f"in a scratch repository, the gate {fault}", install
    if script.text != scripts.renewed(script):  # it may pass the proof, and skip this repository
        return "advice", f"{script.path} was edited, or is from another version", install
    if not installed.runs(MESSAGE_EVENT):
        return "advice", f"the gate has no {MESSAGE_EVENT} hook, which `on_credit` needs", install
    who = " by an agent" if script.agents_only else ""
    return "ok", f"the git gate refused a made-up leak in a commit and a push{who}", ""


def _gaps(installed: Installed, install: str) -> Iterator[Line]:
    repository = installed.repository
    for tree in work_trees(repository)[1:]:
        for event in Installed(tree).unchecked_events():
            cause, fix = _why_not_run(Installed(tree), event, install)
            yield "broken", f"the gate does not check {CHECKED[event]} in {tree.top}: {cause}", fix
    for what, fix in holes(repository.git):
        yield "note", what, fix
    for folder in _submodules(repository):
        fix = f"{install} --under {shlex.quote(folder)}"
        if Installed(Repository(git_in(folder, repository.git))).script_for(COMMIT_EVENT) is None:
            yield "advice", f"the submodule {folder} has no gate", fix


def holes(git: Git) -> Iterator[tuple[str, str]]:
    """Each way in which a sound gate can be left out, with its fix."""
    if has(git, CONFIG_HOOKS):
        return
    for agent in all_agents():
        if "core.hooksPath" in agent.command_environment().values() and agent.is_found():
            what = f"{agent.title} turns hook files off, so only its own hook checks its commits"
            yield what, "upgrade to git 2.54, and install again"


def _submodules(repository: Repository) -> list[str]:
    if repository.top is None:
        return []
    source = os.path.join(repository.top, ".gitmodules")
    listing = repository.git.ask("config", "-z", "-f", source, "--get-regexp", r"\.path$") or ""
    paths = [entry.partition("\n")[2] for entry in listing.split("\0") if entry]
    folders = [os.path.join(repository.top, path) for path in paths]
    return [folder for folder in folders if os.path.exists(os.path.join(folder, ".git"))]


def _prove(installed: Installed, script: Script) -> str | None:
    """What the gate did wrong, if anything."""
    with scratch_repository() as ungated:
        ungated.run("init", "--template=", "--bare", "../remote")
        git = _with_the_gate(ungated, installed, script)
        commit = ("commit", "--no-verify", "--allow-empty", "--message=Test")
        if complaint := _complaint(git, *commit):
            return f"refused a harmless commit: {complaint.strip().splitlines()[0]}"
        plant_leak(git)
        git.run("add", "--force", LEAK_FILE)
        if LEAK_FILE not in _complaint(git, *commit):
            return "did not report a leak in a commit"
        Git(git.cwd, {**git.env, SKIP_VARIABLE: "1"}, git.options).run(*commit)
        if LEAK_FILE not in _complaint(git, "push", "../remote", "HEAD:refs/heads/test"):
            return "did not report a leak in a push"
    return None


def _with_the_gate(git: Git, installed: Installed, script: Script) -> Git:
    """Git for the scratch repository, with the installed gate but none of the user's hooks."""
    git_folder = Path(git.cwd or ".", ".git")
    settings = {"core.hooksPath": ".git/hooks", "maintenance.auto": "false"}
    if os.path.isfile(installed.local_script):
        copy = Path(script_in(str(git_folder)))
        copy.parent.mkdir()
        shutil.copy2(installed.local_script, copy)
    for event in EVENTS:
        if installed.runs_from_file(event):
            blocks = BLOCK.findall(read_file(installed.hook_file(event) or ""))
            write(git_folder / "hooks" / event, scripts.OWN_FIRST_LINE + b"".join(blocks), 0o755)
        else:
            settings[f"hook.{CONFIG_NAMES[event]}.command"] = installed.config.commands[event]
            settings[f"hook.{CONFIG_NAMES[event]}.event"] = event
    options = [word for key, value in settings.items() for word in ("-c", f"{key}={value}")]
    as_an_agent = dict.fromkeys(script.markers[:1], "1")
    # Its one remote is a folder.
    return Git(
        git.cwd, git.env | as_an_agent | {"GIT_ALLOW_PROTOCOL": "file"}, options, online=True
    )


def _complaint(git: Git, *arguments: str) -> str:
    """All that a failing git said, and nothing if it succeeded."""
    process = git.start(*arguments)
    try:
        process.output()
    except GitError as error:
        return process.child.errors.decode(errors="replace") or str(error)
    return ""
