#!/usr/bin/env python3
"""Count false alarms in real repositories: in each one's tree, and in its latest commits.

    python benchmarks/false_alarms.py FOLDER [--part SECTION] [--commits 400]

FOLDER holds clones, each named OWNER+NAME. Every finding counts as a false alarm unless its
fingerprint is in credentials.txt, which lists the values that have a real credential's form.
"""

from __future__ import annotations

import argparse
import json
import shlex
from dataclasses import dataclass
from pathlib import Path

from corpus import LABEL_LENGTH, Finding, checked_out, git, labels, repositories, secrets_found


@dataclass
class Result:
    name: str
    in_tree: list[Finding]
    in_commits: list[Finding]
    commits: int


def measure(repository: Path, program: list[str], most_commits: int) -> Result:
    with checked_out(repository) as clone:
        oldest = git(clone, "rev-list", f"-{most_commits + 1}", "HEAD").split()[-1].decode()
        span = f"{oldest}..HEAD"
        return Result(
            repository.name,
            secrets_found([*program, "scan", "."], clone),
            secrets_found([*program, "check", "--range", span], clone),
            int(git(clone, "rev-list", "--count", span)),
        )


def report(results: list[Result]) -> None:
    credentials = labels()

    def is_false(finding: Finding) -> bool:
        return finding["fingerprint"][:LABEL_LENGTH] not in credentials

    alarmed = blocked = falsely_blocked = 0
    for result in results:
        alarmed += any(map(is_false, result.in_tree))
        with_findings = {found["commit"] for found in result.in_commits}
        with_credentials = {found["commit"] for found in result.in_commits if not is_false(found)}
        blocked += len(with_findings)
        falsely_blocked += len(with_findings - with_credentials)
        for found in filter(is_false, result.in_tree + result.in_commits):
            place = f"{found.get('commit') or 'HEAD'}:{found.get('path')}:{found.get('line')}"
            print(found["fingerprint"][:LABEL_LENGTH], found["rule"], result.name, place)
    commits = sum(result.commits for result in results)
    print(f"Trees with a false alarm: {alarmed} of {len(results)} ({alarmed / len(results):.1%})")
    print(f"Commits blocked: {blocked} of {commits:,}")
    print(f"Falsely: {falsely_blocked} ({1000 * falsely_blocked / max(1, commits):.2f} in 1,000)")


def main() -> None:
    parser = argparse.ArgumentParser(description="Count false alarms in real repositories.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", default="tuning", help="a section of repositories.txt")
    parser.add_argument("--commits", type=int, default=400, help="the latest of each history")
    parser.add_argument("--run", default="commit-guard", help="the program to measure")
    parser.add_argument("--keep", type=Path, help="a folder for findings, to label and rerun")
    args = parser.parse_args()
    results = []
    for repository in repositories(args.folder, args.part):
        kept = args.keep and args.keep / f"{repository.name}.json"
        if kept and kept.exists():
            results.append(Result(**json.loads(kept.read_bytes())))
            continue
        results.append(measure(repository, shlex.split(args.run), args.commits))
        if kept:
            kept.write_text(json.dumps(vars(results[-1])), encoding="utf-8")
    report(results)


if __name__ == "__main__":
    main()
