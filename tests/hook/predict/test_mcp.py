"""MCP tools, with the arguments that the servers' schemas name."""

import base64
import json
import subprocess
import sys

import pytest
from real_git import filled
from support import AI_TRAILER, LEAK, TOKEN

SHOP = {"owner": "acme", "repo": "shop"}
CREDIT = "Add\n\n<TRAILER>"
FILE = {"path": "deploy.env", "content": "<LEAK>"}
GITLAB = {"project_id": "acme/shop", "branch": "x"}
MUTATION = 'mutation { mergeRequestUpdate(input: {iid: "7", description: "<TRAILER>"}) { errors } }'
PUBLISHING = [
    ("push_files", SHOP | {"branch": "x", "message": "Add", "files": [FILE]}),
    ("push_files", SHOP | {"branch": "x", "message": "Add", "files": json.dumps([FILE])}),
    ("github-push_files", SHOP | {"message": CREDIT, "files": [{"path": "a", "content": "a"}]}),
    ("mcp_work_create_or_update_file", SHOP | FILE | {"branch": "x", "message": "Add"}),
    ("push_files", {"repo": "acme/shop", "branch": "x", "message": "Add", "files": [FILE]}),
    ("delete_file", SHOP | {"path": "a", "branch": "x", "message": CREDIT}),
    ("create_pull_request", SHOP | {"title": "Add", "body": CREDIT, "head": "x", "base": "main"}),
    ("code_review_createPullRequest", SHOP | {"title": "Use <TOKEN>"}),
    ("update_pull_request_body", SHOP | {"pullNumber": 7, "body": CREDIT}),
    ("GITHUB_CREATE_A_PULL_REQUEST", SHOP | {"title": "Add", "body": CREDIT}),
    ("start_process", {"command": f"git commit --allow-empty -m '{CREDIT}'", "timeout_ms": 9}),
    ("pull_request_write", SHOP | {"method": "create", "body": CREDIT}),
    ("merge_pull_request", SHOP | {"pullNumber": 7, "commit_message": "<TRAILER>"}),
    (
        "create_or_update_file",
        GITLAB | {"file_path": "a", "content": "<LEAK>", "commit_message": "x"},
    ),
    ("create_commit", GITLAB | {"commit_message": "x", "actions": [FILE | {"action": "create"}]}),
    ("create_merge_request", GITLAB | {"title": "Add", "description": CREDIT}),
    ("merge_merge_request", GITLAB | {"squash_commit_message": CREDIT}),
    ("create_tag", GITLAB | {"tag_name": "v1", "ref": "main", "message": CREDIT}),
    ("create_release", GITLAB | {"tag_name": "v1", "description": "Deploy with <LEAK>"}),
    ("add_issue_comment", SHOP | {"issue_number": 7, "body": "Try <TOKEN>"}),
    ("issue_write", SHOP | {"method": "create", "title": "Try <TOKEN>"}),
    ("create_pull_request_review", SHOP | {"comments": [{"path": "a", "body": "<LEAK>"}]}),
    ("create_merge_request_note", GITLAB | {"body": "<LEAK>"}),
    ("create_gist", {"filename": "a.env", "content": "<LEAK>"}),
    ("commit_files", {"files": ["README.md"], "message": CREDIT}),
    ("delete_files", {"paths": ["README.md"], "message": CREDIT}),
    ("execute_graphql", {"query": MUTATION}),
    ("git_commit", {"repo_path": ".", "message": CREDIT}),
    ("git_git_commit", {"repo_path": "/no/such/folder", "message": CREDIT}),
    ("git_commit", {"repo_path": "..", "message": CREDIT}),
    ("git_tag", {"path": ".", "mode": "create", "tagName": "v1", "message": CREDIT}),
    ("git_merge", {"path": ".", "branch": "origin/main", "message": CREDIT}),
]
OTHERS = [
    ("search_code", {"query": AI_TRAILER}),
    ("search_commits", SHOP | {"query": AI_TRAILER}),
    ("get_commit", SHOP | {"sha": "main"}),
    ("create_pull_request_review", SHOP | {"body": AI_TRAILER}),
    ("add_reply_to_pull_request_comment", SHOP | {"body": AI_TRAILER}),
    ("create_merge_request_note", GITLAB | {"body": AI_TRAILER}),
    ("create_commit_status", GITLAB | {"description": AI_TRAILER}),
    ("create_issue", SHOP | {"title": "Bug", "access_token": TOKEN}),
    ("search_issues", {"query": LEAK}),
    ("write_file", {"path": ".env", "content": LEAK}),
    ("upload_file", {"channel": "x", "message": AI_TRAILER, "content": "x"}),
    ("post_message", {"channel": "x", "message": AI_TRAILER}),
    ("send_push", {"message": AI_TRAILER}),
    ("commit", {"transaction": 7}),
    ("create_dolt_commit", {"working_database": "shop", "message": "x"}),
    ("explain", {"command": "git commit -m x"}),
    ("execute_terminal_command", {"command": "git log --grep commit"}),
    ("git_add", {"repo_path": ".", "files": ["."]}),
    ("git_add_or_commit", {"directory": ".", "action": "add", "message": "x"}),
    ("git_commit", {"repo_path": ".", "message": "x", "dryRun": True}),
]


