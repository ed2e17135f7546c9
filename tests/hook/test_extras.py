"""Each extra hook, called through the line that `install` wrote."""

import json
import shlex
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hook_support import decision_of, handlers, install_with, settings_of, shell_event
from in_process import must_here
from support import LEAK, TOKEN

COMMIT = "git commit --allow-empty -m Fine"


def hook(box, extra):
    """Install it, and return a function that sends it an event."""
    install_with(box, extra)
    line = next(
        each["command"] for each in handlers(settings_of(box)) if "--with" in each["command"]
    )

    def send(event, **env):
        done = box.run(line, stdin=json.dumps({"cwd": str(box.cwd)} | event), **env)
        assert (done.returncode, done.stderr) == (0, "")
        assert TOKEN not in done.stdout
        return done.stdout

    return send


def shell(box, command):
    return shell_event("claude", command, box.cwd)


def edit(box, path):
    arguments = {"file_path": str(box.write(path, "text\n"))}
    return {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": arguments}


def context_in(output):
    return json.loads(output)["hookSpecificOutput"]["additionalContext"]


def test_before_commit_runs_only_for_a_commit_and_in_its_repository(repo):
    send = hook(repo, 'before-commit=pwd >> ~/runs; echo "$LEAK"; test -f passes')
    for command in ("ls", "git log --grep commit", "echo git commit"):
        assert send(shell(repo, command)) == ""
    decision, reason = decision_of("claude", send(shell(repo, f"cd src && {COMMIT}")))
    assert decision == "deny"
    assert "exit status 1" in reason
    assert "GITHUB_TOKEN=ghp_***" in reason
    repo.write("passes", "")
    assert send(shell(repo, COMMIT)) == ""
    assert send(shell(repo, COMMIT), CLAUDE_PROJECT_DIR=str(repo.cwd / "src"))
    runs = (repo.home / "runs").read_text().split()
    assert runs == [str(repo.cwd), str(repo.cwd), str(repo.cwd / "src")]


def test_before_commit_in_a_project_that_has_no_repository_yet(box):
    send = hook(box, "before-commit=pwd; false")
    assert decision_of("claude", send(shell(box, f"git init && {COMMIT}")))[1].endswith(
        str(box.cwd)
    )


def test_a_hook_that_fails_blocks_nothing(repo):
    repo.write(repo.home / ".local", "a file where the state folder should be")
    done = repo.run(
        "commit-guard hook claude --with test=true", stdin=json.dumps(edit(repo, "a.py"))
    )
    assert done.returncode == 1
    assert ".local" in done.stderr


def test_before_commit_leaves_a_leak_to_the_guard(repo):
    repo.write("deploy.env", LEAK)
    assert hook(repo, "before-commit=false")(shell(repo, f"git add . && {COMMIT}")) == ""


@pytest.mark.parametrize("name", ["a b.py", "$(touch pwned)'\".py", "-rf", "é\n.py"])
@pytest.mark.parametrize("command", ["tee </dev/null", 'test -s "$1" && : > "$1"'])
def test_format_gets_the_path_as_data(box, name, command):
    assert hook(box, f"format={command}")(edit(box, name)) == ""
    assert (box.cwd / name).read_text() == ""
    assert not (box.cwd / "pwned").exists()


def test_a_failing_formatter_is_reported(box):
    assert "not found" in context_in(hook(box, "format=no-such-tool")(edit(box, "a.py")))


def test_test_reports_the_last_30_lines_of_a_failure(repo):
    send = hook(repo, "test=seq 100; test -f passes")
    assert context_in(send(edit(repo, "a.py"))).split("\n")[1:] == [str(n) for n in range(71, 101)]
    assert send(edit(repo, "notes.md")) == ""
    assert send(edit(repo, repo.home / "elsewhere.py")) == ""
    repo.write("passes", "")
    assert send(edit(repo, "a.py")) == ""


def test_a_burst_of_edits_never_runs_the_tests_side_by_side(repo):
    send = hook(repo, "test=mkdir ~/running && sleep 0.3 && rmdir ~/running && touch ~/ran")
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(send, [edit(repo, "a.py")] * 3)) == {""}
    assert (repo.home / "ran").exists()


def test_the_command_ends_when_the_hook_is_told_to(repo):
    extra = shlex.quote("test=echo $$ > ~/pid.new; mv ~/pid.new ~/pid; exec sleep 100")
    repo.write(repo.home / "event", json.dumps(edit(repo, "a.py")))
    started = time.monotonic()
    repo.must(
        f"commit-guard hook claude --with {extra} < ~/event &"
        " until [ -f ~/pid ]; do sleep 0.05; done; sleep 0.1; kill $!; wait $! || true"
    )
    assert repo.run("kill -0 $(cat ~/pid)").returncode
    assert time.monotonic() - started < 100


def test_context_tells_the_branch_status_and_commits_within_the_cap(repo):
    send = hook(repo, "context")
    repo.must('git switch -qc café; git commit -q --allow-empty -m "Use $TOKEN $(seq -s, 900)"')
    for number in range(300):
        repo.write(f"{number:0200}", "")
    text = context_in(send({"hook_event_name": "SessionStart"}))
    assert text.startswith("Git branch: café\n")
    assert "and 250 more" in text
    assert text.endswith(" Start")
    assert len(text) < 10_000


def test_context_outside_a_repository_and_before_the_first_commit(box):
    send = hook(box, "context")
    assert send({"hook_event_name": "SessionStart"}) == ""
    box.must("git init -q")
    assert "No commits yet on main" in context_in(send({"hook_event_name": "SessionStart"}))


def test_notify_keeps_a_folders_name_from_steering_the_terminal(box):
    send = hook(box, "notify")
    waiting = json.loads(send({"hook_event_name": "Notification", "cwd": "/a;b\x1b]0\a"}))
    body = "Needs your permission in a,b\\x1b]0\\x07"
    assert waiting == {"terminalSequence": f"\x1b]777;notify;Claude Code;{body}\a\a"}
    assert "]9;Claude Code: Finished" in send({"hook_event_name": "Stop"}, TERM_PROGRAM="iTerm.app")


def test_audit_logs_each_command_with_secrets_masked(repo):
    send = hook(repo, "audit")
    for command in ("ls -la", f"export {LEAK}", f"echo {' ' * 980}{TOKEN}"):
        assert send(shell(repo, command)) == ""
    shown = repo.must("commit-guard log")
    assert "ls -la" in shown
    assert "export GITHUB_TOKEN=ghp_***" in shown
    assert TOKEN[:10] not in shown


@pytest.mark.parametrize(
    "command",
    [
        "printf 'DB_PASSWORD=%s\\n' {} >> .env",
        "printf 'password: %s' {} | ssh box 'cat > settings.yml'",
        'P={}; echo "API_SECRET=$P" > .env',
        "echo {} | docker login -u me --password-stdin",
        "sed -i 's/CHANGEME/{}/' .env",
    ],
)
def test_audit_masks_what_only_becomes_a_password_as_the_command_runs(repo, command):
    repo.write(".env", "DB_PASSWORD=CHANGEME\n")
    event = json.dumps(shell(repo, command.format("sunshine")))
    must_here(repo, "hook claude --with audit", stdin=event)
    shown = must_here(repo, "log")
    assert command.format("*" * 12)[-12:] in shown
    assert "sunshine" not in shown
