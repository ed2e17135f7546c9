"""The project's settings on a fresh machine, as in a cloud session or a GitHub job."""

import json
import shutil
from types import SimpleNamespace

import pytest
from hook_support import LEAKY_COMMIT, shell_event
from in_process import must_here
from plugin_support import launcher_wheel
from support import LEAK

from commit_guard.install.agents import cloud

CLAUDES_IDENTITY = "git config user.name Claude; git config user.email noreply@anthropic.com"


def line_of(repo, event):
    hooks = json.loads((repo.cwd / ".claude/settings.json").read_text())["hooks"]
    (group,) = hooks[event]
    return group["hooks"][0]["command"]


def judge(repo, command, **env):
    event = json.dumps(shell_event("claude", command, repo.cwd))
    done = repo.run(line_of(repo, "PreToolUse"), stdin=event, **env)
    return done.stdout + done.stderr


@pytest.mark.slow
def test_a_job_installs_it_and_commits_as_the_person_who_asked(repo):
    wheel, fresh = launcher_wheel(repo.cwd / "vendor it's")
    must_here(repo, f'install claude --project --cloud "./{wheel.relative_to(repo.cwd)}"')
    repo.must(f"git add .claude; git commit -qm Hooks; {CLAUDES_IDENTITY}")
    fresh["PATH"] = f"{repo.home}/.local/bin:{fresh['PATH']}"
    start = line_of(repo, "SessionStart")
    assert repo.must(start, **fresh) == ""
    assert "--project --cloud" in judge(repo, "git commit -m x", **fresh)

    job = fresh | {"GITHUB_ACTIONS": "true", "GITHUB_ACTOR": "pat", "GITHUB_ACTOR_ID": "7"}
    assert repo.must(start, **job) == ""
    commit = "git commit --allow-empty -m Work"
    assert judge(repo, commit, **job) == ""
    repo.must(commit, **job)
    assert repo.must("git log -1 --format='%an %ce'") == "pat 7+pat@users.noreply.github.com\n"
    repo.write("deploy.env", LEAK)
    assert "deploy.env:1" in repo.run("git add *.env; git commit -nm x", **job).stderr
    assert "deploy.env:1" in judge(repo, LEAKY_COMMIT.replace("add .", "add *.env"), **job)


def test_a_session_commits_as_the_author_that_its_environment_names(repo):
    must_here(repo, "install claude --project --cloud unused")
    repo.must(CLAUDES_IDENTITY)
    session, commit = {"CLAUDE_CODE_REMOTE": "true"}, "git commit --allow-empty -m Work"
    assert "GIT_AUTHOR_NAME" in judge(repo, commit, **session)
    session |= {"GIT_AUTHOR_NAME": "Pat", "GIT_AUTHOR_EMAIL": "pat@example.org"}
    repo.must(line_of(repo, "SessionStart"), **session)
    repo.must(CLAUDES_IDENTITY)
    assert judge(repo, commit, **session) == ""


def test_the_source_follows_this_copy_unless_the_user_chose_one(repo, monkeypatch):
    assert "cannot commit until you run" in must_here(repo, "install claude --project")
    for own, option, installed in (
        ("git+https://a.test/x@1", "", "git+https://a.test/x@1"),
        ("git+https://a.test/x@2", "", "git+https://a.test/x@2"),
        ("git+https://a.test/x@2", "--cloud 'our-fork>=3'", "our-fork>=3"),
        ("git+https://a.test/x@3", "", "our-fork>=3"),
    ):
        monkeypatch.setattr(cloud, "own_source", lambda own=own: SimpleNamespace(requirement=own))
        must_here(repo, f"install claude --project {option}")
        assert cloud.source_in(line_of(repo, "SessionStart")) == installed
    must_here(repo, "uninstall claude --project")
    assert not (repo.cwd / ".claude").exists()


@pytest.mark.registry
def test_in_powershell_the_line_does_nothing(repo):
    if not (pwsh := shutil.which("pwsh")):
        pytest.skip("pwsh is not on PATH")
    done = repo.run('"$PWSH" -NoProfile -Command "$LINE"', PWSH=pwsh, LINE=cloud.line_for("x"))
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
