"""Check every commit of a pull request or a push, under the policy of its base.

On GitHub Actions and GitLab, the job's event says which commits those are. Elsewhere, give --base.
A shallow clone is deepened from its own remote.

examples:
  commit-guard ci
  commit-guard ci --base origin/main
  commit-guard ci --require /etc/acme/policy.toml
  commit-guard ci --format sarif --output commit-guard.sarif
"""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from commit_guard.ci.job import Checked, check_job
from commit_guard.cli.output import FORMATS, add_config_option, finish, print_lines, render
from commit_guard.report.github import job_summary


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--base", metavar="REF", help="check the commits of HEAD that REF lacks")
    parser.add_argument(
        "--commits-only", action="store_true", help="leave out the title and the description"
    )
    parser.add_argument(
        "--format", choices=FORMATS, help="default: github on GitHub Actions, otherwise text"
    )
    parser.add_argument(
        "--output", metavar="FILE", help="write the report to FILE, and print the usual log"
    )
    add_config_option(parser)
    parser.add_argument(
        "--require", metavar="FILE", help="a policy that the repository's cannot loosen"
    )


def run(args: Namespace) -> int:
    checked = check_job(args.base, args.config, args.require, commits_only=args.commits_only)
    print_lines(checked.notes, sys.stderr)
    status = _report(checked, args)
    sys.stdout.flush()
    print_lines(checked.advice, sys.stderr)
    return status


def _report(checked: Checked, args: Namespace) -> int:
    outcome = checked.outcome
    on_github = os.environ.get("GITHUB_ACTIONS") == "true"
    if on_github and (summary_path := os.environ.get("GITHUB_STEP_SUMMARY")):
        with open(summary_path, "a", encoding="utf-8") as summary:
            summary.write(job_summary(outcome, checked.notes + checked.advice))
    log_format = "github" if on_github else "text"
    if not args.output:
        return finish(outcome, args.format or log_format, with_comments=True)
    # The branch may have put a link there, to have some other file overwritten.
    output = Path(args.output)
    if output.is_symlink() and not output.is_absolute():
        output.unlink()
    output.write_text(render(outcome, args.format or "text") + "\n", encoding="utf-8")
    return finish(outcome, log_format, with_comments=True)
