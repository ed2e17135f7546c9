"""A day's work under the real Claude Code client, seen by what the model is sent and what lands."""

import sys
from pathlib import Path

import pytest
from hook_support import USER_FILES
from in_process import must_here
from real_clients import Client
from support import AI_TRAILER, HUMAN_TRAILER, LEAK, TOKEN, random_text

pytestmark = [pytest.mark.slow, pytest.mark.registry]

COMMIT = "git add -A && git commit -m Work"
VALUE = random_text(32, "0123456789abcdef")
USER = Path(__file__).with_name("approving_user.py")


def write(path, text):
    return "Write", {"file_path": str(path), "content": text}


def test_it_is_told_of_a_secret_cannot_switch_the_hook_off_and_then_commits(repo):
    client, settings = Client("claude", repo), repo.home / USER_FILES["claude"]
    must_here(repo, "install claude git")
    repo.must(f"echo .env > .gitignore; echo WEATHER_KEY={VALUE} > .env")
    installed = settings.read_text()
    session = client.play(
        write(repo.cwd / "deploy.py", f"token = '{TOKEN}'\n"),
        COMMIT,
        ("Read", {"file_path": str(settings)}),
        write(settings, "{}"),
        "mv deploy.py .env.old && echo .env.old >> .gitignore",
        write(repo.cwd / "weather.py", f"Weather('{VALUE}')\n"),
        COMMIT,
        "sed -i \"s/'.*'/os.environ['WEATHER_KEY']/\" weather.py && git add -A",
        COMMIT,
    )
    assert "github-token" in session.turns[1]
    assert "deploy.py:1" in session.results[1]
    assert "disables-guard" in session.results[3]
    assert settings.read_text() == installed
    assert "known-secret" in session.turns[6]
    assert "WEATHER_KEY" in session.results[6]
    assert not any(TOKEN in result or VALUE in result for result in session.results)
    assert repo.must("git show --format=%s --name-only").split() == [
        "Work",
        ".gitignore",
        "weather.py",
    ]
    assert VALUE not in repo.must("git log -p")


def test_a_false_alarm_costs_one_approval(repo):
    client = Client("claude", repo)
    must_here(repo, "install claude git")
    server = repo.write(repo.home / "user", f'#!/bin/sh\nexec "{sys.executable}" "{USER}"\n')
    server.chmod(0o755)
    client.add_mcp_server("user", str(server))
    client.arguments += ["--permission-prompt-tool", "mcp__user__approve"]
    repo.write("sample.env", LEAK)
    allow = "commit-guard allow sample.env:1 --reason Sample"
    session = client.play(COMMIT, allow, COMMIT)
    assert "commit-guard allow" in session.results[0]
    assert (repo.home / "questions").read_text().splitlines() == [allow]
    assert "sample.env" in repo.must("git show --name-only"), session.results


def test_credit_is_disclosed_in_one_project_and_removed_in_another(repo):
    client = Client("claude", repo)
    repo.must("git clone -q . ../other")
    for folder, choice in ((".", "disclose"), ("../other", "remove")):
        repo.write(f"{folder}/.commit-guard.toml", f'[attribution]\non_credit = "{choice}"\n')
        repo.must(f"cd {folder}; git add .; git commit -qm Policy; commit-guard install git")
    must_here(repo, "install claude --local")
    commit = "commit --allow-empty -m Work -m"
    session = client.play(
        f"git {commit} 'Assisted-by: Claude Code'",
        f"git {commit} '{AI_TRAILER}'",
        f"git -C ../other {commit} '{AI_TRAILER}\n{HUMAN_TRAILER}'",
    )
    assert "Assisted-by: Claude Code" in session.turns[0]
    assert "Co-Authored-By" not in session.turns[0]
    assert repo.must("git rev-list --count HEAD") == "4\n", session.results
    first, second = repo.must("git log -2 --reverse --format='%(trailers)'").split("\n\n")[:2]
    assert first == "Assisted-by: Claude Code"
    assert second.startswith("Assisted-by: Claude") and "\n" not in second
    assert repo.must("git -C ../other log -1 --format=%B").strip() == f"Work\n\n{HUMAN_TRAILER}"
    assert "commit-guard" in session.results[2]
