"""Adopt commit-guard in this repository. It is safe to repeat.

It writes and stages a short policy, a baseline of old findings and a CI job, carries over the
settings of gitleaks, Betterleaks and detect-secrets, and installs the git gate and your agents'
hooks. After an upgrade, it moves the commit that the CI job is pinned to.

examples:
  commit-guard init
  commit-guard init --warn       report findings, and block nothing yet
  commit-guard init --dry-run
"""

from argparse import ArgumentParser, Namespace

from commit_guard.cli import CLEAN
from commit_guard.cli.check import progress_bar
from commit_guard.cli.output import print_lines
from commit_guard.install import adoption
from commit_guard.install.agents.setup import install_found
from commit_guard.install.gate import setup as gate
from commit_guard.report.commands import our_command


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--warn", action="store_true", help="write a policy that blocks nothing")
    parser.add_argument("--dry-run", action="store_true", help="say what would change")


def run(args: Namespace) -> int:
    print_lines(adoption.adopt(".", warn=args.warn, dry_run=args.dry_run, progress=progress_bar))
    print_lines(gate.install(".", agents_only=False, everywhere=False, dry_run=args.dry_run))
    print_lines(install_found(dry_run=args.dry_run))
    if not args.dry_run:
        print(f"Commit what is staged. To prove that the guard is on: {our_command()} doctor")
    return CLEAN
