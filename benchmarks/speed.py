"""Print the tables of docs/performance.md, for the commit-guard and the peer scanners on PATH.

Run it with the Python that commit-guard is installed in, from a wheel: an editable install starts
more slowly. The programs take turns, and a time is the median of whole processes.
"""

from __future__ import annotations

import argparse
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from workloads import KEYWORDS, Bench, copies, sources

MEGABYTE = 1_000_000
MOST_RUNS = 41
# A program gets no more turns at one job once it has used this much time.
SECONDS_EACH = 2
PYTHON = f"{shlex.quote(sys.executable)} -c pass"
CHECK, COMMIT = "commit-guard check", 'git add -A && git commit -m "Add a queue"'
QUIET, OFFLINE = "--no-banner --exit-code 0", "--no-validate --no-update-check"
STAGED = {
    "commit-guard": CHECK,
    "gitleaks": f"gitleaks git --staged {QUIET}",
    "betterleaks": f"betterleaks git --staged {QUIET}",
    "kingfisher": f"kingfisher scan . --staged {OFFLINE}",
}
HISTORY = {
    "commit-guard": f"{CHECK} --all",
    "gitleaks": f"gitleaks git {QUIET}",
    "betterleaks": f"betterleaks git {QUIET}",
    "kingfisher": f"kingfisher scan . {OFFLINE}",
}
TREE = {
    "commit-guard": "commit-guard scan .",
    "gitleaks": f"gitleaks dir . {QUIET}",
    "betterleaks": f"betterleaks fs . {QUIET}",
    "kingfisher": f"kingfisher scan . --git-history none {OFFLINE}",
}
# Each program's exit status when it has findings.
FOUND = {"commit-guard": 1, "kingfisher": 200}
POLICY = '[levels]\nsecrets = "warn"\n[allow]\npaths = ["tests/fixtures/"]\n'
# A small parent, because a child's peak starts at its parent's size.
PEAK = (
    "import os, resource, sys; status = os.system(sys.argv[1] + ' >&2');"
    " print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss);"
    " sys.exit(os.waitstatus_to_exitcode(status) not in (0, 1))"
)


@dataclass
class Timer:
    bench: Bench
    is_processor_time: bool

    def seconds(self, command: str, folder: Path) -> float:
        with tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            process = subprocess.Popen(
                command, shell=True, cwd=folder, env=self.bench.env, stdout=output, stderr=output
            )
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            said = output.read().decode(errors="replace")
        has_failed = process.returncode not in (0, FOUND.get(command.split()[0]))
        if has_failed or "could-not-check" in said:
            sys.exit(f"{command} failed in {folder}: {said[-500:]}")
        return usage.ru_utime + usage.ru_stime if self.is_processor_time else wall

    def race(self, commands: dict[str, str], folder: Path) -> dict[str, float]:
        times: dict[str, list[float]] = {name: [] for name in commands}
        for _ in range(MOST_RUNS):
            for name, command in commands.items():
                if sum(times[name]) < SECONDS_EACH:
                    times[name].append(self.seconds(command, folder))
        return {name: statistics.median(runs) for name, runs in times.items()}


def shown(seconds: float) -> str:
    return f"{seconds * 1e3:.0f} ms" if seconds < 0.5 else f"{seconds:.2f} s"


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---|" + "--:|" * (len(cells) - 1))


def peers(timer: Timer, clones: list[Path]) -> None:
    """Checking commits, histories and trees, beside the other scanners."""
    names = [name for name in STAGED if shutil.which(name)]
    heading("Work", *names, "Beside the fastest peer")

    def compare(title: str, commands: dict[str, str], folder: Path) -> None:
        ours, *theirs = timer.race({name: commands[name] for name in names}, folder).values()
        ratio = f"{ours / min(theirs):.2f}" if theirs else ""
        row(title, *map(shown, (ours, *theirs)), ratio)

    usual = timer.bench.usual("usual")
    for name in names:  # kingfisher compiles its rules once, and keeps them
        timer.seconds(STAGED[name], usual)
    compare("`check`, a usual commit of three files", STAGED, usual)
    huge = timer.bench.staged("huge", copies(48 * MEGABYTE))
    compare("`check`, a commit of 48 MB", STAGED, huge)
    compare("`scan`, the same files", TREE, huge)
    for clone in clones:
        count = subprocess.check_output(["git", "-C", clone, "rev-list", "--count", "--all"])
        compare(f"`check --all`, {clone.name}: {int(count):,} commits", HISTORY, clone)
    for clone in clones:
        compare(f"`scan`, {clone.name}", TREE, clone)


