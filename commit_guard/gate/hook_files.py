"""Putting the gate's lines into a hook file beside whatever is there, and taking them out."""

import os
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from commit_guard.core.edits import Plan, remove_if_empty, write
from commit_guard.core.errors import GuardError
from commit_guard.gate import scripts
from commit_guard.gate.installed import (
    ASIDE_SUFFIX,
    BLOCK_END,
    BLOCK_START,
    FRAMEWORK_SUFFIX,
    HOOK_NAMES,
    hook_slot,
    read_file,
)
from commit_guard.gate.scripts import OWN_FIRST_LINE

SHELL_FIRST_LINE = re.compile(rb"#! ?\S*/(env +)?(ba|da)?sh( +-[eux]*)? *\n")
BLOCK = re.compile(rb"(?ms)^%s.*?^%s\r?\n" % (BLOCK_START, BLOCK_END.encode()))
# Where pre-commit and lefthook move a hook that they find in their place.
MOVED_SUFFIXES = ("", FRAMEWORK_SUFFIX, ".old")


def add_to_hook(plan: Plan, folder: Path, event: str) -> None:
    """Plan the edit that makes the folder's hook for this event run the gate."""
    path = Path(hook_slot(str(folder), event))
    content, aside = read_file(str(path)), _aside_folder(folder) / path.name
    if BLOCK.search(content):
        _renew(plan, path.resolve(), event, content)
    elif not os.path.lexists(path):
        # Someone may have deleted our file, which ran the hook that it had replaced.
        previous = path.name if os.path.lexists(aside) else None
        text = OWN_FIRST_LINE + scripts.block(event, alone=not previous, previous=previous)
        plan.add(f"add {path}", lambda: write(path, text, 0o755))
    elif _can_edit(path, content):
        text = _with_block(content, scripts.block(event))
        plan.add(f"add the gate to the top of {path}", lambda: write(path, text))
    elif os.path.lexists(aside):
        raise GuardError(
            f"{path} has replaced the gate, which had moved an earlier hook to {aside}."
            " Delete the one that you no longer need, and install again."
        )
    else:
        text = OWN_FIRST_LINE + scripts.block(event, previous=aside.name)
        plan.add(
            f"move {path} to {aside}, where it runs after the gate",
            lambda: aside.parent.mkdir(exist_ok=True),
            lambda: path.rename(aside),
            lambda: write(path, text, 0o755),
        )


def _can_edit(path: Path, content: bytes) -> bool:
    """Whether it is a shell script of its own. A link may lead to a tracked or shared file."""
    is_shell = bool(SHELL_FIRST_LINE.match(content))
    return is_shell and os.access(path, os.X_OK) and not path.is_symlink()


def _renew(plan: Plan, path: Path, event: str, content: bytes) -> None:
    rest = BLOCK.sub(b"", content)
    previous = _previous_name(content)
    alone = rest == OWN_FIRST_LINE and not previous
    text = _with_block(rest, scripts.block(event, alone=alone, previous=previous))
    if text == content and os.access(path, os.X_OK):
        return
    plan.add(f"renew the gate in {path}", lambda: write(path, text, path.stat().st_mode | 0o111))


def _with_block(content: bytes, block: bytes) -> bytes:
    first_line, _, rest = content.partition(b"\n")
    return first_line + b"\n" + block + rest


def _aside_folder(folder: Path) -> Path:
    return Path(f"{folder.resolve()}{ASIDE_SUFFIX}")


def _previous_name(content: bytes) -> str | None:
    found = re.search(rb'exec "\$guard_hooks[^/]*/([\w.-]+)"', content)
    return found[1].decode() if found else None


def remove_from_hooks(plan: Plan, folder: Path, events: Sequence[str] = HOOK_NAMES) -> None:
    for event in events:
        paths = [folder / f"{event}{suffix}" for suffix in MOVED_SUFFIXES]
        # A tool may have moved our file since, and the hook that it runs goes where it is now.
        homes = {_previous_name(read_file(str(path))): path for path in paths}
        vacated = [path for path in paths if _remove_from(plan, path)]
        for path in paths:
            aside, home = _aside_folder(folder) / path.name, homes.get(path.name, path)
            if not os.path.lexists(aside) or _is_our_link(aside, folder):
                continue
            if home in vacated:
                plan.add(f"move {aside} back to {home}", partial(aside.rename, home))
            else:
                plan.add(f"note: {home} was changed since, so your earlier hook stays at {aside}")
    plan.steps.append(lambda: _clear_links(folder))


def _remove_from(plan: Plan, path: Path) -> bool:
    """Plan the removal of the gate's lines, and return whether no file will be left."""
    content = read_file(str(path))
    rest = BLOCK.sub(b"", content)
    if rest == content:
        return not os.path.lexists(path)
    if rest == OWN_FIRST_LINE:
        plan.add(f"remove {path}", path.unlink)
        return True
    plan.add(f"remove the gate from {path}", lambda: write(path, rest))
    return False


def _is_our_link(path: Path, folder: Path) -> bool:
    return path.is_symlink() and path.readlink() == Path("..", folder.resolve().name, path.name)


def _clear_links(folder: Path) -> None:
    aside = _aside_folder(folder)
    for link in aside.glob("*"):
        if _is_our_link(link, folder):
            link.unlink()
    remove_if_empty(aside)
