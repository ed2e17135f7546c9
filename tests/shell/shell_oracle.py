"""Comparing our readings of a command with what a real shell does.

Commands call two stand-in programs. `rec` records its arguments, its folder, $V and $W and, after
`-in`, its input. `maybe N` succeeds or fails, which only the real shell can find out.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from commit_guard.shell import readings
from commit_guard.shell.programs import run_program
from commit_guard.shell.syntax import UNKNOWN

RECORDER = """#!/bin/sh
input=
[ "$1" != -in ] || input=$(cat; echo .)
printf '%s\\0' "$#" "$(pwd -P)" "${V-unset}" "${W-unset}" "${input%.}" "$@" >> "$LOG"
"""
MAYBE = """#!/bin/sh
case $FAILING in *$1*) exit 1;; esac
"""
POWERSHELL_DRIVER = """
for ($number = 0; $number -lt COUNT; $number++) {
    while ((Get-Location -Stack).Count) { Pop-Location -ErrorAction Ignore }
    Set-Location 'ROOT/home/work'
    sh -c 'rm -rf ROOT/home/work/* && cp -RP ROOT/template/. ROOT/home/work && rec "next script"'
    $env:V = $null; $env:W = $null; $env:FAILING = Get-Content "ROOT/$number.failing"
    try { & "ROOT/$number.ps1" } catch { Write-Warning "$number $_" }
}
"""
FILES = {
    "a.txt": "one\ntwo words\n",
    "b.txt": "no end",
    "c d.md": "Title\n\nbody *\n",
    ".hidden": "",
    "sub/e.txt": "in sub\n",
    "sub/deep/f.py": "",
    "other/g.txt": "",
}


class Call(NamedTuple):
    arguments: tuple
    cwd: str
    v: str
    w: str
    stdin: str

    def text(self):
        return "\0".join((self.cwd, self.v, self.w, self.stdin, *self.arguments))


def has_gnu_tools():
    """The commands use bash 5 and GNU's options, and the recorder is a shell script."""
    check = "((BASH_VERSINFO >= 5)) && env -C . sed --version"
    return (
        os.name != "nt"
        and not subprocess.run(["bash", "-c", check], capture_output=True).returncode
    )


def examples(language):
    """A line of four dashes parts two examples."""
    text = Path(__file__).with_name(f"{language}_examples.txt").read_text(encoding="utf-8")
    return text.strip().split("\n----\n")


def agrees(ours, real):
    """UNKNOWN may stand for any text, and in arguments, for any number of them."""
    pattern = re.sub(f"\x00?(?:{UNKNOWN}\x00?)+", ".*", re.escape(ours))
    return bool(re.fullmatch(pattern, real, re.DOTALL))


class Oracle:
    def __init__(self, root):
        self.root = Path(root).resolve()
        self.work, self.log = self.root / "home" / "work", self.root / "log"
        programs = self.root / "bin"
        programs.mkdir()
        for name, text in (("rec", RECORDER), ("maybe", MAYBE)):
            (programs / name).write_text(text)
            (programs / name).chmod(0o755)
        self.env = {
            "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(self.work.parent),
            "LOG": str(self.log),
            "LC_ALL": "C.UTF-8",
            "POWERSHELL_TELEMETRY_OPTOUT": "1",
            "POWERSHELL_UPDATECHECK": "Off",
        }
        self.reset()

    def reset(self):
        shutil.rmtree(self.work, ignore_errors=True)
        for name, text in FILES.items():
            (self.work / name).parent.mkdir(parents=True, exist_ok=True)
            (self.work / name).write_text(text)
        (self.work / "link").symlink_to("sub/deep")

    def read(self, text, dialect="bash"):
        """Each reading, with its calls of `rec` in `calls`."""

        def run(shell, command):
            program = {"rec": record, "maybe": lambda *_: None}.get(command.name, run_program)
            return program(shell, command)

        def record(shell, command):
            stdin = shell.stdin.read() if command.argv[1:2] == ["-in"] else ""
            values = [command.environment.get(name) for name in "VW"]
            v, w = ("unset" if value is None else value for value in values)
            calls.append(Call(tuple(command.argv[1:]), command.path("."), v, w, stdin))
            return True

        calls, shells = [], []
        with mock.patch.dict(os.environ, self.env, clear=True):
            for shell in readings(text, str(self.work), dialect=dialect, run_program=run):
                shell.calls = calls[:]
                calls.clear()
                shells.append(shell)
        return shells

    def run(self, argv, failing=""):
        """The calls of `rec` that the real program makes."""
        self.log.write_bytes(b"")
        self.done = subprocess.run(
            argv,
            cwd=self.work,
            env=self.env | {"FAILING": failing},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=600,
        )
        fields = self.log.read_bytes().decode("utf-8", "surrogateescape").split("\0")[:-1]
        calls = []
        while fields:
            count = int(fields[0])
            calls.append(Call(tuple(fields[5 : 5 + count]), *fields[1:5]))
            del fields[: 5 + count]
        return calls

    def both(self, text, failing="", dialect="bash"):
        self.reset()
        shells = self.read(text, dialect)
        return shells, self.run([dialect, "-c", text], failing)

    def run_powershell(self, scripts):
        """Each script's calls. One process runs them all, as it takes long to start."""
        self.reset()
        shutil.rmtree(self.root / "template", ignore_errors=True)
        shutil.copytree(self.work, self.root / "template", symlinks=True)
        for number, (text, failing) in enumerate(scripts):
            (self.root / f"{number}.ps1").write_text(text, encoding="utf-8")
            (self.root / f"{number}.failing").write_text(failing + " ")
        driver = POWERSHELL_DRIVER.replace("ROOT", str(self.root)).replace(
            "COUNT", str(len(scripts))
        )
        batches = []
        for call in self.run(["pwsh", "-NoProfile", "-NonInteractive", "-Command", driver]):
            if call.arguments == ("next script",):
                batches.append([])
            else:
                batches[-1].append(call)
        assert len(batches) == len(scripts), self.done.stderr
        self.reset()
        return batches

    def same_files(self, shell):
        on_disk = {str(path) for path in self.work.rglob("*") if path.is_file()}
        expected = {str(self.work / name) for name in FILES} | set(shell.files.changed)
        for path in on_disk | {path for path in expected if path.startswith(str(self.work))}:
            file = shell.files.changed.get(path)
            if file and path in on_disk and not self._same_content(file, path):
                return False
            is_kept = shell.files.on_disk(path) and os.path.relpath(path, self.work) in FILES
            if bool(file or is_kept) != (path in on_disk):
                return False
        return True

    def _same_content(self, file, path):
        real = Path(path).read_bytes().decode("utf-8", "surrogateescape")
        # What it started from may be a file that the real shell has changed since.
        if file.start is not bytes:
            return agrees(UNKNOWN + file.added.decode("utf-8", "surrogateescape"), real)
        return agrees(file.added.decode("utf-8", "surrogateescape"), real)


def same_calls(ours, real):
    return len(ours) == len(real) and all(
        agrees(mine.text(), theirs.text()) for mine, theirs in zip(ours, real, strict=True)
    )


def missed(shells, real):
    ours = {call.text() for shell in shells for call in shell.calls}
    return [call for call in real if not any(agrees(text, call.text()) for text in ours)]
