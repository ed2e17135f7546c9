"""Allow a false alarm, by the fingerprint that the report prints or by its place.

An entry in .commit-guard/allowed/ holds a hash of the value, its rule, its path and your reason.
The value may then move or repeat, and any other value still blocks.

examples:
  commit-guard allow 3f2a9c41d07be5586c1e --reason "Sample from the vendor's manual"
  commit-guard allow tests/fixtures.py:12
  commit-guard allow --list
  commit-guard allow --prune
"""

import os
import re
from argparse import ArgumentParser, Namespace

from commit_guard.api import allow_list, trust
from commit_guard.api.allow_list import Entry
from commit_guard.api.audit import survey
from commit_guard.checks.secrets.reporting.findings import FINGERPRINT_LENGTH
from commit_guard.cli import CLEAN
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import Finding
from commit_guard.core.policy import ALLOW_FOLDER, folder_around
from commit_guard.gate.approvals import approve_allowed
from commit_guard.report.text import inert, not_secret_advice
from commit_guard.report.worklist import LOCAL_PREFIX

FINGERPRINT = f"[0-9a-fA-F]{{{FINGERPRINT_LENGTH}}}"
OWN_VALUE = "one of your own values, whose hash is never stored."
# The argument is not repeated, in case it is the secret itself.
BAD_TARGET = (
    f"give a fingerprint ({FINGERPRINT_LENGTH} hex digits, as the report prints it), "
    "or PATH:LINE of a file that exists."
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("targets", nargs="*", metavar="FINGERPRINT|PATH:LINE")
    parser.add_argument("--reason", default="", help="why it is no secret, kept for reviewers")
    job = parser.add_mutually_exclusive_group()
    job.add_argument("--list", action="store_true", help="list the entries")
    job.add_argument("--prune", action="store_true", help="remove those whose value no file has")


def run(args: Namespace) -> int:
    top = folder_around(".").top
    if [bool(args.targets), args.list, args.prune].count(True) != 1:
        raise GuardError("give either what to allow, or --list, or --prune.")
    if args.list:
        entries = allow_list.read_entries(trust.on_disk(top))
        print("\n".join(map(_row, entries)) or "Nothing is on the allow list.")
    elif args.prune:
        removed = [f"Removed {_row(entry)}" for entry in allow_list.prune(top)]
        print("\n".join(removed) or "Every entry is in use.")
    else:
        entries = _entries(top, args.targets, args.reason)
        verb = "Staged" if allow_list.allow(top, entries) else "Wrote"
        approve_allowed(top, [entry.fingerprint for entry in entries])
        for entry in entries:
            print(f"Allowed. {verb} {ALLOW_FOLDER}/{entry.fingerprint}")
    return CLEAN


def _row(entry: Entry) -> str:
    return inert("  ".join(filter(None, (entry.fingerprint, entry.rule, entry.path, entry.reason))))


def _entries(top: str, targets: list[str], reason: str) -> list[Entry]:
    fingerprints = {target.lower() for target in targets if re.fullmatch(FINGERPRINT, target)}
    entries = [Entry(name, reason=reason) for name in fingerprints]
    findings = allow_list.find_values(top, fingerprints) if fingerprints else []
    for target in targets:
        if re.fullmatch(f"{LOCAL_PREFIX}[0-9a-f]+", target):
            entries.append(_audited_entry(top, target, reason))
        elif target.lower() not in fingerprints:
            findings += _findings_at(top, target)
    entries += [Entry(f.fingerprint or "", f.rule, f.path or "", reason) for f in findings]
    by_name = {entry.fingerprint: entry for entry in entries}
    return [by_name[name] for name in sorted(by_name)]


def _audited_entry(top: str, local_id: str, reason: str) -> Entry:
    ((_, secret),) = survey([top]).copies_of(local_id)
    if secret.in_use:
        raise GuardError(f"{local_id} is {OWN_VALUE} Add its variable to secrets.not_secret.")
    return Entry(secret.fingerprint, secret.rule, secret.first.path or "", reason)


def _findings_at(top: str, target: str) -> list[Finding]:
    place = re.fullmatch(r"(.+):([0-9]{1,12})", target)
    if not place or not os.path.isfile(place[1]):
        raise GuardError(BAD_TARGET)
    findings = allow_list.findings_at(top, place[1], int(place[2]))
    if not findings:
        raise GuardError(f"there is no finding at {target}")
    for finding in findings:
        if finding.variables:
            raise GuardError(f"{target} has {OWN_VALUE} {not_secret_advice(finding)}")
    return findings
