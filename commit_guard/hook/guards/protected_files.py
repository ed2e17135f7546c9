"""Which files an agent may not change, and what it should do instead."""

from __future__ import annotations

import os

from commit_guard.agents import SETTINGS_SIGNS, all_agents
from commit_guard.core.paths import folded_names, is_within
from commit_guard.core.policy import (
    BASELINE_FILE,
    OWN_FOLDER,
    POLICY_FILE,
    machine_policy_path,
    user_policy_path,
)
from commit_guard.hook.guards.call import GuardedCall
from commit_guard.hook.guards.paths import ends_with, files_below, is_missing, spellings, word_set
from commit_guard.hook.guards.secret_files import SOURCE_CODE, holds_a_secret, is_env_file

ENV_REMEDY = (
    "This file holds the user's secrets, so ask them to change it. If git ignores it, you may"
    r" append a variable that it does not set yet: printf '\nNAME=%s\n' VALUE >> FILE"
)
GIT_REMEDY = "This belongs to git. Make the change with a git command."
SECRETS_REMEDY = "This folder holds secrets. Tell the user what has to change in it."
LOCK_REMEDY = (
    "This lock file is generated. Edit the manifest, and let the package manager update it."
)
SETTINGS_REMEDY = "These settings decide what is checked. Tell the user what you need, and why."
TEAM_REMEDY = "The project protects this path. Tell the user what has to change in it."

LOCK_FILES = word_set("""
    .terraform.lock.hcl bun.lock bun.lockb cargo.lock chart.lock composer.lock conan.lock deno.lock
    flake.lock gemfile.lock go.sum go.work.sum gradle.lockfile mix.lock npm-shrinkwrap.json
    package-lock.json package.resolved packages.lock.json pdm.lock pipfile.lock pixi.lock
    pnpm-lock.yaml podfile.lock poetry.lock pubspec.lock pylock.toml renv.lock uv.lock yarn.lock
""")
SETTINGS_SUFFIXES = (".json", ".jsonc", ".toml", ".yaml", ".yml")


def why_protected(
    guarded: GuardedCall, paths: list[str], *, removes: bool, adds_variables: bool = False
) -> str | None:
    """The remedy, if the file with these spellings is protected from this change."""
    is_scratch = guarded.is_scratch(paths[-1])
    for path in paths:
        if is_env_file(path) and not adds_variables and _has_something_to_lose(path, is_scratch):
            return ENV_REMEDY
        if not is_scratch and (remedy := _belongs_to_a_tool(guarded, path, removes)):
            return remedy
        if _is_setting(guarded, path, removes, is_scratch):
            return SETTINGS_REMEDY
        if _is_listed_in_policy(guarded, path, removes):
            return TEAM_REMEDY
    return None


def _has_something_to_lose(path: str, is_scratch: bool) -> bool:
    if not os.path.isfile(path):
        return not is_missing(path)
    return holds_a_secret(path) if is_scratch else os.path.getsize(path) > 0


def _belongs_to_a_tool(guarded: GuardedCall, path: str, removes: bool) -> str | None:
    names = _names_below(guarded.top, path) if is_within(path, guarded.top) else folded_names(path)
    if not names:
        return None
    if ".git" in names:
        # A stale index.lock has to go, and so may the .git of a copy that was just cloned.
        is_inner_repository = names[-1] == ".git" and names[0] != ".git"
        is_harmless = removes and (names[-1].endswith(".lock") or is_inner_repository)
        return None if is_harmless else GIT_REMEDY
    is_in_secrets = "secrets" in (names if os.path.isdir(path) else names[:-1])
    if is_in_secrets and (names[0] == "secrets" or not _is_in_package(path)):
        return SECRETS_REMEDY
    return LOCK_REMEDY if names[-1] in LOCK_FILES else None


def _names_below(folder: str, path: str) -> list[str]:
    return folded_names(path)[len(folded_names(folder)) :]


def _is_in_package(path: str) -> bool:
    """Whether a folder called `secrets` holds source code."""
    folder = path if os.path.isdir(path) else os.path.dirname(path)
    names = os.listdir(folder) if os.path.isdir(folder) else []
    code = [name for name in names if name.endswith(SOURCE_CODE)]
    is_mostly_code = bool(code) and len(code) >= len(names) / 2
    return path.endswith(SOURCE_CODE) or "__init__.py" in names or is_mostly_code


def _is_setting(guarded: GuardedCall, path: str, removes: bool, is_scratch: bool) -> bool:
    """Whether the file decides what is checked. In a scratch project: for this very call."""
    names = folded_names(path)
    if not is_scratch and (ends_with(path, (POLICY_FILE, BASELINE_FILE)) or OWN_FOLDER in names):
        return True
    # A file that the policy extends can have any name.
    extended = [*guarded.policy.extended_paths, *guarded.policy.outside_paths]
    if any(names == folded_names(it) for file in extended for it in spellings(guarded.top, file)):
        return True
    whole = "/".join(["", *names])
    has_sign = any(sign in whole for sign in SETTINGS_SIGNS)
    if not (removes or has_sign or whole.endswith(SETTINGS_SUFFIXES)):
        return False  # most edits, which need not load every agent
    from commit_guard.agents.agent import USER

    files = [user_policy_path(), machine_policy_path(), os.path.join(guarded.top, POLICY_FILE)]
    for agent in all_agents():
        files += [*agent.settings_paths(guarded.top), *agent.managed_paths()]
        of_projects = [name for scope, name in agent.files.items() if scope != USER]
        if not is_scratch and any(whole.endswith(f"/{name.lower()}") for name in of_projects):
            return True
    # Settings are often links into a repository of dotfiles.
    known = (each for file in files for each in spellings(guarded.top, file))
    if removes and os.path.isdir(path) and not is_within(guarded.top, path):
        return any(is_within(file, path) and os.path.lexists(file) for file in known)
    return names in map(folded_names, known)


def _is_listed_in_policy(guarded: GuardedCall, path: str, removes: bool) -> bool:
    # A `!` pattern in a repository's policy would loosen the user's.
    globs = [glob.casefold() for glob in guarded.policy.guards["protected_paths"] if glob[0] != "!"]
    in_home = [glob.removeprefix("~") for glob in globs if glob.startswith("~/")]
    in_project = [glob for glob in globs if not glob.startswith("~/")]
    by_root = ((in_project, guarded.top), (in_home, guarded.home))
    return any(_matches(globs, root, path, removes) for globs, root in by_root)


def _matches(globs: list[str], root: str, path: str, removes: bool) -> bool:
    if not globs or not is_within(path, root):
        return False
    from commit_guard.checks.path_patterns import PathPatterns

    names = ["/".join(_names_below(root, path))]
    if os.path.isdir(path) and not os.path.islink(path):
        files = files_below(path) if removes else ()
        names = [f"{names[0]}/", *("/".join(_names_below(root, file)) for file in files)]
    return any(map(PathPatterns(globs).match, names))
