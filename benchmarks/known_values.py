"""Count false `known-secret` findings in real repositories.

    python benchmarks/known_values.py FOLDER_OF_CLONES

In each clone that has an example settings file, it writes the .env that a developer would: a copy
of the example, with each blank filled by a random value. Then it checks the last commits, one by
one. Every finding is listed, to be read by someone.
"""

from __future__ import annotations

import os
import random
import re
import sys
import tempfile
from pathlib import Path

from corpus import git, is_installed, scratch_clone

from commit_guard.api import trust
from commit_guard.api.commits import outcome_of_commits
from commit_guard.core.finding import KNOWN_SECRET, Finding
from commit_guard.core.policy import Policy
from commit_guard.git.run import Git

LAST_COMMITS = 30
SAMPLE = "(?:example|sample|template|dist)"
EXAMPLE_FILE = rf"(?:^|/)(?:\.?env[._-](?:\w+\.)?{SAMPLE}|{SAMPLE}\.env|\.dev\.vars\.{SAMPLE})$"
BLANK = rb"""(?m)^([\w ]+=)(?:""|'')?[ \t\r]*$"""


def example_files(repository: Path) -> list[str]:
    paths = os.fsdecode(git(repository, "ls-tree", "-rz", "--name-only", "HEAD")).split("\0")
    return [path for path in paths if re.search(EXAMPLE_FILE, path) and not is_installed(path)]


def write_settings(clone: Path, examples: list[str]) -> None:
    draw = random.Random(clone.name)
    (clone / ".git/info").mkdir(exist_ok=True)
    (clone / ".git/info/exclude").write_text(".env\n")
    for example in examples:
        text = git(clone, "show", f"HEAD:{example}")
        filled = re.sub(BLANK, lambda blank: blank[1] + draw.randbytes(16).hex().encode(), text)
        settings = (clone / example).with_name(".env")
        settings.parent.mkdir(parents=True, exist_ok=True)
        with settings.open("ab") as file:
            file.write(filled + b"\n")


def replay(clone: Path, commits: list[str], policy: Policy) -> list[Finding]:
    def known_secrets(among: list[str]) -> list[Finding]:
        outcome = outcome_of_commits(Git(str(clone)), among, policy)
        return [finding for finding in outcome.findings if finding.rule == KNOWN_SECRET]

    # Together, the commits have every finding that one has alone, and are quicker to check.
    suspects = dict.fromkeys(finding.commit or "" for finding in known_secrets(commits))
    return [finding for commit in suspects for finding in known_secrets([commit])]


def main(folder: Path) -> None:
    repositories = value_count = commit_count = finding_count = 0
    for repository in sorted(folder.iterdir()):
        if not (examples := example_files(repository)):
            continue
        with scratch_clone(repository, f"-{LAST_COMMITS + 1}", "HEAD") as clone:
            write_settings(clone, examples)
            commits = git(clone, "rev-list", f"-{LAST_COMMITS}", "HEAD").decode().split()
            policy = trust.for_person(clone)
            findings = replay(clone, commits[::-1], policy)
        for finding in findings:
            print(repository.name, (finding.commit or "")[:10], finding.place, *finding.variables)
        repositories += 1
        value_count += sum(known.is_secret for known in policy.known_values)
        commit_count += len(commits)
        finding_count += len(findings)
    print(f"{repositories} repositories, with {value_count} known values")
    print(f"{finding_count} findings in {commit_count} commits")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        path = os.environ["PATH"]
        os.environ.clear()
        os.environ.update(PATH=path, HOME=home)
        main(Path(sys.argv[1]))
