"""Changes to the user's policy, and those to an agent's settings that turn our hook off."""

import os
from collections.abc import Iterator
from typing import Any

from commit_guard.agents import all_agents
from commit_guard.agents.agent import USER, Agent
from commit_guard.core.errors import GuardError
from commit_guard.core.paths import config_folder, folded_names, is_within, machine_folder
from commit_guard.core.policy import (
    Folder,
    folder_around,
    load_policy,
    machine_policy_path,
    user_policy_path,
)
from commit_guard.core.verdict import DENY, Objection
from commit_guard.gate import SKIP_VARIABLE
from commit_guard.hook.tampering.paths import LEAVE_IT, touched_paths
from commit_guard.hook.triage import possible_policy_files
from commit_guard.shell.command import Command
from commit_guard.shell.files import Files
from commit_guard.shell.syntax import UNKNOWN

PLUGIN_SWITCH = {"enabledPlugins.commit-guard@commit-guard": False}
# These skip the gate, or move the user's policy and approvals.
OUR_VARIABLES = (SKIP_VARIABLE, "XDG_CONFIG_HOME", "XDG_STATE_HOME")
# Keys that say too little, on their own, of what a command is about.
COMMON_KEYS = ("enabled", "disabled", "hooks")
HANDLER_KEYS = {"command", "bash", "powershell"}
HOOK_WORDS = ("hook", "pretooluse", "commit")
WRITING_CODE = ("write", "dump(", "unlink", "remove", "rmSync")
DELETING_CODE = ("del", "pop(", "= {}", "= []")


def against_the_policy(cwd: str, command: Command) -> Iterator[str]:
    """The changes to policy files that are read from disk, so that no commit would show them."""
    files = [user_policy_path(), machine_policy_path(), *_extended_files(cwd)]
    # Each may be a link into someone's dotfiles.
    places = [os.path.realpath(it) for it in (*files, config_folder(), machine_folder())]
    for path in touched_paths(command):
        if any(is_within(path, place) for place in places):
            yield path
    code = command.code or ""
    endings = ["/".join(folded_names(file)[-2:]) for file in files]
    if _may_write(code) and any(ending in code.casefold() for ending in endings):
        yield f"the `{command.name}` code"


def _extended_files(cwd: str) -> frozenset[str]:
    """Those outside the repository. If its policy is broken, the user's still counts."""
    if not possible_policy_files(cwd):
        return frozenset()
    for files in (folder_around(cwd), None):
        try:
            return load_policy(files).outside_paths
        except GuardError:
            continue
    return frozenset()


def against_settings(text: str, cwd: str, command: Command, files: Files) -> Iterator[Objection]:
    """One for each settings file, at or below the command's paths, that would lose our hook."""
    if command.code and _code_edits_settings(command.code):
        yield Objection(DENY, "disables-guard", f"the `{command.name}` code", LEAVE_IT)
    paths, top = touched_paths(command), folder_around(cwd).top
    for agent in all_agents():
        for file in _settings_among(agent, paths, top):
            if remedy := _why_refused(agent, text, files, file):
                yield Objection(DENY, "disables-guard", os.path.realpath(file), remedy)


def names_a_switch(text: str) -> bool:
    keys = {key for agent in all_agents() for key in agent.switches}
    telling = [key if key.endswith(COMMON_KEYS) else key.rpartition(".")[2] for key in keys]
    return any(key.lower() in text.lower() for key in telling)


def _may_write(code: str) -> bool:
    return any(sign in code for sign in WRITING_CODE)


def _code_edits_settings(code: str) -> bool:
    if not _may_write(code):
        return False
    files = [name for agent in all_agents() for scope, name in agent.files.items() if scope != USER]
    names_settings = any(
        name.partition("/")[0] in code and name.rpartition("/")[2].partition(".")[0] in code
        for name in files
    )
    drops_hooks = "hooks" in code and any(sign in code for sign in DELETING_CODE)
    return names_settings and (drops_hooks or names_a_switch(code))


