#!/usr/bin/env python3
"""Count the files with a credential that each scanner finds in real repositories.

    python benchmarks/misses.py FOLDER --keep KEPT [--part SECTION]

FOLDER holds clones, each named OWNER+NAME. A file has a credential if any scanner reports a value
in it that credentials.txt labels as one. A scanner finds the file if it reports anything there.
KEPT stores each scanner's findings, without their values, so that a rerun only counts them again.
The peers run with verification and update checks off.
"""

from __future__ import annotations

import argparse
import json
import os
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from corpus import LABEL_LENGTH, checked_out, labels, repositories, run_scanner, secrets_found

# A finding's path, its line, and the start of its value's fingerprint.
Found = tuple[str, int, str]
Scanner = Callable[[Path, Path], list[Found]]


def found(path: str, line: int, value: str) -> Found:
    label = sha256(value.encode(errors="replace")).hexdigest()[:LABEL_LENGTH]
    return os.path.normpath(path), line, label


def report_of(command: str, clone: Path, home: Path) -> str:
    """The report that the command writes to the file that is added as its last word."""
    report = clone.parent / f"{command.split()[0]}.jsonl"
    done = run_scanner([*command.split(), str(report)], clone, home)
    if not report.exists():
        raise SystemExit(f"{command} failed in {clone}: {done.stderr.decode()}")
    return report.read_text(encoding="utf-8")


def commit_guard(clone: Path, home: Path) -> list[Found]:
    findings = secrets_found(["commit-guard", "scan", "."], clone)
    return [(one["path"], one["line"], one["fingerprint"][:LABEL_LENGTH]) for one in findings]


def gitleaks(clone: Path, home: Path) -> list[Found]:
    findings = json.loads(report_of("gitleaks dir . -f json -r", clone, home))
    return [found(one["File"], one["StartLine"], one["Secret"]) for one in findings]


def betterleaks(clone: Path, home: Path) -> list[Found]:
    findings = findings_by_line(report_of("betterleaks . --silent -o", clone, home))
    places = [(one["location"], one["match"]["value"]) for one in findings]
    return [found(place["path"], place["start_line"], value) for place, value in places]


def kingfisher(clone: Path, home: Path) -> list[Found]:
    options = "--no-validate --no-update-check --no-dedup --git-history none -q -f jsonl -o"
    findings = findings_by_line(report_of(f"kingfisher scan . {options}", clone, home))
    return [found(one["path"], one["line"], one["snippet"]) for one in findings]


def findings_by_line(report: str) -> list[dict]:
    records = [json.loads(line) for line in report.split("\n") if line]
    return [record["finding"] for record in records if "finding" in record]


SCANNERS: dict[str, Scanner] = {
    "commit-guard": commit_guard,
    "gitleaks": gitleaks,
    "betterleaks": betterleaks,
    "kingfisher": kingfisher,
}


def findings_of(repository: Path, kept: Path) -> dict[str, list[Found]]:
    files = {name: kept / f"{repository.name}.{name}.json" for name in SCANNERS}
    missing = [name for name, file in files.items() if not file.exists()]
    if missing:
        with checked_out(repository) as clone:
            for name in missing:
                files[name].write_text(json.dumps(SCANNERS[name](clone, kept)), encoding="utf-8")
    return {name: json.loads(file.read_bytes()) for name, file in files.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description="Count the files with a credential found.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--keep", type=Path, required=True, help="a folder for the findings")
    parser.add_argument("--part", default="agent-written", help="a section of repositories.txt")
    args = parser.parse_args()
    args.keep.mkdir(exist_ok=True)
    known = labels()
    with_credential = set()
    reported: dict[str, set[tuple[str, str]]] = {name: set() for name in SCANNERS}
    for repository in repositories(args.folder, args.part):
        for name, findings in findings_of(repository, args.keep.resolve()).items():
            for member, _, label in findings:
                path = member.partition("!")[0]  # an archive counts as one file
                reported[name].add((repository.name, path))
                if known.get(label) == "credential":
                    with_credential.add((repository.name, path))
    for missed in sorted(with_credential - reported["commit-guard"]):
        print("missed", *missed)
    for name, files in reported.items():
        print(f"{name}: {len(files & with_credential)} of {len(with_credential)} files")


if __name__ == "__main__":
    main()
