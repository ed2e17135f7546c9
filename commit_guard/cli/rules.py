"""List the rules that find secrets, with the policy's own, and those that it has switched off.

examples:
  commit-guard rules
  commit-guard rules github
"""

import json
import sys
from argparse import ArgumentParser, Namespace

from commit_guard.checks.secrets.catalogue import catalogue, misspelt_rule
from commit_guard.cli import CLEAN
from commit_guard.core.errors import GuardError
from commit_guard.core.policy import folder_around, load_policy
from commit_guard.report.printing import print_document
from commit_guard.report.text import inert


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("word", nargs="?", default="", help="list only the rules that mention it")
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(args: Namespace) -> int:
    policy = load_policy(folder_around("."))
    known, disabled = catalogue(policy), policy.secrets["disable"]
    if mistake := misspelt_rule(policy):  # no error here, as the list helps to fix it
        print(inert(f"commit-guard: {mistake}"), file=sys.stderr)

    word = args.word.lower()
    listed = {rule: finds for rule, finds in known.items() if word in f"{rule} {finds}".lower()}
    if not listed:
        raise GuardError(f"no rule mentions '{args.word}'. `commit-guard rules` lists them all.")
    if args.format == "json":
        rules = [
            {"id": r, "finds": finds, "enabled": r not in disabled} for r, finds in listed.items()
        ]
        print_document(json.dumps({"rules": rules}, indent=2))
    else:
        width = max(map(len, listed))
        for rule, finds in listed.items():
            print(inert(f"{rule:{width}}  {finds}{' (off)' if rule in disabled else ''}"))
    return CLEAN
