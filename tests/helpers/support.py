"""A scratch home, real repositories, and secrets that were never issued."""

import atexit
import json
import os
import random
import shlex
import shutil
import string
import subprocess
import sys
import tempfile
import zlib
from functools import cache
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
BASH = shutil.which("bash")
# `make test` does not activate the environment that holds commit-guard and pre-commit.
PATH = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
BASE62 = string.digits + string.ascii_uppercase + string.ascii_lowercase
AI_TRAILER = "Co-Authored-By: Claude Opus 4.5 <noreply@anthropic.com>"
HUMAN_TRAILER = "Co-Authored-By: Claude Martin <cmartin@example.org>"

GIT_CONFIG = """
[user]
name = Dev
email = dev@example.org
[init]
defaultBranch = main
[protocol "file"]
allow = always
[gc]
auto = 0
[maintenance]
auto = false
"""
NEW_REPOSITORY = """
git init -q --bare remote.git && git init -q repo && cd repo
mkdir src && echo 'print("hello")' > src/app.py && echo '# demo' > README.md
git add . && git commit -qm Start && git remote add origin ../remote.git
git push -qu origin main
"""
# Windows cannot start programs without these.
INHERITED = ("SYSTEMROOT", "PATHEXT", "TEMP", "TMP", "COMSPEC")


def random_text(length, alphabet=BASE62, seed=0):
    return "".join(random.Random(f"{seed}/{length}").choices(alphabet, k=length))


def github_token(seed=0):
    """With the checksum that a real one carries."""
    body = random_text(30, seed=seed)
    crc = zlib.crc32(body.encode())
    return "ghp_" + body + "".join(BASE62[crc // 62**place % 62] for place in range(5, -1, -1))


TOKEN = github_token()
LEAK = f"GITHUB_TOKEN={TOKEN}"


class Sandbox:
    """Runs bash with a scratch home and nothing of the caller's environment but PATH.

    Scripts start in `cwd`, and see $LEAK, $TOKEN and $TRAILER. $TOKEN is not exported, because
    it would then be one of the user's known values.
    """

    def __init__(self, root):
        self.root = self.cwd = Path(root).resolve()
        self.home = self.root / "home"
        self.home.mkdir(parents=True)
        (self.home / ".gitconfig").write_text(GIT_CONFIG)
        self.env = {name: os.environ[name] for name in INHERITED if name in os.environ} | {
            "PATH": PATH,
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_EDITOR": "true",
            "LEAK": LEAK,
            "TRAILER": AI_TRAILER,
        }

    def run(self, script, stdin="", cwd=None, **env):
        return subprocess.run(
            [BASH, "-c", f"TOKEN={TOKEN}; {script}"],
            cwd=cwd or self.cwd,
            input=stdin,
            env=self.env | env,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=300,
        )

    def must(self, script, **options):
        done = self.run(f"set -e\n{script}", **options)
        assert done.returncode == 0, f"{script}\n{done.stdout}{done.stderr}"
        return done.stdout

    def write(self, path, content):
        target = self.cwd / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content if isinstance(content, bytes) else content.encode())
        return target

    def new_repository(self):
        """Enter root/repo, which has one commit, pushed to root/remote.git."""
        for name in ("repo", "remote.git"):
            shutil.copytree(_first_repository() / name, self.root / name)
        self.cwd = self.root / "repo"
        subprocess.run(["git", "update-index", "--refresh"], cwd=self.cwd, env=self.env, check=True)
        return self

    def report(self, arguments, **options):
        """The JSON report of `commit-guard ARGUMENTS`."""
        done = self.run(f"commit-guard {arguments} --format json", **options)
        assert done.returncode in (0, 1), done.stderr
        report = json.loads(done.stdout)
        assert done.returncode == bool(report["findings"])
        return report

    def places(self, arguments, **options):
        findings = self.report(arguments, **options)["findings"]
        return [(finding["path"], finding["line"]) for finding in findings]

    def hook(self, command, tool="Bash", flags=(), cwd=None, **env):
        """Ask the Claude Code hook. Returns ("pass", ""), or the decision and its reason."""
        event = {
            "hook_event_name": "PreToolUse",
            "cwd": str(cwd or self.cwd),
            "tool_name": tool,
            "tool_input": command if isinstance(command, dict) else {"command": command},
        }
        line = shlex.join(["commit-guard", "hook", "claude", *flags])
        done = self.run(line, stdin=json.dumps(event), **env)
        assert (done.returncode, done.stderr) == (0, "")
        assert TOKEN not in done.stdout
        if not done.stdout:
            return "pass", ""
        reply = json.loads(done.stdout)["hookSpecificOutput"]
        return reply["permissionDecision"], reply["permissionDecisionReason"]


@cache
def _first_repository():
    """Copying a repository takes a fraction of the time that making one does."""
    box = Sandbox(tempfile.mkdtemp(prefix="first-repository-"))
    atexit.register(shutil.rmtree, box.root, ignore_errors=True)
    box.must(NEW_REPOSITORY + "rm {.git,../remote.git}/hooks/*.sample")
    return box.root
