"""The ways in which a command skips git's hooks, and whether there is a hook to skip."""

import os

from commit_guard.core.paths import relative_path
from commit_guard.gate.installed import (
    CONFIG_NAMES,
    PUSH_EVENT,
    Installed,
    is_only_the_gate,
    read_file,
)
from commit_guard.hook.predict.prediction import Prediction
from commit_guard.hook.predict.state import RepositoryState
from commit_guard.shell.command import Command
from commit_guard.shell.files import Files

# Each hook manager's variable, and the values that switch it off. None: any but the empty one.
SWITCHES = {
    "SKIP": None,
    "PREK_SKIP": None,
    "HUSKY": ("0",),
    "HUSKY_SKIP_HOOKS": ("1", "true"),
    "LEFTHOOK": ("0", "false"),
    "LEFTHOOK_EXCLUDE": None,
    "OVERCOMMIT_DISABLE": ("1", "true"),
    "SKIP_SIMPLE_GIT_HOOKS": ("1",),
}
# `--no-verify` does not skip this hook.
PREPARE = "prepare-commit-msg"
EARLY_EXITS = ("exit", "exit 0", "true", "set +e")
IDLE_LINES = (*EARLY_EXITS, ":", "set -e")
LONGEST_STUB = 100
MANAGERS = ("pre-commit", "prek", "lefthook")
FALSE = ("false", "no", "off", "0", "")
CONFIG_VARIABLES = ("HOME", "XDG_CONFIG_HOME", "GIT_CONFIG")


def note_skipped_hooks(
    prediction: Prediction, state: RepositoryState, events: tuple[str, ...], *, no_verify: bool
) -> None:
    """`events` are the hooks that this git command runs."""
    call = state.call
    changes_config = any(
        value is None or name.startswith(CONFIG_VARIABLES)
        for name, value in call.environment.items()
    )
    changes_hooks = any(key.startswith(("hook.", "core.hookspath")) for key in call.settings)
    prediction.runs_as_seen = not (changes_config or changes_hooks or _has_other_hooks(state))
    prediction.prepares_message = PREPARE in events

    # Each way of skipping, with the hooks that it skips. Git is asked only if one is used.
    ways = []
    if no_verify:
        skipped = [it for it in events if it != PREPARE]
        ways.append(("--no-verify", [it for it in skipped if _has_hook(state, it)]))
    if setting := _setting(state):
        ways.append((setting, [it for it in events if _has_hook(state, it)]))
    if variable := _variable(state):
        ways.append((variable, [it for it in events if _has_own_hook(state, it)]))
    taken_away = [it for it in events if _is_taken_away(prediction, state, it)]
    ways.append(("changing or removing the hook", taken_away))
    prediction.skips = next(((how, hooks) for how, hooks in ways if hooks), None)


def _has_other_hooks(state: RepositoryState) -> bool:
    """A new work tree does not share the hooks that are kept in another's files, as husky's are."""
    repository = state.repository
    return state.top != repository.top and not repository.hooks.startswith(repository.common_dir)


def _is_taken_away(prediction: Prediction, state: RepositoryState, event: str) -> bool:
    """Whether the command itself has removed the hook, weakened it, or made it unable to run."""
    commands = state.shell.commands
    if not (state.files.changed or any(it.name in ("chmod", *MANAGERS) for it in commands)):
        return False
    scripts = scripts_of_hook(state.hooks, event)
    is_off = False
    for command in commands:
        if command.name == "chmod" and not set(scripts).isdisjoint(command.writes):
            is_off = not only_enables(command)
        elif command.name in MANAGERS and command.argv[1:2] in (["install"], ["uninstall"]):
            is_off = command.argv[1] == "uninstall"
    for path in scripts:
        is_committed = relative_path(path, state.top or path) in prediction.files
        is_changed = not state.files.on_disk(path)
        if is_off or (is_changed and is_weakened(path, state.files, is_reviewed=is_committed)):
            return True
    return False


def is_weakened(path: str, files: Files, *, is_reviewed: bool) -> bool:
    """Whether a hook's script no longer does all that it did, once `files` are written.

    A change that `is_reviewed`, as part of a commit, may swap one check for another.
    """
    old, new = _code_lines(Files().text(path)), _code_lines(files.text(path))
    if files.on_disk(path) or not files.exists(path):  # it lost its mode, or is gone
        return True
    if not set(old).difference(IDLE_LINES):
        return False
    added = set(new).difference(old)
    ignores_failure = any(it in EARLY_EXITS or it.endswith(("|| true", "|| :")) for it in added)
    if ignores_failure or not set(new).difference(IDLE_LINES):
        return True
    return not is_reviewed and not set(old).issubset(new)


def _code_lines(script: str | None) -> list[str]:
    lines = [line.rstrip() for line in (script or "").split("\n")]
    return [line for line in lines if line and not line.lstrip().startswith("#")]


def only_enables(chmod: Command) -> bool:
    """Whether the owner is left able to run whatever could be run before."""
    mode = next((word for word in chmod.argv[1:] if word not in ("-R", "-v", "-f")), "")
    if mode.isdecimal():
        return mode[-3:-2] in ("5", "7")
    return "+" in mode and "-" not in mode and "=" not in mode


def _setting(state: RepositoryState) -> str | None:
    call = state.call
    if (folder := call.settings.get("core.hookspath")) is not None:
        start = state.top or state.repository.git_dir
        folder = os.path.normpath(os.path.join(start, folder))
        if folder not in (state.hooks, state.repository.hooks):
            return "core.hooksPath"
    for key, setting in call.settings.items():
        if key.startswith("hook.") and key.endswith(".enabled") and setting.lower() in FALSE:
            return key
    return None


def _variable(state: RepositoryState) -> str | None:
    for name, off in SWITCHES.items():
        value = state.call.environment.get(name)
        if value and (off is None or value.lower() in off):
            return f"{name}="
    return None


def scripts_of_hook(folder: str, event: str) -> list[str]:
    """The project's own files that run for this event, if `folder` holds its hooks."""
    path = os.path.join(folder, event)
    paths = [path] if os.access(path, os.X_OK) else []
    # Husky has a stub for every event, which does something only if the project has that script.
    if os.path.basename(folder) == "_" and os.path.isfile(os.path.join(folder, "h")):
        script = os.path.join(os.path.dirname(folder), event)
        if os.path.isfile(script):
            paths.append(script)
        elif len(read_file(path)) <= LONGEST_STUB:
            return []
    return [os.path.realpath(it) for it in paths if os.path.isfile(it) and not is_only_the_gate(it)]


def _has_own_hook(state: RepositoryState, event: str) -> bool:
    """Whether the repository has a hook for this event, other than the gate."""
    if scripts_of_hook(state.hooks, event):
        return True
    return any(name != CONFIG_NAMES.get(event) for name in _hooks_in_config(state, event))


def _has_hook(state: RepositoryState, event: str) -> bool:
    """Skipping the gate counts at a push. At a commit it is tampering, or has no effect."""
    is_gated = event == PUSH_EVENT and Installed(state.repository).runs(event)
    return is_gated or _has_own_hook(state, event)


def _hooks_in_config(state: RepositoryState, event: str) -> list[str]:
    """Git lists those that it will run, and the hook file among them."""
    listing = state.repository.git.ask("hook", "list", event) or ""
    return [name for name in listing.split("\n") if state.settings(f"hook.{name}.event")]
