"""Argument parsing and help."""

import argparse
from types import ModuleType

from commit_guard import __version__

EXAMPLES = """
examples:
  commit-guard install                    guard your agents
  commit-guard init                       adopt in this repository
  commit-guard doctor                     prove that the guard is on
  commit-guard check                      check what is staged
  commit-guard check --range main..HEAD   check a branch, commit by commit
  commit-guard fix                        clean the commits that no remote has
  commit-guard audit ~/src                list the secrets to revoke in many clones
  commit-guard explain 'git commit -am x' see what the agent hook would say

exit status: 0 clean, 1 findings, 2 could not check
"""


def parse(name: str, command: ModuleType, arguments: list[str]) -> argparse.Namespace:
    """The module's docstring, examples included, is the command's help."""
    parser = argparse.ArgumentParser(
        prog=f"commit-guard {name}",
        description=command.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    command.configure(parser)
    return parser.parse_args(arguments)


def explain_usage(arguments: list[str], summaries: dict[str, str]) -> None:
    """Answer --help, --version, and anything that names no command."""
    parser = argparse.ArgumentParser(
        prog="commit-guard",
        description="No secret, and no AI co-author, enters a commit.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"commit-guard {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in summaries.items():
        commands.add_parser(name, help=summary)
    parser.parse_args(arguments)
    parser.print_help()
