"""Changes that would take an installed gate out of git's way."""

import os
import re
from collections.abc import Iterator

from commit_guard.api.pushes import PUBLIC_KEY
from commit_guard.core.errors import GuardError
from commit_guard.core.paths import data_folder, is_within
from commit_guard.core.verdict import ASK, DENY, Objection
from commit_guard.gate.approvals import approvals_folder
from commit_guard.gate.installed import (
    BLOCK_END,
    COMMIT_EVENT,
    EVENTS,
    Installed,
    Script,
    is_forwarded,
)
from commit_guard.git.repository import Repository
from commit_guard.git.run import Git
from commit_guard.hook.predict.dispatch import only_reads
from commit_guard.hook.predict.git_call import GitCall, config_entries
from commit_guard.hook.predict.steps.setup import config_change
from commit_guard.hook.tampering.paths import GATE_SIGNS, KEY_SIGNS, LEAVE_IT, touched_paths
from commit_guard.hook.tampering.program import our_arguments
from commit_guard.shell.command import Command
from commit_guard.shell.files import Files, is_device
from commit_guard.shell.programs import find_program
from commit_guard.shell.syntax import UNKNOWN

CODE_THAT_CHANGES_FILES = (
    "remove",
    "unlink",
    "rmtree",
    "rmSync",
    "rename",
    "chmod",
    "write",
    "'w'",
)
CODE_THAT_SETS_CONFIG = ("subprocess", "system(", "exec", "spawn", ".git/config", "config_writer")
CONFIG_FILES = ("config", "config.worktree", ".gitconfig")
KEEP_THE_GATE = (
    "That would leave the gate behind. To use a project's own hooks, put it back in the same"
    " command:\ngit config core.hooksPath FOLDER && commit-guard install git"
)
ONLY_THE_USER_KNOWS = "Only the user may say that a remote's commits are public already."


def against_the_gate(text: str, command: Command, files: Files) -> Iterator[str]:
    """The gate's files that a command changes, and the settings by which it slips past the gate."""
    is_git = command.name == "git"
    git_call = _as_git_call(command)
    may_commit = not only_reads(git_call.subcommand) if is_git else _may_start_git(command)
    paths = touched_paths(command)
    for folder in (data_folder(), approvals_folder()):
        yield from (path for path in paths if is_within(path, os.path.realpath(folder)))
    for gate in _gates_near(command):
        yield from _files(text, command, gate, files)
        if may_commit and git_call.subcommand != "config":
            yield from _settings_of_one_call(git_call, gate)


def against_settings_of_git(
    command: Command, later: list[Command], files: Files
) -> list[Objection]:
    """Objections to what a command stores in git's config. `later` are the commands after it."""
    objections = []
    for key, value in _stored_settings(command, files):
        place = f"git config {key}"
        if key.endswith(f".{PUBLIC_KEY.lower()}") and value not in (None, "false"):
            objections.append(Objection(ASK, "loosens-policy", place, ONLY_THE_USER_KNOWS))
            continue
        folder = ".git/hooks" if value is None else value
        for gate in _gates_near(command):
            if _disables(key, value) or _ends_forwarding(key, gate):
                objections.append(Objection(DENY, "disables-guard", place, LEAVE_IT))
            elif _leaves_behind(key, value, gate) and not _is_installed_again(folder, later):
                objections.append(Objection(DENY, "disables-guard", place, KEEP_THE_GATE))
    return objections


def _is_installed_again(folder: str, later: list[Command]) -> bool:
    """Whether `commit-guard install git` follows, before any step that could commit."""
    if UNKNOWN in folder or is_device(folder) or not folder:
        return False
    for command in later:
        words = our_arguments(command)
        if words[:1] == ["install"] and "git" in words:
            return not any(word.startswith("--a") for word in words)  # --agents-only
        if command.name == "git" and GitCall(command).subcommand == "config":
            continue
        if command.name == "git" or _may_start_git(command):
            return False
    return False


def _stored_settings(command: Command, files: Files) -> list[tuple[str, str | None]]:
    """Each key that `git config`, or an edit of a config file, changes. None removes it."""
    call = _as_git_call(command)
    changes = []
    if call.subcommand == "config" and (change := config_change(call.arguments)):
        changes.append(change)
    for path in filter(_is_config_file, touched_paths(command)):
        text = files.text(path) or ""
        old, new = _entries_of(Files().text(path)), _entries_of(text)
        if UNKNOWN not in text:
            changes += [(key, None) for key, _ in old - new]
        changes += new - old
    return changes


def _is_config_file(path: str) -> bool:
    return os.path.basename(path) in CONFIG_FILES and "git" in path


def _entries_of(config: str | None) -> set[tuple[str, str]]:
    known = (config or "").replace(UNKNOWN, "").encode(errors="replace")
    return set(config_entries(Git(os.sep), "--file", "-", stdin=known))


