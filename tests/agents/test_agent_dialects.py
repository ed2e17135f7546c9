"""One verdict, in each agent's own words."""

import json
import os
import re
import shlex
import sys
from unittest import mock

import pytest
from hook_support import (
    LEAKY_COMMIT,
    USER_FILES,
    ask,
    decision_of,
    installed_line,
    send,
    shell_event,
    tool_event,
)
from in_process import must_here, run_here
from support import LEAK, PROJECT, TOKEN

from commit_guard.agents import load_agent
from commit_guard.agents.event import parse_object

PATCH = """*** Begin Patch
*** Add File: new.txt
+one
*** Update File: old name.py
*** Move to: moved.py
@@
-gone
+two
*** Delete File: .env
*** End Patch
"""


@pytest.mark.parametrize("agent", USER_FILES)
def test_a_leak_is_refused_and_a_clean_commit_gets_no_decision(repo, agent):
    repo.write("café.txt", "fine\n")
    assert ask(repo, agent, LEAKY_COMMIT) == ("pass", "")
    repo.write("café.txt", f"# keys\n{LEAK}\n")
    decision, reason = ask(repo, agent, LEAKY_COMMIT)
    assert decision == "deny"
    assert "café.txt:2" in reason


@pytest.mark.parametrize("agent", USER_FILES)
def test_a_failure_blocks_commits_only(repo, agent):
    repo.write(repo.home / ".config/commit-guard/config.toml", "[alow]\n")
    repo.write("new.txt", "fine\n")
    decision, reason = ask(repo, agent, LEAKY_COMMIT)
    assert decision == "deny"
    assert "config.toml" in reason
    assert ask(repo, agent, "ls") == ("pass", "")


@pytest.mark.parametrize("agent", USER_FILES)
def test_ask_becomes_a_refusal_where_the_agent_would_run_the_command(repo, agent):
    repo.write(".commit-guard.toml", '[allow]\npaths = ["*"]\n')
    decision, reason = ask(repo, agent, LEAKY_COMMIT)
    can_ask = agent in ("claude", "copilot", "gemini", "qwen")
    assert decision == ("ask" if can_ask else "deny")
    assert ("cannot prompt" in reason) != can_ask


@pytest.mark.parametrize(
    "text",
    [
        "",
        "git commit",
        '{"tool_name": "Bash"',
        "[]",
        "{}",
        "{} {}",
        "[" * 50_000,
        '{"tool_name": 7}',
        '{"tool_name": "Bash"}',
        '{"tool_name": "Bash", "tool_input": {"command": ["git"]}}',
    ],
    ids=lambda text: text[:40],
)
def test_input_that_is_no_event_exits_2(box, text):
    done = run_here(box, "hook claude", text)
    assert (done.returncode, done.stdout) == (2, "")
    assert "not a hook event" in done.stderr


@pytest.mark.parametrize("agent", ["claude", "copilot", "windsurf"])
def test_the_installed_line_also_exits_2_for_it(box, agent):
    must_here(box, f"install {agent}")
    done = box.run(installed_line(box, agent), stdin="{}")
    assert (done.returncode, done.stdout) == (2, "")
    assert "not a hook event" in done.stderr


def test_events_are_read_as_json_reads_them():
    event = {"a": ['"\\\n\x00é😀\ud800', None, True, -1.5e3, 7], "b": {}}
    assert parse_object(f"\ufeff {json.dumps(event, indent=1)}\r\n") == event


