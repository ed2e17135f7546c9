"""Putting the gate's lines into hook files that have come to need them since the install."""

import os

from commit_guard.core.errors import GuardError
from commit_guard.gate.installed import (
    BLOCK_START,
    HOOK_NAMES,
    hook_slot,
    is_in_work_tree,
    local_script_path,
    read_file,
)
from commit_guard.git.repository import Repository

LEFTHOOK_MARK = b"call_lefthook run"


def repair_hooks(repository: Repository) -> None:
    """Add the gate again to the hooks that lefthook rewrites at every `npm install`."""
    for event in HOOK_NAMES:
        path = hook_slot(repository.hooks, event)
        content = read_file(path)
        if LEFTHOOK_MARK in content and BLOCK_START not in content and os.access(path, os.X_OK):
            add_hook(repository, event)


def add_hook(repository: Repository, event: str) -> None:
    """Add the gate to one hook, unless that is in the work tree or the clone's gate is global."""
    from pathlib import Path

    from commit_guard.core.edits import Plan
    from commit_guard.gate.hook_files import add_to_hook

    has_own_gate = os.path.isfile(local_script_path(repository))
    if not has_own_gate or is_in_work_tree(repository.hooks, repository):
        return
    plan = Plan("git gate")
    try:
        add_to_hook(plan, Path(repository.hooks), event)
        plan.carry_out()
    except (GuardError, OSError):
        pass  # no reason to refuse a commit, and `doctor` reports the hook
