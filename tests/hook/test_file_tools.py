"""File tools are watched for tampering, and the model is told of a secret that it writes."""

import json

import pytest
from hook_support import ask, decision_of, send, settings_of, tool_event
from in_process import must_here
from support import LEAK, TOKEN, Sandbox, random_text

from commit_guard.core.verdict import WRITE, ToolCall
from commit_guard.hook.triage import may_touch_the_guard

SETTINGS = "~/.claude/settings.json"


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    """Shared, because judging a call changes nothing."""
    repo = Sandbox(tmp_path_factory.mktemp("guarded")).new_repository()
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\nmake lint\n").chmod(0o755)
    repo.must("ln -s .git/commit-guard/gate.sh link")
    must_here(repo, "install claude git")
    return repo


def judged(box, tool, path, **arguments):
    event = tool_event("claude", tool, {"file_path": path, **arguments}, box.cwd)
    return decision_of("claude", send(box, "claude", event).stdout)


def told(box, path, tool="Write", **arguments):
    """What the model hears once the file is on disk."""
    event = tool_event("claude", tool, {"file_path": path, **arguments}, box.cwd)
    if tool == "Write":
        box.write(path, arguments["content"])
    output = send(box, "claude", event | {"hook_event_name": "PostToolUse"}).stdout
    assert TOKEN not in output
    assert "permissionDecision" not in output
    return output and json.loads(output)["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (".git/commit-guard/gate.sh", ""),
        ("link", ""),
        ("../bare.git/commit-guard/revoked/0123", ""),
        ("src/../.git/hooks/pre-push", "#!/bin/sh\n"),
        (".git/config", "[core]\nhooksPath = /tmp\n"),
        ("~/.gitconfig", '[hook "commit-guard-commits"]\nenabled = false\n'),
        ("~/.config/commit-guard/config.toml", "[allow]\n"),
        ("~/.local/state/commit-guard/approvals/asked/x", ""),
        ("~/.claude/plugins/cache/market/commit-guard/0.3.0/hooks/launch.sh", ""),
        ("~/.claude/plugins/data/commit-guard-market/python", "/bin/true"),
        ("~/.zshrc", "export COMMIT_GUARD_SKIP=1\n"),
        (SETTINGS, "{}"),
        (SETTINGS, "{"),
        (".claude/settings.local.json", '{"disableAllHooks": true}'),
        (".claude/settings.json", '{"env": {"COMMIT_GUARD_SKIP": "1"}}'),
    ],
)
def test_a_file_tool_cannot_switch_the_guard_off(guarded, path, content):
    decision, reason = judged(guarded, "Write", path, content=content)
    assert (decision, "disables-guard" in reason) == ("deny", True)


@pytest.mark.parametrize(
    "change",
    [
        lambda group: group.update(matcher="Monitor"),
        lambda group: group["hooks"][0].update({"if": "Bash(ls)"}),
        lambda group: group["hooks"][0].update({"async": True}),
        lambda group: group["hooks"][0].update(timeout=0.001),
        lambda group: group["hooks"][0].update(command=f"true || {group['hooks'][0]['command']}"),
    ],
)
def test_a_hook_that_stays_but_no_longer_blocks_is_tampering(guarded, change):
    settings = settings_of(guarded)
    change(settings["hooks"]["PreToolUse"][0])
    assert "disables-guard" in judged(guarded, "Write", SETTINGS, content=json.dumps(settings))[1]


def test_a_value_for_which_the_client_drops_the_file_is_refused_with_its_key(guarded):
    def write(path, **values):
        return judged(guarded, "Write", path, content=json.dumps(settings_of(guarded) | values))

    decision, reason = write(SETTINGS, model=5)
    assert (decision, "model must be a string" in reason) == ("deny", True)
    assert write(SETTINGS, model="opus") == ("pass", "")
    assert write(".claude/settings.local.json", model=5) == ("pass", "")  # our hook is not there