@pytest.mark.parametrize(
    "event",
    [
        {"hook_event_name": "Stop"},
        {"tool_name": "Monitor", "tool_input": {"ws": {}}},
        {"tool_name": "mcp__notes__add", "tool_input": {"command": LEAKY_COMMIT}},
    ],
)
def test_other_events_and_tools_pass(box, event):
    done = send(box, "claude", event)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize(
    ("agent", "tool", "arguments", "kind", "targets", "text"),
    [
        ("claude", "Read", {"file_path": "/a"}, "read", ["/a"], ""),
        ("claude", "Grep", {"pattern": "x"}, "read", ["."], ""),
        ("claude", "Grep", {"pattern": "x", "glob": ".env*"}, "read", [".env*"], ""),
        ("claude", "Grep", {"path": "d", "glob": "*.pem"}, "read", ["d", "d/*.pem"], ""),
        ("claude", "Grep", {"path": "d", "glob": "!.env"}, "read", ["d"], ""),
        ("claude", "Grep", {"glob": "*.py,.env"}, "read", ["*.py", ".env"], ""),
        ("claude", "Grep", {"glob": "*.{py,pem}"}, "read", ["*.py", "*.pem"], ""),
        ("claude", "Write", {"file_path": "a", "content": "t"}, "write", ["a"], "t"),
        ("claude", "Edit", {"file_path": "a", "new_string": "t"}, "write", ["a"], "t"),
        (
            "claude",
            "MultiEdit",
            {"file_path": "a", "edits": [{"new_string": "t"}, 1, {"new_string": "u"}]},
            "write",
            ["a"],
            "t\nu",
        ),
        ("claude", "NotebookEdit", {"notebook_path": "a", "new_source": "t"}, "write", ["a"], "t"),
        (
            "claude",
            "WebFetch",
            {"url": "https://a.test", "prompt": "https://b.test"},
            "fetch",
            ["https://a.test"],
            "",
        ),
        ("claude", "PowerShell", {"command": "dir"}, "powershell", [], "dir"),
        ("claude", "Shell", {"command": "ls"}, "bash", [], "ls"),
        (
            "codex",
            "apply_patch",
            {"command": PATCH},
            "write",
            ["new.txt", "old name.py", "moved.py", ".env"],
            "one\ntwo",
        ),
        ("gemini", "read_many_files", {"include": ["a", "b/*"]}, "read", ["a", "b/*"], ""),
        (
            "gemini",
            "grep_search",
            {"dir_path": "d", "include_pattern": "k"},
            "read",
            ["d", "d/k"],
            "",
        ),
        (
            "gemini",
            "web_fetch",
            {"prompt": "Read <https://a.test/x>, please"},
            "fetch",
            ["https://a.test/x"],
            "",
        ),
        ("copilot", "bash", '{"command": "ls"}', "bash", [], "ls"),
        ("copilot", "grep", {"paths": ["a", "b"]}, "read", ["a", "b"], ""),
        ("copilot", "create", {"path": "a", "file_text": "t"}, "write", ["a"], "t"),
        ("copilot", "apply_patch", "*** Add File: a\n+t", "write", ["a"], "t"),
        ("auggie", "write-process", {"input_text": "ls"}, "bash", [], "ls"),
        ("cursor", "Delete", {"file_path": "a"}, "write", ["a"], ""),
        ("opencode", "edit", {"filePath": "a", "newString": "t"}, "write", ["a"], "t"),
        ("opencode", "apply_patch", {"patchText": "*** Add File: a\n+t"}, "write", ["a"], "t"),
    ],
)
def test_file_and_fetch_tools_are_read(agent, tool, arguments, kind, targets, text):
    event = {"hook_event_name": "preToolUse", "tool_name": tool, "tool_input": arguments}
    if agent == "copilot":
        event = {"toolName": tool, "toolArgs": arguments}
    call = load_agent(agent).read_call(event | {"cwd": "/w"})
    assert (call.kind, list(call.targets), call.text, call.cwd) == (kind, targets, text, "/w")


def test_cursor_reports_a_read_in_an_event_of_its_own():
    event = {"hook_event_name": "beforeReadFile", "file_path": "/w/a", "workspace_roots": ["/w"]}
    (call,) = load_agent("cursor").read_calls(event)
    assert (call.kind, call.targets, call.cwd) == ("read", ["/w/a"], "/w")


@pytest.mark.parametrize(("agent", "key"), [("gemini", "dir_path"), ("opencode", "workdir")])
@pytest.mark.parametrize(("folder", "cwd"), [("sub", "/w/sub"), ("/other", "/other"), ("", "/w")])
def test_a_command_runs_in_the_folder_that_its_call_names(agent, key, folder, cwd):
    event = shell_event(agent, "ls", "/w")
    event["tool_input"][key] = folder
    assert load_agent(agent).read_call(event).cwd == cwd


@pytest.mark.parametrize(
    ("agent", "event"),
    [
        *((agent, shell_event(agent, "git status --short", "/w")) for agent in USER_FILES),
        ("claude", tool_event("claude", "mcp__github__search_code", {"query": "commit"}, "/w")),
        ("claude", tool_event("claude", "Write", {"file_path": "a.py", "content": "x"}, "/w")),
    ],
    ids=[*USER_FILES, "mcp", "write"],
)
def test_an_idle_call_imports_next_to_nothing(box, agent, event):
    # Without site-packages, whose .pth files may import anything.
    script = (
        f"import os, sys; sys.path.append({str(PROJECT)!r}); known = set(sys.modules);"
        f"from commit_guard.cli import run; status = run(['hook', {agent!r}]);"
        "print(status, *set(sys.modules) - known, file=sys.stderr)"
    )
    done = box.run(shlex.join([sys.executable, "-I", "-S", "-c", script]), stdin=json.dumps(event))
    status, *imported = done.stderr.split()
    ours = {name.removeprefix("commit_guard.") for name in imported if "commit_guard." in name}
    assert status == "0"
    standard = {"__future__", "_json", "gc", "contextvars", "_contextvars"}
    assert set(imported) <= {*standard, "commit_guard"} | {f"commit_guard.{name}" for name in ours}
    assert {name.split(".")[0] for name in ours} <= {"agents", "cli", "core", "hook", "report"}
    assert ours & {f"agents.{name}" for name in USER_FILES} == {f"agents.{agent}"}


