"""Check whole files and folders. No repository is needed.

In a repository, a folder's files that git ignores are left out. A file that you name never is.

examples:
  commit-guard scan .
  commit-guard scan deploy.env config/ --format json
"""

from __future__ import annotations

import glob
import os
from argparse import ArgumentParser, Namespace

from commit_guard.api.scanning import scan
from commit_guard.cli.output import add_config_option, add_format_option, finish


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH")
    add_format_option(parser)
    add_config_option(parser)


def run(args: Namespace) -> int:
    paths = [path for pattern in args.paths for path in _expanded(pattern)]
    return finish(scan(paths, config=args.config, use_workers=True), args.format)


def _expanded(pattern: str) -> list[str]:
    """Windows' shells leave wildcards to the program."""
    if os.name != "nt" or os.path.exists(pattern):
        return [pattern]
    return sorted(glob.glob(pattern, include_hidden=True)) or [pattern]