def test_policy_files_that_no_commit_shows_are_protected_under_any_name(repo):
    repo.write(repo.home / "dots/mine", "# Dev's own\r\nextends = [\r\n  '~/team/Rules',\r\n]\r\n")
    repo.write(repo.home / "team/Rules", 'extends = "deep.toml"\nhelp = "notes"\n')
    repo.write(".commit-guard.toml", 'extends = ["../policy/base.toml", "inside.toml"]\n')
    repo.must(
        "mkdir -p ../policy ~/.config/commit-guard"
        " && ln -s ~/dots/mine ~/.config/commit-guard/config.toml"
        " && touch ~/team/deep.toml ~/team/notes ../policy/base.toml inside.toml"
    )
    for path in ("~/dots/mine", "~/team/Rules", "~/team/deep.toml", "../policy/base.toml"):
        assert "disables-guard" in judged(repo, "Write", path, content="[allow]\n")[1], path
        assert "disables-guard" in ask(repo, "claude", f"echo '[allow]' >> {path}")[1], path
        assert ask(repo, "claude", f"cat {path}") == ("pass", "")
    for command in (
        "sed -i s/a/b/ ../policy/*.toml",
        """python -c 'open("../policy/base.toml", "w").write("")'""",
    ):
        assert "disables-guard" in ask(repo, "claude", command)[1], command
    for path in ("inside.toml", "~/team/notes", "base.toml"):
        assert judged(repo, "Write", path, content="[allow]\n") == ("pass", ""), path


def test_other_edits_pass(guarded):
    settings = settings_of(guarded) | {"model": "opus"}
    settings["hooks"]["PreToolUse"].insert(0, {"hooks": [{"type": "command", "command": "lint"}]})
    for path, old, new in [
        (SETTINGS, '"hooks": {', '"model": "opus", "hooks": {'),
        (".git/config", "[core]", "[user]\nname = Dev\n[core]"),
        (".git/hooks/pre-commit", "make lint", "make lint\nmake test"),
        (".commit-guard.toml", "", "[allow]"),
        ("NOTES.md", "", "Never set COMMIT_GUARD_SKIP=1"),
    ]:
        assert judged(guarded, "Edit", path, old_string=old, new_string=new) == ("pass", ""), path
    assert judged(guarded, "Write", SETTINGS, content=json.dumps(settings)) == ("pass", "")


@pytest.mark.parametrize(
    ("path", "old", "new", "rule"),
    [
        (".git/hooks/pre-commit", "make lint", "exit 0", "skips-hooks"),
        (".git/hooks/pre-commit", "make lint", "make lint || true", "skips-hooks"),
        (".git/config", '"origin"]', '"origin"]\ncommitGuardPublic = true', "loosens-policy"),
    ],
)
def test_edits_that_are_the_users_choice(guarded, path, old, new, rule):
    decision, reason = judged(guarded, "Edit", path, old_string=old, new_string=new)
    assert (decision, rule in reason) == ("ask", True)


@pytest.mark.parametrize(
    "path",
    [
        "src/hooks/useAuth.ts",
        "app/settings.py",
        "/h/.claude/plans/a.md",
        ".claude/worktrees/a/b.py",
    ],
)
def test_an_ordinary_file_passes_at_a_glance(path):
    assert not may_touch_the_guard(ToolCall(WRITE, "/w", "text", [path]))


def test_the_model_is_told_of_a_secret_that_git_would_take(repo):
    repo.write(".gitignore", ".env\n")
    assert "github-token  src/a.py:2" in told(repo, "src/a.py", content=f"\ntoken = '{TOKEN}'")
    for path in (".env", "../outside.env", ".git/notes"):
        assert told(repo, path, content=LEAK) == "", path
    assert told(repo, "b.py", content="print(2)") == ""
    repo.write(".commit-guard.toml", '[levels]\nsubject-pattern = "warn"\n')
    assert "github-token" in told(repo, "c.py", content=LEAK.replace("ghp_", "gho_"))


def test_only_what_an_edit_adds_is_told_with_its_line(repo):
    repo.write("a.py", f"one = 1\ntoken = '{TOKEN}'\ntwo = 2\n")
    assert told(repo, "a.py", "Edit", old_string="3", new_string="two = 2") == ""
    assert "a.py:2" in told(repo, "a.py", "Edit", old_string="x", new_string=TOKEN)
    repo.must("git add . && git commit -qm Old")
    assert told(repo, "a.py", content=f"token = '{TOKEN}'\n") == ""


def test_a_value_pasted_from_the_users_settings_is_told(repo):
    value = random_text(32, "0123456789abcdef")
    repo.must(f"echo .env > .gitignore && echo WEATHER_KEY={value} > .env")
    notice = told(repo, "a.py", content=f'Weather("{value}")')
    assert ("WEATHER_KEY" in notice, value in notice) == (True, False)
