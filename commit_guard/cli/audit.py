"""List the secrets to revoke, in one clone or in folders of clones.

Each secret in any ref's history appears once, in the baseline or not, and the most urgent come
first. It stays open until you record that it is revoked, or allow it as a false alarm.

examples:
  commit-guard audit
  commit-guard audit ~/clones --format html --output audit.html
  commit-guard audit --revoked 3f2a9c41d07be5586c1e --reason "Rotated, SEC-12"

exit status: 0 nothing is open, 1 a secret is open, 2 a clone could not be read
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from commit_guard.agents.markers import run_by_agent
from commit_guard.api.audit import revoke, survey
from commit_guard.cli import CLEAN, FAILED, FINDINGS
from commit_guard.cli.check import progress_bar
from commit_guard.cli.output import add_config_option
from commit_guard.core.errors import GuardError
from commit_guard.report.audit import render_json, render_text, summary
from commit_guard.report.audit_page import render_page
from commit_guard.report.printing import print_document
from commit_guard.report.text import inert, wants_colour
from commit_guard.report.worklist import Audit


def configure(parser: ArgumentParser) -> None:
    parser.allow_abbrev = False  # the agent hook knows --revoked by its name
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a clone, or a folder of clones")
    parser.add_argument("--format", choices=("text", "json", "html"), default="text")
    parser.add_argument("--output", metavar="FILE", help="write the report to FILE")
    parser.add_argument(
        "--revoked", action="append", metavar="FINGERPRINT", help="record that this secret is dead"
    )
    parser.add_argument("--reason", default="", help="how it was revoked, such as a ticket")
    add_config_option(parser)


def run(args: Namespace) -> int:
    if bool(args.revoked) != bool(args.reason.strip()):
        raise GuardError("give --revoked and --reason together.")
    result = survey(args.paths or ["."], args.config, progress=progress_bar)
    for path, cause in result.errors.items():
        print(inert(f"commit-guard: {path} was not audited: {cause}"), file=sys.stderr)
    if args.revoked:
        for path in revoke(result, [name.lower() for name in args.revoked], args.reason):
            print(inert(f"Recorded as revoked in {path}"))
    else:
        _report(result.hide_private_hashes(), args.format, args.output)
    if result.errors:
        return FAILED
    return FINDINGS if result.count() and not args.revoked else CLEAN


def _report(result: Audit, format_name: str, output: str | None) -> None:
    if format_name == "json":
        report = render_json(result)
    elif format_name == "html":
        report = render_page(result)
    else:
        colour = wants_colour(sys.stdout) and not output
        report = render_text(result, for_agent=run_by_agent(), colour=colour)
    if output:
        Path(output).write_text(f"{report}\n", encoding="utf-8")
        print(summary(result))
    else:
        print_document(report)
