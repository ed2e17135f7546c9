"""Time `commit-guard audit` on a folder of clones, beside Betterleaks run on each in turn.

usage: python benchmarks/audit.py FOLDER

Each tool gets an empty environment and a scratch home. Betterleaks validates nothing by default.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def measure(commands: list[list[str]]) -> str:
    """Wall time, processor time with children, and the memory of the largest process."""
    processor, kilobytes, start = 0.0, 0, time.perf_counter()
    with tempfile.TemporaryDirectory() as home:
        environment = {"PATH": os.environ["PATH"], "HOME": home}
        for command in commands:
            quiet = subprocess.DEVNULL
            process = subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode not in (0, 1):
                sys.exit(f"{' '.join(command)} exited {process.returncode}")
            processor += usage.ru_utime + usage.ru_stime
            kilobytes = max(kilobytes, usage.ru_maxrss)
    wall = time.perf_counter() - start
    return f"{wall:6.1f} s  {processor:6.1f} s of processor time  {kilobytes / 1024:4.0f} MB"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    clones = sorted(str(path.resolve()) for path in Path(sys.argv[1]).iterdir() if path.is_dir())
    print(f"{len(clones)} clones")
    print("commit-guard", measure([["commit-guard", "audit", "--format", "json", *clones]]))
    if shutil.which("betterleaks"):
        print("betterleaks ", measure([["betterleaks", "git", clone] for clone in clones]))


if __name__ == "__main__":
    main()