def hook_line(bench: Bench, folder: Path, call: str | dict[str, str], options: str = "") -> str:
    """The line that `install claude OPTIONS` writes, fed a Bash command or a Write's arguments."""
    bench.run(f"commit-guard install claude {options}", folder)
    file = (folder if "--project" in options else bench.home) / ".claude/settings.json"
    line = json.loads(file.read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    bench.run(f"commit-guard uninstall claude {options.replace('--guards', '')}", folder)
    event: dict[str, object] = {"hook_event_name": "PreToolUse", "cwd": str(folder)}
    if isinstance(call, str):
        event |= {"tool_name": "Bash", "tool_input": {"command": call}}
    else:
        event |= {"tool_name": "Write", "tool_input": call}
    with tempfile.NamedTemporaryFile("w", dir=bench.home, delete=False) as file:
        json.dump(event, file)
    return f"{{ {line}\n}} < {shlex.quote(file.name)}"


def hook(timer: Timer, clones: list[Path]) -> None:
    """The agent hook, beside a bare start of Python."""
    bench = timer.bench
    folder, with_policy = bench.usual("project"), bench.usual("policy")
    (with_policy / ".commit-guard.toml").write_text(POLICY)
    bench.run("git add .commit-guard.toml && git commit -m Policy .commit-guard.toml", with_policy)
    write = {"file_path": str(folder / "glob.py"), "content": sources()["glob.py"].decode()}
    loop = f"while true; do date > n; {COMMIT}; sleep 60; done"
    lines = {
        "Nothing: `python -c pass`": PYTHON,
        "`ls -la`": hook_line(bench, folder, "ls -la"),
        "`ls -la`, installed with `--project`": hook_line(bench, folder, "ls -la", "--project"),
        "`ls -la`, installed with `--guards`": hook_line(bench, folder, "ls -la", "--guards"),
        "A file edit, before it is made": hook_line(bench, folder, write),
        "`git add -A && git commit`": hook_line(bench, folder, COMMIT),
        "The same, with a policy": hook_line(bench, with_policy, COMMIT),
        "The same, in an endless loop": hook_line(bench, folder, loop),
        "A commit behind an unknown wrapper": hook_line(bench, folder, "nix run git commit -m x"),
    }
    heading("The agent hook, on", "Time", "Python starts")
    times = timer.race(lines, folder)
    start = next(iter(times.values()))
    for title, seconds in times.items():
        row(title, shown(seconds), f"{seconds / start:.2f}")


def growth(timer: Timer, clones: list[Path]) -> None:
    """Time and peak memory on a job, and on one that is ten times as large."""
    bench = timer.bench

    def one_file(name: str, size: int) -> Path:
        return bench.staged(name, (("large.py", content) for _, content in copies(size)))

    def one_line(name: str, size: int) -> Path:
        return bench.staged(name, [("line.txt", KEYWORDS * (size // len(KEYWORDS)))])

    jobs: dict[str, tuple[Callable[[str, int], Path], int]] = {
        "A commit of 5 MB": (lambda name, size: bench.staged(name, copies(size)), 5 * MEGABYTE),
        "A commit of 2,000 files": (bench.many_files, 2000),
        "One file of 10 MB": (one_file, 10 * MEGABYTE),
        "One line of 0.2 MB, made of keywords": (one_line, MEGABYTE // 5),
        "A file of 20 MB in Git LFS": (bench.lfs_file, 20 * MEGABYTE),
        "An `.xz` of 13 KB that holds 40 MB of keywords": (bench.bomb, 40 * MEGABYTE),
        "A made-up history of 300 commits": (bench.history, 300),
    }
    heading("`check`, on", "Time", "Peak memory", "Ten times the job", "Peak memory")
    for number, (title, (make, size)) in enumerate(jobs.items()):
        command = f"{CHECK} --all" if make == bench.history else CHECK
        cells = []
        for times in (1, 10):
            folder = make(f"job-{number}-{times}", size * times)
            cells += _time_and_peak(timer, command, folder)
            shutil.rmtree(folder)
        row(title, *cells)


def _time_and_peak(timer: Timer, command: str, folder: Path) -> list[str]:
    """The peak is that of the largest process, git included."""
    peak = timer.bench.home / "peak"
    measured = (
        f"{shlex.join([sys.executable, '-S', '-c', PEAK, command])} >{shlex.quote(str(peak))}"
    )
    seconds = timer.seconds(measured, folder)
    megabytes = int(peak.read_text()) / (MEGABYTE if sys.platform == "darwin" else 1000)
    return [shown(seconds), f"{megabytes:.0f} MB"]


def main() -> None:
    tables = {table.__name__: table for table in (peers, hook, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="*", type=Path, help="histories and trees to time")
    parser.add_argument("--only", choices=tables, help="print one table")
    parser.add_argument("--cpu", action="store_true", help="give processor time, not wall time")
    args = parser.parse_args()
    for name in [args.only] if args.only else tables:
        with tempfile.TemporaryDirectory() as home:
            tables[name](Timer(Bench(Path(home)), args.cpu), [c.resolve() for c in args.clones])


if __name__ == "__main__":
    main()
