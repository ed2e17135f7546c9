"""What the paths that run all day import and start. Their times are in benchmarks/."""

import json
import shlex
import shutil
import sys

import pytest
from support import PATH, PROJECT

from commit_guard.hook.triage import needs_a_look

# Each takes longer to import than a usual commit takes to check.
SLOW_MODULES = {
    *("argparse", "dataclasses", "detect_secrets", "git", "json", "logging", "multiprocessing"),
    *("pathlib", "pathspec", "shutil", "subprocess", "tempfile", "tomllib", "typing"),
}
HOOK = ["hook", "claude"]


def trace(repo, arguments, command="", **fields):
    """The modules that the call imports, and how many times it starts git."""
    starts = repo.root / "starts"
    starts.write_text("")
    git = shlex.quote(shutil.which("git"))
    spy = repo.write(repo.root / "spy/git", f'#!/bin/sh\necho >> "$STARTS"\nexec {git} "$@"\n')
    spy.chmod(0o755)
    # With -S, because a .pth file may import anything.
    script = (
        f"import os, sys; sys.path += {[str(PROJECT), *sys.path]!r};"
        "known = set(sys.modules);"
        f"from commit_guard.cli import run; status = run({arguments!r});"
        "print(status, *set(sys.modules) - known, file=sys.stderr)"
    )
    event = {"hook_event_name": "PreToolUse", "cwd": str(repo.cwd), "tool_name": "Bash"}
    event |= {"tool_input": {"command": command}, **fields}
    done = repo.run(
        shlex.join([sys.executable, "-I", "-S", "-c", script]),
        stdin=json.dumps(event),
        PATH=f"{spy.parent}:{PATH}",
        STARTS=str(starts),
    )
    status, *imported = done.stderr.split()
    assert status == "0"
    assert "permissionDecision" not in done.stdout
    return set(imported), len(starts.read_text())


@pytest.mark.parametrize("files", [1, 200])
@pytest.mark.parametrize(
    ("arguments", "command", "most_gits"),
    [(["check"], "", 6), (HOOK, "git add -A && git commit -m 'Add a queue'", 7)],
)
def test_a_clean_commit_costs_a_fixed_few_processes(repo, arguments, command, most_gits, files):
    for number in range(files):
        repo.write(f"src/{number}.py", f"def key_{number}(token):\n    return token\n")
    repo.must("echo more >> README.md && git add -A")
    imported, gits = trace(repo, arguments, command)
    assert 0 < gits <= most_gits
    assert "commit_guard.checks" in imported
    assert not imported & {
        *SLOW_MODULES,
        "commit_guard.hook.guards",
        "commit_guard.shell.powershell",
        "commit_guard.shell.programs.scripts",
    }


def test_a_file_edit_loads_the_secret_check_only_afterwards(repo):
    arguments = {"file_path": str(repo.cwd / "src/app.py"), "content": "key = 1"}
    edit = {"tool_name": "Write", "tool_input": arguments}
    imported, gits = trace(repo, HOOK, **edit)
    assert gits == 0
    assert not imported & {*SLOW_MODULES, "commit_guard.checks", "commit_guard.shell", "re"}
    imported, gits = trace(repo, HOOK, **edit, hook_event_name="PostToolUse")
    assert gits <= 1
    assert "commit_guard.checks.secrets" in imported
    assert not imported & {*SLOW_MODULES, "commit_guard.shell"}


def test_a_command_that_only_mentions_the_guards_files_loads_no_check(repo):
    imported, gits = trace(repo, HOOK, "cat .git/config .claude/settings.json")
    assert gits == 0
    assert "commit_guard.shell" in imported
    assert not imported & {*SLOW_MODULES, "commit_guard.checks", "re"}


@pytest.mark.parametrize(
    ("command", "cwd"),
    [
        ("npm test", "/w/webhooks"),
        ("npm test", "/w/app/.claude/worktrees/fix"),
        ("npm test", "/w/me.github.io"),
        ("npm test", "/w/react-hook-form/src"),
        ("echo dist >> .gitignore", "/w"),
        ("grep -rn webhook src", "/w"),
        ("cd /w/.claude/worktrees/fix && make", "/w"),
    ],
)
def test_names_that_only_look_like_the_guards_pass_at_a_glance(command, cwd):
    assert not needs_a_look(command, cwd)


@pytest.mark.parametrize(
    ("command", "cwd"),
    [
        ("rm *", "/w/.git/hooks"),
        ("rm *", "/w/.githooks/"),
        ("rm *", "/w/.husky/_"),
        ("rm *", "C:\\w\\.opencode\\plugins"),
        ("rm *", "/home/me/.config/commit-guard"),
        ("echo > config", "/w/.git/modules/a/b"),
        ("rm -r .claude/worktrees/../*", "/w"),
    ],
)
def test_a_command_beside_the_guards_files_gets_a_look(command, cwd):
    assert needs_a_look(command, cwd)


@pytest.mark.parametrize(
    ("command", "is_refused"), [("ls", False), ("git add . && git commit -m x", True)]
)
def test_a_later_python_needs_none_of_its_private_parts(repo, command, is_refused):
    script = (
        "import sys, _json;"
        "sys.version_info = (3, 99, 0);"
        "import commit_guard.core.startup;"
        f"sys.version_info = {tuple(sys.version_info)};"
        "del _json.make_scanner;"
        "from commit_guard.cli import main; main()"
    )
    repo.must("echo $LEAK > notes.txt")
    event = {"cwd": str(repo.cwd), "tool_name": "Bash", "tool_input": {"command": command}}
    done = repo.run(
        shlex.join([sys.executable, "-c", script, *HOOK]),
        stdin=json.dumps(event | {"hook_event_name": "PreToolUse"}),
    )
    assert (done.returncode, done.stderr, "notes.txt:1" in done.stdout) == (0, "", is_refused)
