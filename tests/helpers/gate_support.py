"""What the gate's tests share."""

import os
import re
import shutil
from contextlib import chdir, contextmanager
from unittest import mock

import pytest
from support import PATH, TOKEN

from commit_guard.gate import installed
from commit_guard.git.repository import Repository
from commit_guard.git.run import Git
from commit_guard.install.gate import diagnosis

INSTALL = "commit-guard install git"
UNINSTALL = "commit-guard uninstall git"
SKIP = "COMMIT_GUARD_SKIP=1"
STAGE_LEAK = 'echo "$LEAK" > deploy.env && git add deploy.env'
COMMIT_LEAK = f"{STAGE_LEAK} && git commit -qnm Leak"
# A leak that history holds. Unlike SKIP, which is logged, these options start no Python.
UNGATED = "-c core.hooksPath=/dev/null -c hook.commit-guard-commits.enabled=false"
OLD_LEAK = f"{STAGE_LEAK} && git {UNGATED} commit -qm Old"
PLUMBING = f'{STAGE_LEAK} && new=$(git commit-tree -p HEAD -m Leak "$(git write-tree)")'
EDIT_LAST = "GIT_SEQUENCE_EDITOR='sed -i.bak 1s/pick/edit/' git rebase -qi HEAD~"
CONFLICT = """
git checkout -qb side && echo side > README.md && git commit -qam side
git checkout -q main && echo main > README.md && git commit -qam main
"""
RESOLVE_WITH_LEAK = 'echo "$LEAK" > README.md && git add README.md'
# Someone else's clone, with a commit that breaks both invariants.
THEIRS = f"""
git clone -q ../remote.git ../theirs
(cd ../theirs && {STAGE_LEAK} && {SKIP} git commit -qm Theirs -m "$TRAILER")
"""


def commit(name):
    return f"echo {name} > {name} && git add {name} && git commit -qm {name}"


def follow(box, report, lead, **options):
    """Run the command that follows each line of the report that matches `lead`."""
    commands = re.findall(rf"(?im)^.*(?:{lead}).*?:\s+((?:git|commit-guard) .*)", report)
    assert commands, report
    return box.must("\n".join(commands), **options)


def count_python_starts(box):
    """Puts a counter where the gate looks for Python, and returns the function that reads it."""
    starts = box.write("../starts", "")
    counter = box.write("../python", f"#!/bin/sh\necho >> '{starts}'\n")
    counter.chmod(0o755)
    box.must(f"sed -i.bak \"s|^python=.*|python='{counter}'|\" .git/commit-guard/gate.sh")
    return lambda: len(starts.read_text())


def git_version(box):
    return tuple(map(int, re.findall(r"\d+", box.must("git version"))[:2]))


def need(program):
    if not shutil.which(program, path=PATH):
        pytest.skip(f"{program} is not installed")


@contextmanager
def entered(box, cwd=None, **env):
    """Puts this process in the sandbox, which is quicker than starting a Python there."""
    with mock.patch.dict(os.environ, box.env | env, clear=True), chdir(cwd or box.cwd):
        yield Repository(Git())


def is_live(box, options=(), **env):
    with entered(box, **env):
        return installed.is_live(Repository(Git(options=options)))


def gate_files(box):
    with entered(box) as repository:
        return installed.Installed(repository).files()


def diagnose(box, **options):
    """Without what it says of the agents that happen to be on this machine."""
    with entered(box, **options):
        return [line for line in diagnosis.diagnose(".") if "turns hook files off" not in line[1]]


def history(box, **options):
    return box.must("git log -p --cc --format=fuller --branches --tags HEAD --", **options)


def assert_refused(box, script, cwd=None, **env):
    """The script's last command is refused, once, and leaves no breach and no lock."""
    done = box.run(f"set -e\n{script}", cwd=cwd, **env)
    assert done.returncode, done.stdout + done.stderr
    assert done.stderr.count("Commit refused by commit-guard.") == 1, done.stderr
    assert TOKEN not in done.stdout + done.stderr
    kept = history(box, cwd=cwd)
    assert TOKEN not in kept
    assert "anthropic" not in kept
    assert not list(box.root.rglob(".git/**/*.lock"))
    return done.stderr


def assert_silent(box, script, **options):
    done = box.run(f"set -e\n{script}", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "commit-guard" not in done.stderr


def assert_push_refused(box, push="git push", **options):
    before = box.must("git ls-remote origin")
    done = box.run(push, **options)
    assert done.returncode
    assert done.stderr.count("Push refused by commit-guard.") == 1, done.stderr
    assert TOKEN not in done.stdout + done.stderr
    assert box.must("git ls-remote origin") == before
    return done.stderr


def assert_guards(box):
    """A clean commit and push go through. A leak gets through neither."""
    assert_silent(box, f"{commit('clean')} && git push -q")
    assert_refused(box, COMMIT_LEAK)
    box.must(OLD_LEAK)
    assert_push_refused(box)
    box.must("git reset -q --hard HEAD~")


def snapshot(*folders):
    """Each file's content and mode, and each link's target."""
    return {
        str(path): path.readlink()
        if path.is_symlink()
        else path.is_dir() or (path.read_bytes(), path.stat().st_mode)
        for folder in folders
        for path in folder.rglob("*")
    }
