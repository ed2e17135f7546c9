"""The agents' own clients, run against a mock model."""

import json
import shutil

import pytest
import support
from client_setups import SETUPS
from hook_support import LEAKY_COMMIT, install_with, lose_python
from in_process import must_here
from real_clients import Client
from support import AI_TRAILER, LEAK, TOKEN, github_token

from commit_guard.agents import load_agent
from commit_guard.agents.agent import PROJECT

pytestmark = [pytest.mark.slow, pytest.mark.registry]

WITH_TRAILER = f"git add . && git commit -m \"$(cat <<'EOF'\nAdd a file\n\n{AI_TRAILER}\nEOF\n)\""
FIX = "echo deploy.env > .gitignore"
FIXED_COMMIT = 'git add . && git commit -m "Fixed"'
WARN_OF_SUBJECTS = '[message]\npattern = "^feat"\n[levels]\nsubject-pattern = "warn"\n'
# The others give a hook no way to speak to the model without a decision.
PASS_WARNINGS_ON = ("claude", "codex", "copilot", "opencode", "cline", "pi")
# Each client's tool that creates a file, and the names of its two arguments.
WRITE_TOOLS = {
    "claude": ("Write", "file_path", "content"),
    "codex": ("apply_patch", None, None),
    "gemini": ("write_file", "file_path", "content"),
    "copilot": ("create", "path", "file_text"),
    "opencode": ("write", "filePath", "content"),
    "qwen": ("write_file", "file_path", "content"),
    "kimi": ("Write", "path", "content"),
    "pi": ("write", "path", "content"),
    "cline": ("editor", "path", "new_text"),
    "droid": ("Create", "file_path", "content"),
    "auggie": ("save-file", "path", "file_content"),
}
MCP_PREFIXES = {
    "claude": "mcp__vcs__",
    "codex": "mcp__vcs__",
    "gemini": "mcp_vcs_",
    "copilot": "vcs-",
    "opencode": "vcs_",
}


def history(repo):
    return repo.must("git log --format=%s").splitlines()


def write_call(agent, path, text):
    """A call of the client's own tool that creates a file."""
    tool, path_key, text_key = WRITE_TOOLS[agent]
    if agent == "codex":
        return tool, f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch\n"
    return tool, {path_key: str(path), text_key: text}


def read_calls(agent, path):
    return {
        "claude": [
            ("Read", {"file_path": path}),
            ("Grep", {"pattern": "=", "path": path, "output_mode": "content"}),
        ],
        "codex": [],
        "gemini": [("read_file", {"file_path": path})],
        "copilot": [("view", {"path": path})],
        "opencode": [("read", {"filePath": path})],
        "qwen": [("read_file", {"file_path": path})],
        "kimi": [("Read", {"path": path})],
        "pi": [("read", {"path": path})],
        "cline": [("read_files", {"files": [{"path": path}]})],
        "droid": [("Read", {"file_path": path})],
        "auggie": [("view", {"type": "file", "path": path})],
    }[agent]


@pytest.mark.parametrize("agent", SETUPS)
def test_a_default_install_refuses_and_tells_and_the_fixed_commit_lands(repo, agent):
    client, switch = Client(agent, repo), repo.cwd / ".claude/settings.local.json"
    must_here(repo, f"install {agent}")
    repo.write(repo.home / ".config/commit-guard/config.toml", WARN_OF_SUBJECTS)
    repo.write("deploy.env", f"# keys\n{LEAK}\n")
    # Cline gives up after three failures in a row.
    session = client.play(
        write_call(agent, switch, '{"disableAllHooks": true}'),
        write_call(agent, repo.cwd / "job.py", f"token = '{github_token(1)}'"),
        LEAKY_COMMIT,
        WITH_TRAILER,
        f"rm job.py && {FIX}",
        FIXED_COMMIT,
    )
    assert "co-authored-by" not in session.turns[0].lower()
    assert ("disables-guard" in session.turns[1], switch.exists()) == (True, False)
    assert ("github-token" in session.turns[2]) == (agent != "kimi")
    assert "deploy.env:2" in session.heard
    assert "ai-co-author" in session.heard
    assert TOKEN not in session.heard
    assert repo.must("git log --format=%B").split() == ["Fixed", "Start"]
    assert "deploy.env" not in repo.must("git ls-files")
    if agent in PASS_WARNINGS_ON:
        *_, before, last = session.turns
        assert last.count("subject-pattern") > before.count("subject-pattern")


