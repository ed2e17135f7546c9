"""Adopt the guard in copies of real repositories, and work in each for a day.

    python benchmarks/adoption.py [--growth] REPOSITORY...

After `init` alone, the audit must be clean and no step may be refused. The day moves, splits and
copies the files that hold old findings, under the gate, a pre-receive hook and `ci`.

With --growth, it measures `init`, `ci` and `pre-receive` on an input and on one ten times as large.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

SETUP = """
git config --global user.name Dev; git config --global user.email dev@example.org
git clone -q --bare "$SOURCE" remote.git; git clone -q remote.git repo
printf '#!/bin/sh\\nexec commit-guard pre-receive\\n' > remote.git/hooks/pre-receive
chmod +x remote.git/hooks/pre-receive
"""
# $1, $2 and $3 are the files to work on, and $MAIN is the default branch.
DAY = {
    "commit the adoption": "git commit -qm Adopt; git push -q",
    "audit": "commit-guard check --all; commit-guard scan .",
    "split a file": """git checkout -qb work; half=$(($(wc -l < "$1") / 2))
        head -n $half "$1" > "first-${1##*/}"; tail -n +$((half + 1)) "$1" > "second-${1##*/}"
        git rm -q "$1"; git add -Af; git commit -qm Split""",
    "move and indent a file": """mkdir moved; sed 's/^/  /' "$2" > "moved/${2##*/}"
        git rm -q "$2"; git add -Af; git commit -qm Move""",
    "copy a file": 'mkdir copied; cp "$3" copied/; git add -Af; git commit -qm Copy',
    "push a branch": "git push -qu origin work; commit-guard ci --base origin/$MAIN",
    "work on main": """git checkout -q $MAIN; echo >> "$3"; git commit -qam Edit; git push -q
        git checkout -q work""",
    "rebase, with a fixup": """echo 1 > note; git add note; git commit -q --fixup HEAD~
        git rebase -qi --autosquash $MAIN; git push -q --force-with-lease""",
    "split a commit": """git reset -q HEAD~2; git add -f moved; git commit -qm 'Add the new'
        git add -Af; git commit -qm 'Drop the old'; git push -q --force-with-lease""",
    "squash": "git checkout -qb squashed $MAIN; git merge -q --squash work; git commit -qm Squash",
    "cherry-pick": "git checkout -qb picked $MAIN; git cherry-pick $MAIN..work",
    "merge main in": """git checkout -q $MAIN; git commit -q --allow-empty -m Later; git push -q
        git checkout -q work; git merge -q --no-edit $MAIN; git push -q
        commit-guard ci --base origin/$MAIN""",
    "merge, tag and push": """git checkout -q $MAIN; git merge -q --no-ff --no-edit work
        git tag -am Release day; git push -q --follow-tags""",
    "revert the merge": "git revert --no-edit -m 1 HEAD; git push -q",
    "audit again": "commit-guard check --all; commit-guard scan .",
    "replay old history": """git checkout -qb replay $MAIN~5
        git rebase -q --force-rebase --rebase-merges -X theirs HEAD~10""",
}
# For each job: its usual size $N, the script that sets it up, and the command that is measured.
# They start in a bare copy of the repository, and $LINE lists HEAD's first parents, newest first.
UPDATE_EACH = "head -n $((N + 1)) $LINE | tail -n +2 | paste - $LINE | head -n $N | nl -w1"
GROWTH = {
    "init, commits of history": (
        80,
        "git update-ref HEAD $(tail -n $N $LINE | head -1); git clone -q --single-branch . work",
        "cd work; commit-guard init",
    ),
    "ci, commits of a branch": (
        20,
        "git clone -q --single-branch . work; git -C work remote remove origin",
        "cd work; commit-guard ci --base HEAD~$N",
    ),
    "pre-receive, commits of a branch": (
        20,
        "echo $(git rev-parse HEAD~$N HEAD) $(git symbolic-ref HEAD) > input;"
        " git update-ref HEAD HEAD~$N",
        "commit-guard pre-receive < input",
    ),
    "pre-receive, branches that move": (
        30,
        f"{UPDATE_EACH} | awk '{{print $2, $3, \"refs/heads/b\" $1}}' > input;"
        " awk '{print \"create\", $3, $1}' input | git update-ref --stdin;"
        " git update-ref HEAD HEAD~$N",
        "commit-guard pre-receive < input",
    ),
    "pre-receive, new branches": (
        30,
        f'{UPDATE_EACH} | awk \'{{print "0", $3, "refs/heads/b" $1}}\' > input',
        "commit-guard pre-receive < input",
    ),
}
BARE_COPY = """
git clone -q --bare --shared --single-branch --no-tags "$SOURCE" .
git rev-list --first-parent HEAD > $LINE
"""


def measure_growth(source: str, root: Path) -> bool:
    for number, (name, (usual, setup, command)) in enumerate(GROWTH.items()):
        figures = []
        for size in (usual, 10 * usual):
            (folder := root / f"{number}-{size}").mkdir()
            env = {"PATH": os.environ["PATH"], "HOME": str(root), "SOURCE": source}
            options = {"cwd": folder, "env": env | {"N": str(size), "LINE": str(root / "line")}}
            subprocess.run(["bash", "-ec", BARE_COPY + setup], check=True, **options)
            child = subprocess.Popen(["bash", "-c", f"{command} > /dev/null 2>&1"], **options)
            _, status, usage = os.wait4(child.pid, 0)
            if os.waitstatus_to_exitcode(status) > 1:
                print(f"FAILED: {name}")
                return False
            seconds = usage.ru_utime + usage.ru_stime
            figures.append(f"{size}: {seconds:.2f} CPU s, {usage.ru_maxrss // 1024} MB")
        print(name, *figures, sep="  |  ", flush=True)
    return True


def try_repository(source: str, root: Path) -> bool:
    env = {"PATH": os.environ["PATH"], "HOME": str(root), "SOURCE": source, "GIT_EDITOR": "true"}

    def run(script: str, *files: str) -> subprocess.CompletedProcess[str]:
        folder = root / "repo" if (root / "repo").exists() else root
        command = ["bash", "-ec", script, "bash", *files]
        options = {"capture_output": True, "text": True, "errors": "replace"}
        return subprocess.run(command, cwd=folder, env=env, **options)

    run(SETUP).check_returncode()
    env["MAIN"] = run("git branch --show-current").stdout.strip()
    files = files_to_work_on(
        run("commit-guard scan . --format json").stdout, run("git ls-files").stdout
    )
    before = cpu_seconds()
    adoption = run("commit-guard init")
    seconds = cpu_seconds() - before
    adoption.check_returncode()
    commits = run("git rev-list --all --count").stdout.strip()
    print(f"{source}: {commits} commits, init took {seconds:.1f} CPU s")
    print(*(line for line in adoption.stdout.splitlines() if " listed " in line))
    for name, script in DAY.items():
        done = run(script, *files)
        if done.returncode:
            print(f"FAILED at '{name}':\n{(done.stdout + done.stderr)[-2000:]}")
            return False
    print(f"All {len(DAY)} steps passed.")
    return True


def files_to_work_on(report: str, tracked: str) -> list[str]:
    """Three files, with findings where there are enough. The first is cut in half, so is no key."""
    findings = json.loads(report)["findings"]
    flagged = [finding["path"] for finding in findings]
    keys = {each["path"] for each in findings if each["rule"] in ("private-key", "key-store")}
    files = list(dict.fromkeys(flagged + [p for p in tracked.split("\n") if p.endswith(".md")]))
    to_split = next(path for path in files if path not in keys)
    chosen = [to_split, *[path for path in files if path != to_split][:2]]
    print(f"Of the three files to work on, {len({*chosen} & {*flagged})} have findings.")
    return chosen


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--growth", action="store_true")
    parser.add_argument("repositories", nargs="+")
    arguments = parser.parse_args()
    job = measure_growth if arguments.growth else try_repository
    results = []
    for source in arguments.repositories:
        with tempfile.TemporaryDirectory() as root:
            results.append(job(os.path.abspath(source), Path(root)))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