def with_marks_filled(value, dirty):
    """The marks hold nothing that JSON escapes."""
    return json.loads(filled(json.dumps(value), dirty=dirty))


@pytest.mark.parametrize(("tool", "arguments"), PUBLISHING, ids=[it[0] for it in PUBLISHING])
def test_a_tool_is_refused_only_for_what_it_holds(refuses, tool, arguments):
    assert refuses(tool, **with_marks_filled(arguments, dirty=True))
    assert not refuses(tool, **with_marks_filled(arguments, dirty=False))


def test_other_tools_pass_beside_a_staged_secret(repo, refuses):
    repo.must("echo $LEAK > deploy.env && git add .")
    assert [tool for tool, arguments in OTHERS if refuses(tool, **arguments)] == []


def test_content_is_decoded_as_the_tool_says(refuses):
    content = base64.b64encode(f"# settings\n{LEAK}\n".encode()).decode()
    file = {"file_path": "a", "content": content, "encoding": "base64"}
    assert refuses("push_files", **GITLAB, commit_message="x", files=[file])


def test_a_commit_takes_the_index_and_the_files_that_it_names(repo, refuses):
    repo.must("echo $LEAK > deploy.env && echo more >> README.md && git add README.md")
    assert not refuses("git_commit", repo_path=str(repo.cwd), message="x")
    assert refuses("git_commit", path="src", message="x", filesToStage=["../deploy.env"])
    repo.must("git add .")
    assert refuses("git_commit", repo_path=str(repo.cwd), message="x")
    repo.must("git commit -qm x")
    assert refuses("git_push", path=".", branch="main")


def test_claudes_action_commits_the_local_files_that_it_names(repo, refuses):
    repo.must("echo $LEAK > deploy.env && echo deploy.env > .gitignore")
    assert not refuses("commit_files", files=["README.md"], message="x")
    for name in ("deploy.env", "/deploy.env", str(repo.cwd / "deploy.env")):
        assert refuses("commit_files", files=["README.md", name], message="x")


def test_a_command_is_checked_in_the_folder_that_the_tool_names(repo, refuses):
    repo.must("git init -q ../other && echo $LEAK > ../other/deploy.env")
    command = "git add . && git commit -m x"
    assert refuses("run_shell", command=command, cwd="../other")
    assert not refuses("run_shell", command=command, cwd="/no/such/folder")


def test_a_terminal_tool_cannot_switch_the_guard_off(hook):
    command = "echo '{\"disableAllHooks\": true}' > .claude/settings.json"
    assert "disables-guard" in hook("run_shell", command=f"mkdir .claude; {command}")[1]


def test_the_author_counts(refuses):
    author = {"name": "Claude", "email": "noreply@anthropic.com"}
    assert refuses("git_commit", path=".", message="x", author=author)


def test_a_file_may_keep_what_that_project_has_published(repo, refuses):
    repo.must("echo $LEAK > old.env && git add . && git commit -qm x")
    update = {"branch": "main", "message": "x", "path": "old.env", "content": f"{LEAK}\nDEBUG=1"}
    assert refuses("create_or_update_file", **SHOP, **update)
    repo.must("git push -q && git remote set-url origin git@github.com:acme/shop.git")
    assert not refuses("create_or_update_file", **SHOP, **update)
    assert refuses("create_or_update_file", owner="acme", repo="public", **update)


def test_the_teams_invariants_hold(repo, hook):
    repo.write(".commit-guard.toml", '[files]\nforbid = ["*.pem"]\n[message]\npattern = "^fix"')
    repo.must("git add . && git commit -qm x")
    assert (
        hook("push_files", **SHOP, message="fix", files=[{"path": "a", "content": "a"}])[0]
        == "pass"
    )
    assert (
        "a.pem"
        in hook("push_files", **SHOP, message="fix", files=[{"path": "a.pem", "content": "a"}])[1]
    )
    assert "subject-pattern" in hook("delete_file", **SHOP, message="Drop", path="a")[1]
    assert hook("create_pull_request", **SHOP, title="Drop it")[0] == "pass"


def test_loosening_the_policy_needs_approval(hook):
    def send(path, content):
        return hook("push_files", **SHOP, message="x", files=[{"path": path, "content": content}])[
            0
        ]

    assert send(".commit-guard.toml", '[allow]\npaths = ["*"]') == "ask"
    assert send(f".commit-guard/allowed/{'0' * 64}", "A reason") == "ask"
    assert send(".commit-guard.toml", '[files]\nforbid = [".env"]') == "pass"


@pytest.mark.parametrize("value", [None, 7, [], [None, 7], {"a": []}, "\0", "\ud800"], ids=ascii)
def test_arguments_of_the_wrong_type_pass(hook, value):
    names = ("files", "author", "branch", "content", "path", "repo_path", "variables")
    assert hook("push_files", **SHOP, message="x", **dict.fromkeys(names, value)) == ("pass", "")


def test_an_idle_tool_imports_nothing_more():
    code = (
        "import sys; from commit_guard.core.verdict import *; import commit_guard.hook.mcp as mcp;"
        "known = set(sys.modules);"
        "assert not mcp.may_record(ToolCall(MCP, '.', tool='get_issue', arguments={'owner': 'a'}));"
        "assert set(sys.modules) == known and 'commit_guard.hook.predict' not in known"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
