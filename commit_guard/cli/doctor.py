"""Prove that the guard is on, by running each installed hook on a made-up leak.

It works in a scratch repository, and changes nothing of yours.
The exit status is 1 if something that was installed does not work. Advice and notes do not count.

examples:
  commit-guard doctor
"""

import sys
from argparse import ArgumentParser, Namespace

from commit_guard.cli import CLEAN, FINDINGS
from commit_guard.install.doctor import ADVICE, BROKEN, NOTE, OK
from commit_guard.install.doctor.examination import examine
from commit_guard.report.text import BOLD_RED, PLAIN, inert, wants_colour

COLOURS = {OK: "\x1b[32m", NOTE: PLAIN, ADVICE: "\x1b[33m", BROKEN: BOLD_RED}


def configure(parser: ArgumentParser) -> None:
    """It has no options."""


def run(args: Namespace) -> int:
    statuses = set()
    for status, what, fix in examine():
        statuses.add(status)
        label = f"{status:<8}"
        if wants_colour(sys.stdout):
            label = f"{COLOURS[status]}{label}{PLAIN}"
        print(label + inert(what), flush=True)
        if fix:
            print(f"{'':8}fix: {inert(fix)}")
    return FINDINGS if BROKEN in statuses else CLEAN
