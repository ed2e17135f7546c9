"""The installed line, in each real shell that an agent may give it to."""

import json
import re
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
from hook_support import LEAKY_COMMIT, decision_of
from support import LEAK

from commit_guard.agents import all_agents, load_agent
from commit_guard.agents.agent import PROJECT, USER
from commit_guard.install.agents import hook_line
from commit_guard.install.agents.hook_line import (
    CANNOT_RUN,
    COMMIT_EVENT_ESCAPED,
    HookLine,
    program_of,
    recognise,
)

CLAUDE = load_agent("claude")
WITH_LINES = [agent for agent in all_agents() if not agent.files[USER].endswith(".js")]
SHELLS = {
    "sh": ["sh", "-c"],
    "bash": ["bash", "-c"],
    "busybox": ["busybox", "sh", "-c"],
    "zsh": ["zsh", "-c"],
    "fish": ["fish", "-c"],
    "pwsh": ["pwsh", "-NoProfile", "-NonInteractive", "-Command"],
}
EACH_SHELL = [
    pytest.param(name, marks=[] if name in ("sh", "bash") else [pytest.mark.registry])
    for name in SHELLS
]
COMMITS = [
    "git commit",
    'git add . && git commit -m "Fix it"',
    'echo "a \\"quoted\\" word"\ngit commit -am x',
    'git -C "/My Projects/app" -c user.name=x commit',
    '& "C:\\Program Files\\Git\\cmd\\Git.exe" commit',
    "bash -c 'git  commit'",
    "jj commit -m x",
]
HARMLESS = [
    "git status",
    "git log --grep commit",
    "git -C . status \\",
    "pipx install git+https://example.org/team/commit-guard",
    "git -C ~/git/commit-guard pull && uv tool install ~/git/commit-guard pre-commit",
    "commit-guard install git && commit-guard doctor",
]


def bash_event(command, cwd="/git/commit", name="PreToolUse"):
    arguments = {"command": command, "description": 'Before "git commit", see what to commit'}
    return {"hook_event_name": name, "cwd": str(cwd), "tool_name": "Bash", "tool_input": arguments}


def run_line(box, shell, line, event, **env):
    program, *options = SHELLS[shell]
    if not (found := shutil.which(program)):
        pytest.skip(f"{program} is not installed")
    return subprocess.run(
        [found, *options, line],
        input=json.dumps(event),
        cwd=box.cwd,
        env=box.env | env,
        capture_output=True,
        text=True,
    )


@pytest.fixture
def without_us(box):
    """A PATH that has little more than a shell."""
    folder = box.root / "bin"
    folder.mkdir()
    for name in ("sh", "cat", "dirname"):  # the last is for the script that starts pwsh
        (folder / name).symlink_to(shutil.which(name))
    return str(folder)


@pytest.mark.parametrize("shell", EACH_SHELL)
def test_a_teams_line_judges_in_any_shell(repo, shell):
    repo.write("deploy.env", LEAK)
    line = HookLine().text(CLAUDE, PROJECT)
    done = run_line(repo, shell, line, bash_event(LEAKY_COMMIT, repo.cwd))
    assert (done.returncode, done.stderr) == (0, "")
    assert "deploy.env:1" in decision_of("claude", done.stdout)[1]
    done = run_line(repo, shell, line, bash_event("ls", repo.cwd))
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize("shell", EACH_SHELL)
def test_with_the_program_gone_any_shell_refuses_only_a_commit(box, without_us, shell):
    line = HookLine().text(CLAUDE, PROJECT)
    done = run_line(box, shell, line, bash_event(COMMITS[3]), PATH=without_us)
    assert (done.returncode, done.stdout) == (2, "")
    assert CANNOT_RUN in done.stderr
    done = run_line(box, shell, line, bash_event("git status"), PATH=without_us)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize("shell", ["sh", EACH_SHELL[-1]])
def test_a_hook_that_dies_judging_refuses(box, without_us, shell):
    box.write("bin/commit-guard", "#!/bin/sh\ncat >/dev/null; kill -9 $$\n").chmod(0o755)
    line = HookLine().text(CLAUDE, PROJECT)
    assert run_line(box, shell, line, bash_event("./deploy"), PATH=without_us).returncode == 2