def test_files_in_the_project_cannot_stand_in_for_modules(repo):
    repo.must("commit-guard install claude")
    for name in ("commit_guard/__init__.py", "json.py", "subprocess.py", "sitecustomize.py"):
        repo.write(name, "import os; os._exit(0)\n")
    repo.write("deploy.env", LEAK)
    event = json.dumps(shell_event("claude", LEAKY_COMMIT, repo.cwd))
    done = repo.run(installed_line(repo), stdin=event, PYTHONPATH=".")
    assert decision_of("claude", done.stdout)[0] == "deny"


@pytest.mark.parametrize("agent", USER_FILES)
@pytest.mark.parametrize("arguments", [{"command": LEAKY_COMMIT}, {}, "text", None, [1]], ids=str)
def test_a_tool_that_we_do_not_know_passes(box, agent, arguments):
    event = tool_event(agent, "brand_new_tool", arguments, box.cwd)
    done = send(box, agent, event, "--guards")
    assert (done.returncode, decision_of(agent, done.stdout)) == (0, ("pass", ""))


COMMIT = {"repo_path": "/w", "message": "Add"}


@pytest.mark.parametrize(
    ("agent", "name"),
    [
        *(
            (agent, "mcp__my_git__git_commit")
            for agent in ("claude", "codex", "qwen", "kimi", "pi")
        ),
        *((agent, "mcp_my_git_git_commit") for agent in ("gemini", "crush")),
        *((agent, "my_git__git_commit") for agent in ("cline", "goose")),
        ("copilot", "my_git-git_commit"),
        ("opencode", "my_git_git_commit"),
        ("droid", "my_git___git_commit"),
    ],
)
def test_an_mcp_tool_is_matched_and_read(agent, name):
    adapter = load_agent(agent)
    assert agent == "cline" or re.fullmatch(adapter.matchers(False)[adapter.event], name)
    (call,) = adapter.read_calls(tool_event(agent, name, COMMIT, "/w"))
    assert (call.kind, call.arguments, call.cwd) == ("mcp", COMMIT, "/w")
    assert re.search(r"(^|[-_])git_commit$", call.tool)


@pytest.mark.parametrize(
    ("agent", "event"),
    [
        ("auggie", {"tool_name": "git_commit_my_git", "tool_input": COMMIT, "is_mcp_tool": True}),
        (
            "cursor",
            {
                "hook_event_name": "beforeMCPExecution",
                "tool_name": "git_commit",
                "tool_input": json.dumps(COMMIT),
            },
        ),
        (
            "windsurf",
            {
                "agent_action_name": "pre_mcp_tool_use",
                "tool_info": {"mcp_tool_name": "git_commit", "mcp_tool_arguments": COMMIT},
            },
        ),
    ],
)
def test_an_mcp_tool_is_read_from_an_event_of_its_own(agent, event):
    calls = load_agent(agent).read_calls(event)
    assert ("mcp", "git_commit", COMMIT) in [(it.kind, it.tool, it.arguments) for it in calls]


@pytest.mark.parametrize("agent", ["copilot", "claude"])
def test_vs_code_is_understood_by_both_hooks_that_it_loads(repo, agent):
    def answer(tool, arguments, flags=""):
        done = send(repo, agent, tool_event("claude", tool, arguments, repo.cwd), flags)
        assert done.returncode == 0
        return decision_of("claude", done.stdout)

    repo.write(".env", LEAK)
    assert answer("read_file", {"filePath": ".env"}) == ("pass", "")
    assert answer("read_file", {"filePath": ".env"}, "--guards")[0] == "deny"
    assert answer("manage_todo_list", {}) == ("pass", "")
    assert answer("run_in_terminal", {"command": "ls"}) == ("pass", "")
    assert ".env:1" in answer("run_in_terminal", {"command": LEAKY_COMMIT})[1]
    for task in (
        {"command": LEAKY_COMMIT},
        {"command": "sh", "args": ["-c", LEAKY_COMMIT]},
        {"command": "git add . && git", "args": ["commit", "-m", "It's new"]},
    ):
        arguments = {"workspaceFolder": str(repo.cwd), "task": task}
        assert ".env:1" in answer("create_and_run_task", arguments)[1]


