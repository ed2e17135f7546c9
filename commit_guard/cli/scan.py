"""Check whole files and folders. No repository is needed.

In a repository, a folder's files that git ignores are left out. A file that you name never is.

examples:
  commit-guard scan .
  commit-guard scan deploy.env config/ --format json
  commit-guard scan --why deploy.env:3
"""

import glob
import os
from argparse import ArgumentParser, Namespace

from commit_guard.api.scanning import scan
from commit_guard.cli import CLEAN, FINDINGS
from commit_guard.cli.output import add_config_option, add_format_option, finish
from commit_guard.core.errors import GuardError
from commit_guard.report.printing import masked, print_document
from commit_guard.report.text import inert


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH")
    parser.add_argument(
        "--why", action="store_true", help="say why each value of PATH[:LINE] is reported or not"
    )
    add_format_option(parser)
    add_config_option(parser)


def run(args: Namespace) -> int:
    if args.why:
        return _explain(args)
    paths = [path for pattern in args.paths for path in _expanded(pattern)]
    return finish(scan(paths, config=args.config, use_workers=True), args.format)


def _explain(args: Namespace) -> int:
    import json

    from commit_guard.api.why import REPORTED, why

    if args.format not in ("text", "json"):
        raise GuardError("--why prints text or json.")
    rows = []
    for place in args.paths:
        path, line = _path_and_line(place)
        rows += [{"path": masked(path), **vars(each)} for each in why(path, args.config, line)]
    if args.format == "json":
        print_document(json.dumps({"values": rows}, indent=2))
    elif not rows:
        print("No literal value there has a credential's name, place or format.")
    else:
        for row in rows:
            print(inert("{path}:{line}:{column}  {result}  {rule}  {form}".format(**row).rstrip()))
            print("    {cause}: {reason}".format(**row))
    return FINDINGS if any(row["result"] == REPORTED for row in rows) else CLEAN


def _path_and_line(place: str) -> tuple[str, int | None]:
    path, _, line = place.rpartition(":")
    if path and line.isdecimal() and not os.path.exists(place):
        return path, int(line)
    return place, None


def _expanded(pattern: str) -> list[str]:
    """Windows' shells leave wildcards to the program."""
    if os.name != "nt" or os.path.exists(pattern):
        return [pattern]
    return sorted(glob.glob(pattern, include_hidden=True)) or [pattern]
