"""Record today's findings as known, so that `check --all` and `scan` report only later ones.

They go into .commit-guard/baseline, which holds no secret and allows no new commit. Your notes in
it are kept, and conflict markers are removed. A secret that was never pushed is not recorded.
`commit-guard audit` still lists the secrets to revoke.

examples:
  commit-guard baseline
  commit-guard baseline --dry-run
"""

from argparse import ArgumentParser, Namespace

from commit_guard.api.baseline import write_baseline
from commit_guard.cli import CLEAN
from commit_guard.cli.check import progress_bar
from commit_guard.core.finding import SECRET
from commit_guard.core.policy import KNOWN_FINDINGS_FILE
from commit_guard.report.audit import tally
from commit_guard.report.commands import our_command
from commit_guard.report.text import count


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="count them, and write nothing")


def run(args: Namespace) -> int:
    recorded = write_baseline(dry_run=args.dry_run, use_workers=True, progress=progress_bar)
    findings = recorded.in_history + recorded.in_files
    if findings:
        verb = "Would record" if args.dry_run else "Recorded"
        in_history = count(len(recorded.in_history), "finding")
        print(f"{verb} {in_history} in history and {len(recorded.in_files):,} in today's files.")
        print(f"They are {tally(findings)}.")
    elif recorded.changes_file:
        print(f"{'Would repair' if args.dry_run else 'Repaired'} the baseline. Nothing is new.")
    else:
        print("There is no finding to record.")
    if recorded.changes_file and not args.dry_run:
        print(f"Staged {KNOWN_FINDINGS_FILE}: review it, and commit it.")
    if any(finding.kind == SECRET for finding in findings):
        print(f"`{our_command()} audit` lists the secrets to revoke.")
    if recorded.unpushed:
        print(
            f"No remote has {tally(recorded.unpushed)}, which the baseline leaves out. Before you"
            f" push, take any secret out of the files, commit, and run `{our_command()} fix`."
        )
    return CLEAN