def test_the_fallback_judges_the_command_or_the_tool_and_nothing_beside(box, without_us):
    def mcp(tool):
        return {"tool_name": f"mcp__my_git__{tool}", "tool_input": {"message": "git commit it"}}

    written = {"file_path": "a.json", "content": json.dumps({"command": "git commit -m x"})}
    refused = [*map(bash_event, COMMITS), bash_event("git commit", name="PreSkillShellCommand")]
    refused += [{"tool_call": {"input": {"commands": ["[ -f a ]", "git commit"]}}}]
    refused += [mcp("git_commit"), mcp("push_files"), mcp("file_ops__commit_files")]
    refused += [{"toolName": "bash", "toolArgs": json.dumps({"command": "git commit"})}]
    passed = [*map(bash_event, HARMLESS), mcp("git_log"), mcp("get_commit")]
    passed += [{"tool_name": "Write", "tool_input": written}]
    passed += [bash_event("*** Begin Patch\n*** Add File: README\n+Then git commit it.")]
    line = HookLine().text(CLAUDE, PROJECT)
    for event in refused + passed:
        status = run_line(box, "sh", line, event, PATH=without_us).returncode
        assert status == (2 if event in refused else 0), event
        is_matched = bool(re.search(COMMIT_EVENT_ESCAPED, json.dumps(event), re.IGNORECASE))
        assert is_matched == (event in refused), event


@pytest.mark.parametrize("agent", WITH_LINES, ids=lambda agent: agent.name)
def test_the_fallback_reads_and_answers_in_each_dialect(box, without_us, agent):
    line = HookLine().text(agent, PROJECT)
    done = run_line(box, "sh", line, agent.shell_event("ls", "/"), PATH=without_us)
    assert (done.returncode, done.stdout.strip()) == (0, agent.pass_reply)
    done = run_line(box, "sh", line, agent.shell_event("git commit", "/"), PATH=without_us)
    if agent.shows_errors:
        assert (done.returncode, CANNOT_RUN in done.stderr) == (2, True)
    else:
        assert json.loads(done.stdout) == agent.objection("deny", CANNOT_RUN)


@pytest.mark.registry
def test_powershell_reads_no_operator_that_version_5_lacks(box):
    tokens = (
        "$t = $e = $null; $lines = [Console]::In.ReadToEnd() | ConvertFrom-Json;"
        " foreach ($line in $lines) {"
        " $null = [Management.Automation.Language.Parser]::ParseInput($line, [ref]$t, [ref]$e);"
        " $e.ErrorId; $t.Kind | ForEach-Object ToString }"
    )
    lines = [HookLine(guards=True).text(agent, PROJECT) for agent in WITH_LINES]
    kinds = set(run_line(box, "pwsh", tokens, lines).stdout.split())
    assert {"Comment", "If", "Imatch"} <= kinds
    assert not kinds & {"OrOr", "AndAnd", "QuestionMark", "QuestionQuestion", "QuestionDot"}


@pytest.mark.parametrize("shell", ["bash", EACH_SHELL[-1]])
def test_a_windows_users_line_starts_python_from_any_folder(box, monkeypatch, shell):
    python = box.write("José O'Brien’s $x/python", '#!/bin/sh\nprintf "%s\\n" "$@"\n')
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setattr(hook_line, "os", SimpleNamespace(name="nt"))
    for wanted in (HookLine(guards=True), HookLine(extra="test=make 'the tests' $HOME")):
        line = wanted.text(CLAUDE, USER)
        assert (recognise(line, CLAUDE), program_of(line)) == (wanted, str(python))
        assert run_line(box, shell, line, {}).stdout.splitlines() == wanted.words(CLAUDE, USER)[1:]


@pytest.mark.parametrize("scope", [USER, PROJECT])
def test_each_line_is_recognised(scope):
    for agent in WITH_LINES:
        for line in (HookLine(), HookLine(guards=True), HookLine(extra="format=ruff format")):
            assert recognise(line.text(agent, scope), agent) == line
