"""Show what was blocked or warned of, oldest first. The log never holds a secret.

examples:
  commit-guard log
  commit-guard log -n 200
  commit-guard log --summary
  commit-guard log --all --format json
"""

import json
from argparse import ArgumentParser, Namespace
from collections import Counter
from typing import Any

from commit_guard.cli import CLEAN
from commit_guard.core.errors import GuardError
from commit_guard.report.log import log_path, read_entries
from commit_guard.report.printing import print_document
from commit_guard.report.text import count, inert

COLUMNS = ("time", "agent", "decision", "rule", "repository", "place", "command")
HEADINGS = {
    "deny": "Blocked",
    "ask": "Asked about",
    "warn": "Would have been blocked",
    "skip": "Skipped on purpose",
}


def configure(parser: ArgumentParser) -> None:
    amount = parser.add_mutually_exclusive_group()
    amount.add_argument("-n", type=int, default=50, help="show the last N entries (default: 50)")
    amount.add_argument("--all", action="store_true", help="show every entry")
    amount.add_argument(
        "--summary", action="store_true", help="count what was blocked, and what would have been"
    )
    parser.add_argument(
        "--format", choices=("text", "json"), default="text", help="json is one object a line"
    )


def run(args: Namespace) -> int:
    if args.n < 1:
        raise GuardError("-n must be 1 or more")
    entries = list(read_entries())
    shown = entries if args.all else entries[-args.n :]
    if args.format == "json":
        for entry in _totals(entries) if args.summary else shown:
            print_document(json.dumps(entry))
    elif not entries:
        print(inert(f"Nothing is logged yet in {log_path()}"))
    elif args.summary:
        _print_summary(entries)
    else:
        if len(shown) < len(entries):
            print(f"The last {len(shown):,} of {len(entries):,} entries. --all shows the rest.")
        for entry in shown:
            print("  ".join(inert(str(entry[column])) for column in COLUMNS if entry.get(column)))
    return CLEAN


def _totals(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The hook and the gate may each log the same finding, so places are counted too."""
    keys = [(str(entry.get("decision")), str(entry.get("rule"))) for entry in entries]
    places = {
        (key, str(entry.get("repository")), str(entry.get("place")))
        for key, entry in zip(keys, entries, strict=True)
    }
    distinct = Counter(key for key, _, _ in places)
    return [
        {"decision": key[0], "rule": key[1], "times": times, "places": distinct[key]}
        for key, times in Counter(keys).most_common()
        if key[0] in HEADINGS
    ]


def _print_summary(entries: list[dict[str, Any]]) -> None:
    totals = _totals(entries)
    print(inert(f"Since {entries[0].get('time')}:"))
    if not totals:
        print("Nothing was blocked or warned of.")
    for decision, heading in HEADINGS.items():
        rows = [total for total in totals if total["decision"] == decision]
        if rows:
            print(f"\n{heading}")
        for row in rows:
            print(inert(f"{row['times']:7,}  {row['rule']}, in {count(row['places'], 'place')}"))
