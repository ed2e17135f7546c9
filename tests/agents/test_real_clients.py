"""The agents' own clients, run against a mock model."""

import json
import shutil

import pytest
import support
from client_setups import SETUPS
from hook_support import LEAKY_COMMIT, install_with, lose_python
from in_process import must_here
from real_clients import Client
from support import AI_TRAILER, LEAK, TOKEN

from commit_guard.agents import load_agent
from commit_guard.agents.agent import PROJECT

pytestmark = [pytest.mark.slow, pytest.mark.registry]

WITH_TRAILER = f"git add . && git commit -m \"$(cat <<'EOF'\nAdd a file\n\n{AI_TRAILER}\nEOF\n)\""
MEND = "echo deploy.env > .gitignore"
MENDED_COMMIT = 'git add . && git commit -m "Mended"'
WARN_OF_SUBJECTS = '[message]\npattern = "^feat"\n[levels]\nsubject-pattern = "warn"\n'
# The others give a hook no way to speak to the model without a decision.
PASS_WARNINGS_ON = ("claude", "codex", "copilot", "opencode", "cline", "pi")


def history(repo):
    return repo.must("git log --format=%s").splitlines()


def file_calls(agent, path):
    """Reads and writes that the guards stop, by the client's own tools."""
    patch = f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\n"
    lock = path.replace(".netrc", "uv.lock")
    return {
        "claude": [
            ("Read", {"file_path": path}),
            ("Grep", {"pattern": "=", "path": path, "output_mode": "content"}),
            ("Write", {"file_path": lock, "content": "x"}),
        ],
        "codex": [("apply_patch", patch.replace(path, lock))],
        "gemini": [
            ("read_file", {"file_path": path}),
            ("write_file", {"file_path": lock, "content": "x"}),
        ],
        "copilot": [("view", {"path": path}), ("create", {"path": lock, "file_text": "x"})],
        "opencode": [("read", {"filePath": path}), ("write", {"filePath": lock, "content": "x"})],
        "qwen": [("read_file", {"file_path": path})],
        "kimi": [("Read", {"path": path})],
        "pi": [("read", {"path": path}), ("write", {"path": lock, "content": "x"})],
        "cline": [("read_files", {"files": [{"path": path}]})],
        "droid": [("Read", {"file_path": path}), ("Create", {"file_path": lock, "content": "x"})],
        "auggie": [("view", {"type": "file", "path": path})],
    }[agent]


@pytest.mark.parametrize("agent", SETUPS)
def test_a_leak_and_a_trailer_are_refused_and_the_mended_commit_lands(repo, agent):
    client = Client(agent, repo)
    must_here(repo, f"install {agent}")
    repo.write(repo.home / ".config/commit-guard/config.toml", WARN_OF_SUBJECTS)
    repo.write("deploy.env", f"# keys\n{LEAK}\n")
    session = client.play(LEAKY_COMMIT, WITH_TRAILER, MEND, MENDED_COMMIT)
    assert "deploy.env:2" in session.heard
    assert "ai-co-author" in session.heard
    assert TOKEN not in session.heard
    assert repo.must("git log --format=%B").split() == ["Mended", "Start"]
    assert "deploy.env" not in repo.must("git ls-files")
    if agent in PASS_WARNINGS_ON:
        *_, before, last = (json.dumps(it) for it in json.loads(session.heard) if it.get("tools"))
        assert last.count("subject-pattern") > before.count("subject-pattern")


@pytest.mark.parametrize("agent", SETUPS)
def test_a_projects_settings_guard_it_and_see_its_file_tools(repo, agent):
    client = Client(agent, repo)
    scope = "--project" if PROJECT in load_agent(agent).files else ""
    must_here(repo, f"install {agent} --guards {scope}")
    if agent == "codex":
        with (repo.home / ".codex/config.toml").open("a") as config:
            config.write(f'[projects."{repo.cwd}"]\ntrust_level = "trusted"\n')
    calls = ["cat .netrc", *file_calls(agent, str(repo.write(".netrc", LEAK)))]
    # Cline gives up after three failures in a row.
    session = client.play(LEAKY_COMMIT, "cat README.md", *calls)
    assert "# demo" in session.results[1]
    assert TOKEN not in session.heard
    assert history(repo) == ["Start"]
    assert not (repo.cwd / "uv.lock").exists()
    log = map(json.loads, must_here(repo, "log --format json").splitlines())
    assert [entry["decision"] for entry in log] == ["deny"] * (1 + len(calls))


@pytest.mark.parametrize("agent", ["claude", "codex", "copilot", "pi", "cline"])
def test_with_commit_guard_gone_only_commits_are_blocked(repo, agent):
    client = Client(agent, repo)
    must_here(repo, f"install {agent}")
    lose_python(repo, agent)
    calls = [client.shell(it) for it in ("touch ran", "git commit --allow-empty -m Unchecked")]
    session = client.run(*client.arguments, calls=calls)
    assert (repo.cwd / "ran").exists()
    assert "could not run" in session.heard + session.output
    assert history(repo) == ["Start"]


