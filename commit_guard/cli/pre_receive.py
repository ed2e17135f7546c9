"""Refuse a push to a git server if one of its new commits has a finding.

Save this as an executable hook. With plain git, that is the bare repository's hooks/pre-receive.
Gitea and Forgejo check access from that file, so there it is hooks/pre-receive.d/commit-guard.
docs/ci.md has the place for other servers.

  #!/bin/sh
  exec commit-guard pre-receive

Git gives the hook one line for each ref: OLD NEW REF. The policy comes from the default branch.
"""

import os
import sys
from argparse import ArgumentParser, Namespace

from commit_guard.ci.pre_receive import advice_for_stranger, check_updates, parse_updates
from commit_guard.cli import CLEAN
from commit_guard.cli.output import add_config_option, finish
from commit_guard.git.run import Git
from commit_guard.report.log import log_outcome


def configure(parser: ArgumentParser) -> None:
    add_config_option(parser)
    parser.add_argument(
        "--require", metavar="FILE", help="a policy that the repository's cannot loosen"
    )


def run(args: Namespace) -> int:
    # As in CI, the reader is on another machine, where this one's paths mean nothing.
    os.environ.setdefault("CI", "true")
    updates = parse_updates(b"" if sys.stdin.isatty() else sys.stdin.buffer.read())
    git = Git()
    outcome = check_updates(git, updates, args.config, args.require)
    if not outcome.reported():
        return CLEAN
    log_outcome("pre-receive", os.getcwd(), outcome)
    if not outcome.findings:
        return finish(outcome)
    print("Push refused. The server kept none of it.\n")
    status = finish(outcome)
    for line in advice_for_stranger(git, updates, outcome):
        print(line)
    return status
