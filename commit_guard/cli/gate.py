"""Check the commits that git is about to record or push.

The hooks from `commit-guard install git` run this themselves. To check commits by hand, use
`commit-guard check --range`.
"""

from __future__ import annotations

import os
import sys
from contextlib import suppress

from commit_guard import __version__
from commit_guard.cli import CLEAN, FINDINGS
from commit_guard.core.errors import GuardError
from commit_guard.gate.installed import (
    CHECKOUT_EVENT,
    HOOK_NAMES,
    MESSAGE_EVENTS,
    PUSH_EVENT,
    Script,
    is_skipped,
    read_file,
)
from commit_guard.git.repository import Repository
from commit_guard.git.run import Git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("event", choices=HOOK_NAMES)
    parser.add_argument("script", help="the installed script that calls")
    parser.add_argument(
        "details", nargs="*", help="git's command, a message's file, or a remote and its URL"
    )


def shortcut(arguments: list[str]) -> int | None:
    is_usual = len(arguments) >= 2 and arguments[0] in HOOK_NAMES
    return _check(*arguments) if is_usual else None


def run(args: Namespace) -> int:
    return _check(args.event, args.script, *args.details)


def _check(event: str, script: str, *details: str) -> int:
    text = os.fsdecode(sys.stdin.buffer.read()).removesuffix("\n")
    if f"\n# version {__version__}\n".encode() not in read_file(script):
        from commit_guard.install.gate.setup import renew_script

        renew_script(script)
    is_allowed = True
    if event == CHECKOUT_EVENT:  # a new work tree lacks the gate's hooks
        from commit_guard.install.gate.setup import install

        install(".", agents_only=Script(script).agents_only, everywhere=False, dry_run=False)
    elif event in MESSAGE_EVENTS:
        from commit_guard.gate.messages import prepare_message

        with suppress(GuardError):  # the check of the commit comes next, and reports a bad policy
            prepare_message(Repository(Git()), *details)
    elif is_skipped(os.environ):
        from commit_guard.gate.reporting import log_skip

        log_skip(Repository(Git()), event, text.split("\n"))
    elif event == PUSH_EVENT:
        from commit_guard.gate.pushes import check_push

        is_allowed = check_push(text.split("\n"), *details)
    else:
        is_allowed = _check_update(text, script, *details)
    return CLEAN if is_allowed else FINDINGS


def _check_update(text: str, script: str, command: str = "") -> bool:
    """The text is object ids, an empty line, and lines that each end with a ref."""
    from commit_guard.gate.commits import Update

    objects, _, updates = text.partition("\n\n")
    if not (objects and updates):
        raise GuardError("the gate's script gave no commits. Run `commit-guard install git` again.")
    refs = [line.rpartition(" ")[2] for line in updates.split("\n")]
    return Update(refs, script, command).may_move_to([*dict.fromkeys(objects.split())])