def _as_git_call(command: Command) -> GitCall:
    """Any other program is taken for one that starts git in the same folder and environment."""
    return GitCall(command if command.name == "git" else command.running(["git"]))


def _gates_near(command: Command) -> list[Installed]:
    """The gates of the repository that a command runs in, and of those whose files it changes."""
    folders = [_as_git_call(command).cwd]
    for path in touched_paths(command):
        if any(sign in path for sign in GATE_SIGNS):
            in_git = path.partition(f"{os.sep}.git{os.sep}")[0]
            folders.append(in_git if os.path.isdir(in_git) else os.path.dirname(path))
    return [gate for gate in map(_gate_in, dict.fromkeys(folders)) if gate]


def _gate_in(folder: str) -> Installed | None:
    try:
        gate = Installed(Repository(Git(folder)))
    except (GuardError, OSError):
        return None
    return gate if gate.scripts() else None


def _may_start_git(command: Command) -> bool:
    is_script = command.name in ("sh", "bash", "zsh") or command.code is not None
    return bool(command.argv) and (is_script or find_program(command) is None)


def _files(text: str, command: Command, gate: Installed, files: Files) -> Iterator[str]:
    repository = gate.repository
    ours = [name for file in gate.files() for name in (file, os.path.realpath(file))]
    ours = [file for file in ours if not _is_config_file(file)]
    own_folder = os.path.dirname(gate.local_script)
    paths = touched_paths(command)
    for path in paths:
        # Removing the whole repository takes the gate along, but leaves nothing to guard.
        if is_within(repository.common_dir, path):
            continue
        new = UNKNOWN if files.on_disk(path) else files.text(path) or ""
        if _is_config_file(path):
            is_about_hooks = any(sign in text.lower() for sign in (*KEY_SIGNS, "commit-guard"))
            if is_within(path, own_folder) or (UNKNOWN in new and is_about_hooks):
                yield path
        elif is_within(path, own_folder) or (
            any(is_within(file, path) for file in ours) and not _keeps_our_lines(path, new)
        ):
            yield path
    if command.name == "find" and repository.common_dir in paths and "hook" in text:
        yield repository.hooks
    if command.code and _code_reaches_the_gate(command.code):
        yield f"the `{command.name}` code"


def _keeps_our_lines(path: str, new: str) -> bool:
    """A hook file starts with the gate's lines. What follows them is the project's to edit."""
    start, end, _ = (Files().text(path) or "").partition(BLOCK_END)
    return bool(end) and new.startswith(start + end)


def _code_reaches_the_gate(code: str) -> bool:
    """Whether a one-liner changes the gate's files. Writing about hooks does not count."""
    words = set(re.findall(r"[\w.-]+", code))
    names_a_file = {".git", "hooks"} <= words or {"commit-guard", "gate.sh"} <= words
    names_a_file |= any(f"hooks/{event}" in code for event in EVENTS)
    if names_a_file and any(word in code for word in CODE_THAT_CHANGES_FILES):
        return True
    return "hookspath" in code.lower() and any(word in code for word in CODE_THAT_SETS_CONFIG)


def _settings_of_one_call(call: GitCall, gate: Installed) -> Iterator[str]:
    for key, value in call.settings.items():
        if _redirects(key, value, gate) or _disables(key, value):
            yield key
    environment = call.environment
    if gate.config.global_script(COMMIT_EVENT) and "GIT_CONFIG_GLOBAL" in environment:
        yield "GIT_CONFIG_GLOBAL"
    scripts = [script for script in map(Script, gate.scripts()) if script.agents_only]
    markers = [name for script in scripts for name in script.markers]
    if hidden := [name for name in markers if environment.get(name, "set") in (None, "")]:
        yield f"unsetting {hidden[0]}"


def _redirects(key: str, value: str | None, gate: Installed) -> bool:
    """A gate that is only in git's config stays on, wherever hook files are looked for."""
    if key != "core.hookspath" or not gate.hook_file(COMMIT_EVENT):
        return False
    repository = gate.repository
    folder = os.path.join(repository.common_dir, "hooks") if value is None else value
    return os.path.normpath(os.path.join(repository.top or "", folder)) != repository.hooks


def _leaves_behind(key: str, value: str | None, gate: Installed) -> bool:
    """Whether a stored setting has git look for its hooks where the gate is not."""
    return _redirects(key, value, gate) and not gate.survives_hooks_path()


def _ends_forwarding(key: str, gate: Installed) -> bool:
    """The gate forwards to a project's hooks through an `include` of git's config."""
    return key.startswith("includeif.gitdir:**/*") and is_forwarded(gate.repository)


def _disables(key: str, value: str | None) -> bool:
    is_ours = key.startswith(("hook.commit-guard", *(f"hook.{event}.enabled" for event in EVENTS)))
    return is_ours and not (key.endswith(".enabled") and value in (None, "true"))