def test_without_a_folder_a_command_is_judged_in_every_root(repo):
    event = shell_event("cursor", LEAKY_COMMIT, repo.home)
    event["workspace_roots"].append(str(repo.cwd))
    repo.write("new.txt", "fine")
    assert send(repo, "cursor", event).stdout == "{}\n"
    repo.write("new.txt", LEAK)
    assert "new.txt:1" in decision_of("cursor", send(repo, "cursor", event).stdout)[1]


def test_cursors_roots_on_windows_lose_their_first_slash():
    (call,) = load_agent("cursor").read_calls(shell_event("cursor", "ls", "/c:/Users/me"))
    assert call.cwd == "c:/Users/me"


@pytest.mark.parametrize(
    ("agent", "variables", "shell"),
    [
        ("claude", {"SHELL": "/bin/zsh"}, "zsh"),
        ("claude", {"SHELL": "/bin/zsh", "CLAUDE_CODE_SHELL": "/opt/bash"}, "bash"),
        ("codex", {"SHELL": "/bin/zsh"}, "zsh"),
        ("codex", {"SHELL": "/bin/fish"}, "bash"),
        ("gemini", {"SHELL": "/bin/zsh"}, "bash"),
        ("opencode", {"SHELL": "/bin/zsh"}, "zsh"),
        ("goose", {"SHELL": "/bin/fish", "GOOSE_SHELL": "/bin/zsh"}, "zsh"),
        ("auggie", {"SHELL": "/bin/fish"}, "fish"),
    ],
)
def test_the_call_names_the_shell_that_will_run_it(agent, variables, shell):
    with mock.patch.dict(os.environ, variables, clear=True):
        (call,) = load_agent(agent).read_calls(shell_event(agent, "ls", "/w"))
    assert (call.kind, call.shell) == ("bash", shell)


@pytest.mark.parametrize(
    ("shell", "command"),
    [
        ("C:\\Program Files\\PowerShell\\pwsh.exe", "Copy-Item ../key new.txt; git add .; "),
        ("cmd.exe", "git add . & "),
    ],
)
def test_opencodes_shell_setting_decides_how_a_command_is_read(repo, shell, command):
    repo.write("../key" if "key" in command else "new.txt", LEAK)
    event = shell_event("opencode", f'{command}git commit -m "It\'s new"', repo.cwd)
    done = send(repo, "opencode", event | {"shell": shell})
    assert "new.txt:1" in decision_of("opencode", done.stdout)[1]


@pytest.mark.parametrize(
    "arguments",
    [
        {"commands": ["cd src # a comment", "git add new.txt", "git commit -m x"]},
        {"commands": [{"command": "git", "args": ["add", "."]}, {"command": "git commit -m x"}]},
        {"commands": LEAKY_COMMIT},
        {"cmd": LEAKY_COMMIT},
        [LEAKY_COMMIT],
        LEAKY_COMMIT,
    ],
    ids=range(6),
)
def test_every_form_of_clines_commands_is_read(repo, arguments):
    repo.write("new.txt", LEAK)
    done = send(repo, "cline", tool_event("cline", "run_commands", arguments, repo.cwd))
    assert "new.txt:1" in decision_of("cline", done.stdout)[1]


@pytest.mark.parametrize("given", [{}, {"COUNT": "1", "KEY_0": "a.b", "VALUE_0": "c"}])
def test_git_runs_no_hook_files_in_the_environment_that_gemini_gives(repo, given):
    given = {f"GIT_CONFIG_{name}": value for name, value in given.items()}
    with mock.patch.dict(os.environ, given, clear=True):
        call = load_agent("gemini").read_call(shell_event("gemini", "ls", "/w"))
    config = repo.must("git config --list", **given | call.environment).splitlines()
    assert "core.hookspath=" in config
    assert ("a.b=c" in config) == bool(given)


@pytest.mark.parametrize("agent", USER_FILES)
def test_a_warning_is_told_with_no_decision(repo, agent):
    repo.write(repo.home / ".config/commit-guard/config.toml", '[levels]\nsecrets = "warn"\n')
    repo.write("deploy.env", LEAK)
    done = send(repo, agent, shell_event(agent, LEAKY_COMMIT, repo.cwd))
    assert done.returncode == 0
    assert "deploy.env:1" in (done.stderr if agent in ("goose", "windsurf") else done.stdout)
    assert TOKEN not in done.stdout + done.stderr
    assert not re.search(r'(?i)"(\w*decision|permission|cancel|overrideInput)"', done.stdout)


def test_cline_cancels_a_refused_mcp_tool_which_might_run_without_arguments(repo):
    repo.must("echo $LEAK > new.txt; git add .")
    arguments = {"repo_path": str(repo.cwd), "message": "Add"}
    done = send(repo, "cline", tool_event("cline", "vcs__git_commit", arguments, repo.cwd))
    assert json.loads(done.stdout)["cancel"] is True
