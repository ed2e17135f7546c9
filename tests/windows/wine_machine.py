"""Windows' own Python under Wine, running this checkout. Git and bash are stand-ins."""

import io
import json
import os
import shlex
import shutil
import subprocess
import zipfile
from pathlib import Path

from hook_support import decision_of
from relay_server import Relay
from support import PROJECT, Sandbox

USER = "José Ruiz"
PYTHON = rf"C:\users\{USER}\Python"
# As Git for Windows sets itself up: git is on PATH, and bash is not.
GIT = r"C:\Program Files\Git"
CONSOLE_SCRIPT = """
from commit_guard.hook.inspection import deadline
from commit_guard.cli import main

deadline.DEADLINE_SECONDS = 250  # on a busy machine, each call of the stand-in git is slow
main()
"""
# Debian's Wine has no preloader, so a heap at a random address can take a page that Windows needs.
WINE = '#!/bin/sh\nexec setarch -R {} "$@"\n'
# Wine overwrites USERPROFILE, so each Python sets it as it starts.
SET_PROFILE = "import os; os.environ['USERPROFILE'] = os.getenv('SCRATCH_PROFILE', os.getcwd())"


class Machine:
    """One Wine prefix, with the drives C: and D:."""

    def __init__(self, folder, python):
        self.folder, prefix = folder, folder / "prefix"
        self.drives = {"C": str(prefix / "drive_c"), "D": str(folder / "drive_d"), "Z": "/"}
        self.env = {
            "PATH": f"{folder}/bin:{os.defpath}",
            "LANG": "C.UTF-8",  # Wine then picks the code page 1252
            "HOME": str(folder),
            "USER": USER,
            "GIT_CONFIG_NOSYSTEM": "1",
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
            "WINEPATH": rf"{PYTHON};{PYTHON}\Scripts;{PYTHON}\Library\bin;{GIT}\cmd",
        }
        self.relay = Relay(self.drives, self.env)
        self.env |= self.relay.variables
        for name in ("prefix", "drive_d", "bin"):
            (folder / name).mkdir()
        (folder / "bin/wine").write_text(WINE.format(shlex.quote(shutil.which("wine"))))
        (folder / "bin/wine").chmod(0o755)
        self._quietly("wineserver", "--persistent")
        self._quietly("wine", "wineboot", "--init")
        self._quietly("wine", "winecfg", "-v", "win10")
        (prefix / "dosdevices/d:").symlink_to(self.drives["D"])
        self._install(python)

    def _quietly(self, *argv):
        """Wine's services outlive the command, and would hold a pipe open."""
        nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(argv, env=self.env, check=True, **nowhere)

    def _install(self, python):
        home = self.linux_path(PYTHON)
        unused = shutil.ignore_patterns("*.pdb", "tcl*", "include", "lib")
        shutil.copytree(python, home, ignore=unused)
        self.launcher = next(Path(python).rglob("distlib/t64.exe")).read_bytes()
        (home / "Lib/site-packages/checkout.pth").write_text(f"Z:{PROJECT}\n{SET_PROFILE}\n")
        self._write_program(rf"{PYTHON}\Scripts\commit-guard.exe", "", CONSOLE_SCRIPT)
        client = Path(__file__).with_name("relay_client.py").read_text()
        for path in (rf"{GIT}\cmd\git.exe", rf"{GIT}\bin\bash.exe"):
            self._write_program(path, " -IS", client)
        self.write_wrapper(self.folder / "bin/commit-guard", "commit-guard")

    def _write_program(self, path, options, source):
        """As pip makes a console script: its launcher, a `#!` line and a zip archive."""
        with zipfile.ZipFile(archive := io.BytesIO(), "w") as members:
            members.writestr("__main__.py", source)
        first_line = f'#!"{PYTHON}\\python.exe"{options}\n'.encode()
        target = self.linux_path(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(self.launcher + first_line + archive.getvalue())

    def write_wrapper(self, path, program):
        """A script by which Linux's shells start a Windows program."""
        path.write_text(f'#!/bin/sh\nexec wine {shlex.quote(program)} "$@"\n')
        path.chmod(0o755)

    def linux_path(self, path):
        return Path(self.relay.to_linux(path))

    def windows_path(self, path):
        return self.relay.to_windows(bytes(path)).decode().replace("/", "\\")

    def shut_down(self):
        self._quietly("wineserver", "--kill")
        self.relay.shutdown()
        self.relay.server_close()


class WindowsSandbox(Sandbox):
    """Linux's bash sets the scene with `must`, and `start` runs a Windows program in it."""

    def __init__(self, machine, root):
        super().__init__(root)
        self.machine = machine

    def start(self, *argv, stdin=b"", **env):
        env["SCRATCH_PROFILE"] = self.machine.windows_path(self.home)
        return subprocess.run(
            ["wine", *argv],
            input=stdin,
            cwd=self.cwd,
            env=self.machine.env | env,
            capture_output=True,
            timeout=300,
        )

    def ask(self, command, tool="Bash", flags=(), **env):
        """Give the Claude Code hook its JSON. Returns the decision and its reason."""
        event = {
            "hook_event_name": "PreToolUse",
            "cwd": self.machine.windows_path(self.cwd),
            "tool_name": tool,
            "tool_input": command if isinstance(command, dict) else {"command": command},
        }
        given = json.dumps(event, ensure_ascii=False).encode()
        done = self.start("commit-guard", "hook", "claude", *flags, stdin=given, **env)
        assert (done.returncode, done.stderr) == (0, b""), done
        return decision_of("claude", done.stdout.decode())
