"""Running the installed gate on a made-up leak, in a scratch repository."""

import os
import shutil
from pathlib import Path

from commit_guard.core.edits import write
from commit_guard.gate import SKIP_VARIABLE
from commit_guard.gate.hook_files import BLOCK
from commit_guard.gate.installed import (
    CONFIG_NAMES,
    EVENTS,
    Installed,
    Script,
    read_file,
    script_in,
)
from commit_guard.gate.scripts import OWN_FIRST_LINE
from commit_guard.git.run import Git, GitError
from commit_guard.install.made_up_leak import LEAK_FILE, plant_leak, scratch_repository


def prove(installed: Installed, script: Script) -> str | None:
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
            write(git_folder / "hooks" / event, OWN_FIRST_LINE + b"".join(blocks), 0o755)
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
