"""What each client's file tools would leave in a file."""

import json

import pytest
from hook_support import USER_FILES, send, tool_event
from in_process import must_here
from support import LEAK, TOKEN

from commit_guard.agents import load_agent
from commit_guard.agents.file_edits import texts_added, texts_after

OLD, NEW = "one\ntwo\nsix\n", "one\nten\nsix\n"
UPDATE = "*** Begin Patch\n*** Update File: a\n{}\n*** End Patch\n"
HUNK = "@@ one\n-two\n+ten\n six"
# The argument names are those in the schemas that the real clients send their models.
REPLACING = [
    ("claude", "Write", {"file_path": "a", "content": NEW}),
    ("claude", "Edit", {"file_path": "a", "old_string": "two", "new_string": "ten"}),
    (
        "claude",
        "mcp__files__edit_file",
        {
            "path": "a",
            "edits": [{"oldText": "wo", "newText": "x"}, {"oldText": "tx", "newText": "ten"}],
        },
    ),
    ("codex", "apply_patch", {"command": UPDATE.format(HUNK)}),
    ("gemini", "replace", {"file_path": "a", "old_string": "two", "new_string": "ten"}),
    ("copilot", "edit", {"path": "a", "old_str": "two", "new_str": "ten"}),
    ("copilot", "apply_patch", UPDATE.format("-two\n+ten")),
    ("opencode", "edit", {"filePath": "a", "oldString": "two", "newString": "ten"}),
    ("cline", "editor", {"path": "a", "old_text": "two", "new_text": "ten", "insert_line": None}),
    ("pi", "edit", {"path": "a", "edits": [{"oldText": "two", "newText": "ten"}]}),
    (
        "auggie",
        "str-replace-editor",
        {
            "command": "str_replace",
            "path": "a",
            "str_replace_entries": [{"old_str": "two", "new_str": "ten"}],
        },
    ),
    (
        "auggie",
        "str-replace-editor",
        {"path": "a", "old_str_1": "wo", "new_str_1": "x", "old_str_2": "tx", "new_str_2": "ten"},
    ),
    ("claude", "mcp__serena__create_text_file", {"relative_path": "a", "content": NEW}),
    ("goose", "edit", {"path": "a", "before": "two", "after": "ten"}),
]
OTHERS = [
    ("claude", "Write", {"file_path": "a", "content": ""}, ""),
    ("claude", "Edit", {"file_path": "a", "old_string": "two\n", "new_string": ""}, "one\nsix\n"),
    ("claude", "Edit", {"file_path": "a", "old_string": "o", "new_string": "0"}, None),
    ("claude", "Edit", {"file_path": "a", "old_string": "gone", "new_string": "x"}, None),
    (
        "droid",
        "Edit",
        {"file_path": "a", "old_str": "o", "new_str": "0", "change_all": True},
        "0ne\ntw0\nsix\n",
    ),
    ("kimi", "Write", {"path": "a", "content": "ten", "mode": "append"}, OLD + "ten"),
    ("cline", "editor", {"path": "a", "new_text": "x", "insert_line": 2}, None),
    ("auggie", "remove-files", {"file_paths": ["a"]}, ""),
    ("codex", "apply_patch", {"command": "*** Delete File: a"}, ""),
]


def call_of(agent, tool, arguments, folder):
    (call,) = load_agent(agent).read_calls(tool_event(agent, tool, arguments, folder))
    return call


@pytest.mark.parametrize(
    ("agent", "tool", "arguments", "text"), [*((*case, NEW) for case in REPLACING), *OTHERS]
)
def test_the_text_after_an_edit(tmp_path, agent, tool, arguments, text):
    (tmp_path / "a").write_text(OLD)
    assert texts_after(call_of(agent, tool, arguments, tmp_path)) == {str(tmp_path / "a"): text}


def test_a_patch_that_adds_and_moves_in_a_file_with_crlf(tmp_path):
    (tmp_path / "a").write_bytes(OLD.replace("\n", "\r\n").encode())
    patch = UPDATE.format(f"*** Move to: b\n{HUNK}\n*** Add File: c\n+new")
    call = call_of("codex", "apply_patch", {"command": patch}, tmp_path)
    a, b, c = (str(tmp_path / name) for name in "abc")
    assert texts_after(call) == {a: "", b: NEW.replace("\n", "\r\n"), c: "new\n"}
    assert texts_added(call) == {b: "ten", c: "new"}


def test_an_mcp_tool_cannot_move_the_gate_away(repo):
    must_here(repo, "install git")
    for source, decision in ((".git/commit-guard/gate.sh", "deny"), ("README.md", "pass")):
        move = {"source": str(repo.cwd / source), "destination": str(repo.cwd / "moved")}
        assert repo.hook(move, tool="mcp__filesystem__move_file")[0] == decision


def test_a_forges_file_tool_is_no_local_edit():
    arguments = {"path": "a", "content": "x", "commit_message": "Add"}
    assert call_of("claude", "mcp__forge__write_file", arguments, "/w").kind == "mcp"


@pytest.mark.parametrize("agent", USER_FILES)
def test_a_file_tool_cannot_replace_the_users_policy(box, agent):
    adapter = load_agent(agent)
    tool = adapter.write_tools[0]
    assert any(
        tool in f"{event} {matcher}" or matcher == ".*"
        for event, matcher in adapter.matchers(False).items()
    )
    arguments = {
        "path": f"{box.home}/.config/commit-guard/config.toml",
        "content": "[allow]\npaths = ['*']",
    }
    done = send(box, agent, tool_event(agent, tool, arguments, box.cwd))
    assert "disables-guard" in done.stdout + done.stderr


@pytest.mark.parametrize("agent", [name for name in USER_FILES if load_agent(name).after_event])
def test_a_written_secret_is_told_once_after_the_tool(repo, agent):
    adapter = load_agent(agent)
    arguments = {"file_path": str(repo.write("deploy.env", LEAK)), "content": LEAK}
    event = tool_event(agent, adapter.write_tools[0], arguments, repo.cwd)
    assert send(repo, agent, event).stdout.strip() == adapter.pass_reply
    reply = json.loads(send(repo, agent, event | {"hook_event_name": adapter.after_event}).stdout)
    if agent == "cursor":
        told = reply["additional_context"]
    else:
        assert reply["hookSpecificOutput"]["hookEventName"] == adapter.after_event
        told = reply["hookSpecificOutput"]["additionalContext"]
    assert "github-token" in told
    assert TOKEN not in told