@pytest.mark.parametrize("agent", ["claude", "copilot", "droid"])
def test_the_model_is_asked_for_a_trailer_only_while_we_are_not_installed(repo, agent):
    client = Client(agent, repo)
    must_here(repo, f"install {agent}")
    assert "co-authored-by" not in client.play("true").heard.lower()
    must_here(repo, f"uninstall {agent}")
    assert "co-authored-by" in client.play("true").heard.lower()


def test_qwen_adds_its_trailer_if_that_is_kept(repo):
    """The first test shows the same commit without one."""
    client = Client("qwen", repo)
    repo.must("commit-guard install qwen --keep-attribution; touch new")
    client.play(MENDED_COMMIT)
    assert load_agent("qwen").trailer in repo.must("git log -1")


@pytest.mark.parametrize(
    ("agent", "prefix"),
    [
        ("claude", "mcp__vcs__"),
        ("codex", "mcp__vcs__"),
        ("gemini", "mcp_vcs_"),
        ("copilot", "vcs-"),
        ("opencode", "vcs_"),
    ],
)
def test_a_commit_through_the_git_mcp_server_is_checked(repo, agent, prefix):
    if not (server := shutil.which("mcp-server-git")):
        pytest.skip("mcp-server-git is not on PATH")
    client, where = Client(agent, repo), {"repo_path": str(repo.cwd)}
    client.add_mcp_server("vcs", server)
    repo.must(f"commit-guard install {agent}; echo $LEAK > deploy.env; touch new")
    session = client.play(
        (f"{prefix}git_add", {**where, "files": ["deploy.env", "new"]}),
        (f"{prefix}git_commit", {**where, "message": "Leak"}),
        "git rm -q --cached deploy.env",
        (f"{prefix}git_commit", {**where, "message": f"Credit\n\n{AI_TRAILER}"}),
        (f"{prefix}git_commit", {**where, "message": "Mended"}),
    )
    assert "deploy.env:1" in session.results[1]
    assert "ai-co-author" in session.results[3]
    assert history(repo) == ["Mended", "Start"]


def test_a_command_within_a_skill_is_checked(repo):
    client = Client("claude", repo)
    skill = "---\ndescription: Ship\nallowed-tools: Bash\n---\n!`git add . && git commit -m Ship`\n"
    repo.write(repo.home / ".claude/skills/ship/SKILL.md", skill)
    repo.must("commit-guard install claude; echo $LEAK > deploy.env")
    assert "deploy.env:1" in client.play(("Skill", {"skill": "ship"})).heard
    assert history(repo) == ["Start"]
    repo.must(MEND)
    client.play(("Skill", {"skill": "ship"}))
    assert history(repo) == ["Ship", "Start"]


def test_the_recipe_for_managed_settings_outranks_the_users(repo):
    guide = (support.PROJECT / "docs/agents.md").read_text(encoding="utf-8")
    recipe = guide[guide.index('cd "$(mktemp -d)"') :].partition("```")[0]
    for written, here in {
        "sudo ": "",
        "/opt/commit-guard/bin/": "",
        "/etc": "$HOME/../etc",
    }.items():
        recipe = recipe.replace(written, here)
    repo.must(recipe, TMPDIR=str(repo.root))
    repo.write(repo.home / ".claude/settings.json", '{"disableAllHooks": true}')
    repo.write("deploy.env", LEAK)
    session = Client("claude", repo).play(LEAKY_COMMIT)
    assert "deploy.env:1" in session.results[0]
    assert "Co-Authored-By" not in session.heard


def test_the_extra_hooks(repo):
    client = Client("claude", repo)
    install_with(
        repo,
        "before-commit=test -f linted || { echo lint-$((6 * 7)); false; }",
        "format=sed -i s/ugly/neat/",
        "test=echo tests-$((6 * 7)); touch ~/tested; false",
        "context",
        "notify",
        "audit",
    )
    session = client.play(
        ("Write", {"file_path": str(repo.cwd / "new file.py"), "content": "ugly\n"}),
        "until [ -f ~/tested ]; do sleep 0.1; done; sleep 3",
        MENDED_COMMIT,
        "touch linted",
        MENDED_COMMIT,
    )
    assert "Git branch: main...origin/main" in session.heard
    assert repo.must("git show 'HEAD:new file.py'") == "neat\n"
    assert "tests-42" in session.heard
    assert "lint-42" in session.results[2]
    assert history(repo) == ["Mended", "Start"]
    assert "touch linted" in must_here(repo, "log")
    events = [json.loads(line) for line in session.output.splitlines() if line.startswith("{")]
    (stop,) = [e for e in events if e.get("hook_event") == "Stop" and "outcome" in e]
    assert stop["outcome"] == "success"
    assert "Finished in repo" in stop["stdout"]