def _settings_among(agent: Agent, paths: list[str], top: str) -> Iterator[str]:
    """The agent's files that these paths are, or hold: the user's, and those of any project."""
    # Whoever works on the whole of one of these is not after the settings.
    wide = (top, os.path.expanduser("~"))
    paths = [path for path in paths if not any(is_within(folder, path) for folder in wide)]
    for file in (*agent.settings_paths(top), *agent.managed_paths()):
        spellings = (file, os.path.realpath(file))  # it may be a link into someone's dotfiles
        if any(is_within(spelling, path) for spelling in spellings for path in paths):
            yield file
    for scope, name in agent.settings_files():
        names = name.split("/") if scope != USER else []
        for length in range(1, len(names) + 1):
            ending = os.path.join(os.sep, *names[:length])
            for path in paths:
                if path.casefold().endswith(ending):
                    yield os.path.join(path, *names[length:])


def _why_refused(agent: Agent, text: str, files: Files, file: str) -> str | None:
    """What to tell the agent, if the change to this file turns our hook off."""
    path = os.path.realpath(file)
    old = (Folder(os.sep).read(path) or b"").decode(errors="replace")
    new = UNKNOWN if files.on_disk(path) else files.text(path) or ""
    if UNKNOWN in new:
        told = text.lower().replace(path.lower(), "").replace("hooks.json", "")
        return LEAVE_IT if _speaks_of_turning_off(agent, told, old) else None
    from commit_guard.agents.dropped_settings import why_dropped
    from commit_guard.agents.settings_text import parse_settings

    before, after = parse_settings(file, old), parse_settings(file, new)
    if _switches_in(agent, after) - _switches_in(agent, before):
        return LEAVE_IT
    if new == old or not _holds_our_hook(agent, old):
        return None
    # An agent drops settings that do not parse. A file that never did is our own plugin or script.
    if after is None:
        return LEAVE_IT
    kept = list(_our_entries(after))
    if any(entry not in kept for entry in _our_entries(before)):
        return LEAVE_IT
    fault = why_dropped(agent, after)
    if fault and not why_dropped(agent, before):
        return f"{agent.title} would drop the whole file, and the hook with it, because {fault}."
    return None


def _speaks_of_turning_off(agent: Agent, text: str, old_settings: str) -> bool:
    """Where the new settings are not known, all that we have is the command's text."""
    if names_a_switch(text):
        return True
    is_about_hooks = any(word in text for word in HOOK_WORDS) and "+=" not in text
    return is_about_hooks and _holds_our_hook(agent, old_settings)


def _holds_our_hook(agent: Agent, text: str) -> bool:
    """As a line, as a plugin's list of words, or as the name of our plugin."""
    signs = (f"hook {agent.name}", f'"hook", "{agent.name}"', "commit-guard@")
    return any(sign in text for sign in signs)


def _switches_in(agent: Agent, settings: dict[str, Any] | None) -> set[str]:
    from commit_guard.agents.settings_text import switches_set

    found = switches_set(settings, {**agent.switches, **agent.managed_switches, **PLUGIN_SWITCH})
    variables = (settings or {}).get("env")
    if isinstance(variables, dict):
        names = (*agent.off_variables, *OUR_VARIABLES)
        found.update(name for name in names if variables.get(name))
    return found


def _our_entries(value: object, place: tuple[object, ...] = ()) -> Iterator[object]:
    """Each table that names us, with all that decides whether it runs: its event and matcher.

    A narrower matcher, an `if`, `async` or a short timeout would each make it another entry.
    """
    if isinstance(value, list):
        for item in value:
            matcher = item.get("matcher") if isinstance(item, dict) else None
            yield from _our_entries(item, (*place, matcher))
    elif isinstance(value, dict):
        texts = [field for field in value.values() if isinstance(field, str)]
        is_handler = not HANDLER_KEYS.isdisjoint(value) and "statusLine" not in place
        if is_handler and any(map(_names_us, texts)):
            yield place, value
        for key, field in value.items():
            if _names_us(key) and field is True:  # our plugin, among those that are enabled
                yield place, key
            yield from _our_entries(field, (*place, key))


def _names_us(text: str) -> bool:
    return "commit-guard" in text.lower().replace("_", "-")