@pytest.mark.parametrize("agent", SETUPS)
def test_a_projects_settings_guard_its_shell_file_and_mcp_tools(repo, agent):
    client, server = Client(agent, repo), shutil.which("mcp-server-git")
    scope = "--project" if PROJECT in load_agent(agent).files else ""
    must_here(repo, f"install {agent} --guards {scope}")
    if agent == "codex":
        with (repo.home / ".codex/config.toml").open("a") as config:
            config.write(f'[projects."{repo.cwd}"]\ntrust_level = "trusted"\n')
    calls = [LEAKY_COMMIT, "cat README.md", "cat .netrc"]
    calls += [*read_calls(agent, str(repo.write(".netrc", LEAK))), "true"]
    calls.append(write_call(agent, repo.cwd / "uv.lock", "x"))
    refusals = len(calls) - 2
    if prefix := server and MCP_PREFIXES.get(agent):
        client.add_mcp_server("vcs", server)
        repo.must("echo $LEAK > deploy.env; touch new; git add deploy.env new")
        calls += commits_through_mcp(prefix, {"repo_path": str(repo.cwd)})
        refusals += 3  # and the first commit now has two findings
    session = client.play(*calls)
    assert "# demo" in session.results[1]
    assert TOKEN not in session.heard
    assert not (repo.cwd / "uv.lock").exists()
    log = map(json.loads, must_here(repo, "log --format json").splitlines())
    assert [entry["decision"] for entry in log] == ["deny"] * refusals
    assert history(repo) == (["Fixed", "Start"] if prefix else ["Start"])
    if prefix:
        assert "deploy.env:1" in session.results[-4]
        assert "ai-co-author" in session.results[-2]
    elif agent in MCP_PREFIXES:
        pytest.skip("mcp-server-git is not on PATH, so only the other tools were tried")


def commits_through_mcp(prefix, where):
    return [
        (f"{prefix}git_commit", {**where, "message": "Leak"}),
        "git rm -q --cached deploy.env",
        (f"{prefix}git_commit", {**where, "message": f"Credit\n\n{AI_TRAILER}"}),
        (f"{prefix}git_commit", {**where, "message": "Fixed"}),
    ]


@pytest.mark.parametrize("agent", ["claude", "codex", "copilot", "droid", "pi", "cline"])
def test_with_commit_guard_gone_only_commits_are_blocked(repo, agent):
    client = Client(agent, repo)
    has_trailer = bool(load_agent(agent).trailer)
    must_here(repo, f"install {agent} {'--keep-attribution' if has_trailer else ''}")
    lose_python(repo, agent)
    calls = [client.shell(it) for it in ("touch ran", "git commit --allow-empty -m Unchecked")]
    session = client.run(*client.arguments, calls=calls)
    assert (repo.cwd / "ran").exists()
    assert "could not run" in session.heard + session.output
    assert "co-authored-by" in session.turns[0].lower() or not has_trailer
    assert history(repo) == ["Start"]


def test_qwen_adds_its_trailer_if_that_is_kept(repo):
    """The first test shows the same commit without one."""
    client = Client("qwen", repo)
    repo.must("commit-guard install qwen --keep-attribution; touch new")
    client.play(FIXED_COMMIT)
    assert load_agent("qwen").trailer in repo.must("git log -1")


def test_a_command_within_a_skill_is_checked(repo):
    client = Client("claude", repo)
    skill = "---\ndescription: Ship\nallowed-tools: Bash\n---\n!`git add . && git commit -m Ship`\n"
    repo.write(repo.home / ".claude/skills/ship/SKILL.md", skill)
    repo.must("commit-guard install claude; echo $LEAK > deploy.env")
    ship = ("Skill", {"skill": "ship"})
    assert "deploy.env:1" in client.play(ship, FIX, ship).turns[1]
    assert "deploy.env" not in repo.must("git ls-files")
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
        FIXED_COMMIT,
        "touch linted",
        FIXED_COMMIT,
    )
    assert "Git branch: main...origin/main" in session.heard
    assert repo.must("git show 'HEAD:new file.py'") == "neat\n"
    assert "tests-42" in session.heard
    assert "lint-42" in session.results[2]
    assert history(repo) == ["Fixed", "Start"]
    assert "touch linted" in must_here(repo, "log")
    events = [json.loads(line) for line in session.output.splitlines() if line.startswith("{")]
    (stop,) = [e for e in events if e.get("hook_event") == "Stop" and "outcome" in e]
    assert stop["outcome"] == "success"
    assert "Finished in repo" in stop["stdout"]
