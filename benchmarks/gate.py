"""Time everyday git commands without the gate, with a hook that does nothing, and with the gate.

    python benchmarks/gate.py [--runs N] [--only TEXT]

It uses the `git` on PATH, in a scratch home, and prints the median CPU time of all processes.
"""

from __future__ import annotations

import argparse
import os
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile

REFS, COMMITS, OTHER_REFS = 1000, 50, 50_000
UPSTREAM = f"""
git config --global user.name Dev && git config --global user.email dev@example.org
git config --global gc.auto 0 && git config --global maintenance.auto false
git init -qb main upstream && cd upstream && git commit -q --allow-empty -m Start
git checkout -qb topic
for n in $(seq {COMMITS}); do seq $n 200 > $n.txt && git add . && git commit -qm $n; done
git checkout -q main && echo ahead > ahead && git add . && git commit -qm Ahead
"""
CLONE = "rm -rf work && git clone -qb topic upstream work && cd work && git branch main origin/main"
MANY_REFS = f"""
git clone -q --bare upstream many && cd many
seq -f 'create refs/heads/branch-%g topic' {REFS} | git update-ref --stdin && git pack-refs --all
"""
# Each on a commit of its own, as a busy project's branches are.
OTHER_BRANCHES = f"""
git init -q --bare others && cd others
for n in $(seq {OTHER_REFS}); do
    printf 'commit refs/heads/all\\ncommitter D <d@example.org> %s +0000\\ndata 0\\n\\n' $n
done | git fast-import --quiet
git rev-list all | sed 's,.*,& refs/heads/other-&,' > listing
"""
ADD_OTHER_BRANCHES = """
cp ../others/objects/pack/* .git/objects/pack
sed -i.bak 1d .git/packed-refs && cat ../others/listing >> .git/packed-refs
git -c core.hooksPath=none branch -q -D other-$(head -c 40 ../others/listing)  # sorts the file
"""
# What git gives the hook for a push of this many tags. Git's own time for them would drown it.
TAG_UPDATES = """
id=$(git rev-parse HEAD) && none=$(echo $id | tr 1-9a-f 0)
seq {} | sed "s,.*,refs/tags/v& $id refs/tags/v& $none," > ../updates
"""
PUSH_HOOK = "sh -c '! [ -x .git/hooks/pre-push ] || .git/hooks/pre-push origin url < ../updates'"
GATES = {
    "No hook": "true",
    "Empty hook": "cd .git/hooks && echo '#!/bin/sh' > reference-transaction && chmod +x *tion",
    "Gate": f"{shlex.quote(sys.executable)} -m commit_guard install git",
}
# Each has its preparation, and the command that is timed.
CASES = {
    f"`fetch` of {REFS:,} refs": ("git remote add many ../many", "git fetch -q many"),
    f"`rebase` of {COMMITS} commits": ("true", "git rebase -q main"),
    f"That `rebase` among {OTHER_REFS:,} refs": (ADD_OTHER_BRANCHES, "git rebase -q main"),
    "`commit`": ("echo more >> 1.txt", "git commit -qam More"),
    "`checkout -b`": ("git commit -q --allow-empty -m New", "git checkout -qb other"),
    "`push` of 1 commit": ("git commit -q --allow-empty -m $$", "git push -qf origin HEAD:pushed"),
    **{f"The push check of {n:,} tags": (TAG_UPDATES.format(n), PUSH_HOOK) for n in (2000, 16_000)},
}


def cpu_seconds(script: str, home: str, folder: str = ".") -> float:
    env = {"PATH": os.environ["PATH"], "HOME": home, "GIT_CONFIG_NOSYSTEM": "1"}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = ["sh", "-ec", script]
    subprocess.run(
        command, cwd=os.path.join(home, folder), env=env, check=True, stdout=subprocess.DEVNULL
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(home: str, gate: str, preparation: str, command: str) -> float:
    cpu_seconds(f"{CLONE}\n({gate})\n{preparation}", home)
    return cpu_seconds(f"exec {command}", home, "work")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="", help="the rows whose names hold this text")
    args = parser.parse_args()
    version = subprocess.check_output(["git", "version"], text=True).strip()
    print(f"| {version} | {' | '.join(GATES)} |\n|---|{'--:|' * len(GATES)}")
    with tempfile.TemporaryDirectory() as home:
        cpu_seconds(UPSTREAM, home)
        cpu_seconds(MANY_REFS, home)
        cpu_seconds(OTHER_BRANCHES, home)
        for name, case in CASES.items():
            if args.only not in name:
                continue
            # Taking turns spreads a change in the machine's load over all columns.
            runs = [[measure(home, it, *case) for it in GATES.values()] for _ in range(args.runs)]
            medians = map(statistics.median, zip(*runs, strict=True))
            cells = " | ".join(f"{seconds * 1000:,.0f} ms" for seconds in medians)
            print(f"| {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
