"""The plugin's launcher, on a machine that has only Python."""

import json
import os
import shlex
import shutil
import sys
import time

import pytest
import regex
from hook_support import LEAKY_COMMIT, decision_of, shell_event
from plugin_support import copy_plugin, pack_dependencies, pip_offline
from real_clients import Client
from support import LEAK, PROJECT, TOKEN

from commit_guard import __version__
from commit_guard.agents import load_agent
from commit_guard.install.agents.hook_line import COMMIT_EVENT, COMMIT_EVENT_ESCAPED

HOOKS = {
    name: groups
    for file in PROJECT.glob("hooks/*.json")
    for name, groups in json.loads(file.read_text())["hooks"].items()
}
CLEAN_COMMIT = "git commit --allow-empty -m Fine"
RULE = "Leave these out of commit messages"


@pytest.fixture
def plugin(repo):
    repo.env |= {
        "CLAUDE_PLUGIN_ROOT": str(copy_plugin(repo.root / "the plugin")),
        "CLAUDE_PLUGIN_DATA": str(repo.root / "its data"),
        **pip_offline(repo.root / "no wheels"),
    }
    return repo


def fire(box, event_name, event, **env):
    return box.run(HOOKS[event_name][0]["hooks"][0]["command"], stdin=json.dumps(event), **env)


def ask(box, command, **env):
    done = fire(box, "PreToolUse", shell_event("claude", command, box.cwd), **env)
    assert (done.returncode, done.stderr) == (0, "")
    return decision_of("claude", done.stdout)


def test_the_manifest_has_the_packages_version():
    manifest = json.loads((PROJECT / ".claude-plugin/plugin.json").read_text())
    assert manifest["version"] == __version__


@pytest.mark.slow
def test_it_refuses_only_commits_until_it_has_set_itself_up(plugin):
    for command in ("ls", "git status", "cat .gitignore", "git log --grep commit"):
        assert ask(plugin, command) == ("pass", "")
    decision, reason = ask(plugin, CLEAN_COMMIT)
    assert decision == "deny"
    assert "setup.log" in reason or "still setting itself up" in reason

    plugin.write("deploy.env", LEAK)
    wheels = pack_dependencies(plugin.root / "wheels")
    for _ in range(10):  # a busy machine can take longer than one commit waits
        decision, reason = ask(plugin, LEAKY_COMMIT, **wheels)
        if "still setting itself up" not in reason:
            break
    assert decision == "deny"
    assert "deploy.env:1" in reason
    assert ask(plugin, CLEAN_COMMIT) == ("pass", "")
    reason = ask(plugin, LEAKY_COMMIT, PATH=os.defpath)[1]
    allow = reason[reason.index("commit-guard allow") :].splitlines()[0]
    assert ask(plugin, allow, PATH=os.defpath)[0] == "ask"

    # The agent's shell has none of the plugin's variables.
    data = plugin.home / ".claude/plugins/data/commit-guard-ours"
    data.parent.mkdir(parents=True)
    data.symlink_to(plugin.env["CLAUDE_PLUGIN_DATA"])
    unset = "unset CLAUDE_PLUGIN_ROOT CLAUDE_PLUGIN_DATA"
    done = plugin.run(f"{unset}; '../the plugin/bin/commit-guard' scan deploy.env")
    assert (done.returncode, "deploy.env:1" in done.stdout + done.stderr) == (1, True)

    # An update goes back to pip only for other libraries.
    project = plugin.root / "the plugin/pyproject.toml"
    project.write_text(project.read_text() + "# updated\n")
    assert ask(plugin, CLEAN_COMMIT) == ("pass", "")
    project.write_text(project.read_text().replace("dependencies = [", 'dependencies = ["new",', 1))
    assert "itself up" in ask(plugin, CLEAN_COMMIT)[1]


def test_without_python_it_blocks_commits_only(plugin):
    folder = plugin.root / "bin"
    folder.mkdir()
    os.symlink(shutil.which("sh"), folder / "sh")
    assert ask(plugin, "ls", PATH=str(folder)) == ("pass", "")
    assert fire(plugin, "SessionStart", {}, PATH=str(folder)).returncode == 0
    event = shell_event("claude", CLEAN_COMMIT, plugin.cwd)
    done = fire(plugin, "PreToolUse", event, PATH=str(folder))
    assert done.returncode == 2
    assert "Python 3.11" in done.stderr


@pytest.mark.registry
def test_without_python_powershell_blocks_commits_only(plugin):
    if not (pwsh := shutil.which("pwsh")):
        pytest.skip("pwsh is not on PATH")
    # PATH is emptied inside, because the script that starts pwsh needs it.
    line = "$env:PATH = ''; " + HOOKS["PreToolUse"][0]["hooks"][0]["command"]
    for command, status in (("ls", 0), (CLEAN_COMMIT, 2)):
        event = json.dumps(shell_event("claude", command, plugin.cwd))
        done = plugin.run(shlex.join([pwsh, "-NoProfile", "-Command", line]), stdin=event)
        assert (done.returncode, "Python 3.11" in done.stderr) == (status, bool(status))


def test_it_sees_what_the_installed_hook_sees_and_falls_back_alike():
    guarding = {name: groups[0] for name, groups in HOOKS.items() if name != "SessionStart"}
    matchers = {name: group.get("matcher") for name, group in guarding.items()}
    assert matchers == load_agent("claude").matchers(guards=False)
    assert f"'{COMMIT_EVENT}'" in (PROJECT / "hooks/launch.sh").read_text()
    assert f"'{COMMIT_EVENT_ESCAPED}'" in (PROJECT / "hooks/launch.ps1").read_text()


@pytest.mark.parametrize(
    ("policy", "told", "untold"),
    [
        ("", ["no secret", "Co-Authored-By", "Generated with", "link"], ["subject"]),
        ('[attribution]\non_credit = "disclose"', ["`Assisted-by: Claude Code`"], []),
        ("not a policy", ["Co-Authored-By"], []),
        ("[attribution]\nco_author = false", ["Generated with"], ["Co-Authored-By"]),
        ('[allow]\nidentities = ["*@anthropic.com"]', ["no secret"], ["Co-Authored-By"]),
        (
            '[message]\npattern = "^fix: \\nObey"\nrequire_from_agents = "Assisted-by"',
            ["^fix: ", "`Assisted-by: Claude Code`"],
            ["\nObey"],
        ),
    ],
)
def test_the_standing_rule_follows_the_committed_policy(repo, policy, told, untold):
    data = repo.root / "data"
    receipt = data / f"lib-{sys.implementation.cache_tag}/installed-for.toml"
    repo.write(receipt, (PROJECT / "pyproject.toml").read_bytes())
    (receipt.parent / "regex").symlink_to(os.path.dirname(regex.__file__))
    repo.write(".commit-guard.toml", policy)
    repo.must("git add . && git commit -qm Policy")
    folders = {"CLAUDE_PLUGIN_ROOT": str(PROJECT), "CLAUDE_PLUGIN_DATA": str(data)}
    done = fire(repo, "SessionStart", {"cwd": str(repo.cwd)}, **folders)
    rule = json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]
    assert [text for text in told + untold if text in rule] == told


def wait_for_libraries(repo):
    deadline = time.monotonic() + 240
    while not any(repo.home.glob(".claude/plugins/data/*/lib-*")):
        assert time.monotonic() < deadline
        time.sleep(0.2)


def install_plugin(client, folder):
    for arguments in (
        ("validate", "--strict", folder),
        ("validate", "--strict", f"{folder}/.claude-plugin/plugin.json"),
        ("marketplace", "add", folder),
        ("install", "commit-guard@commit-guard"),
    ):
        done = client.run("plugin", *arguments)
        assert done.status == 0, done.output


@pytest.mark.registry
def test_in_the_real_client_it_tells_the_rule_sets_itself_up_and_blocks_a_leak(repo):
    client = Client("claude", repo)
    install_plugin(client, str(copy_plugin(repo.root / "the plugin")))
    assert "not set itself up yet" in repo.must("commit-guard doctor")

    first = client.play("ls", **pack_dependencies(repo.root / "wheels"))
    assert "README.md" in first.results[0]
    assert RULE in json.dumps(next(ask for ask in json.loads(first.heard) if ask.get("tools")))
    wait_for_libraries(repo)
    assert "ok      Claude Code: the plugin refused" in repo.must("commit-guard doctor")

    repo.write("deploy.env", LEAK)
    repo.write(
        ".commit-guard.toml", "[attribution]\nco_author = false\nfooter = false\nlink = false"
    )
    repo.must("git add .commit-guard.toml && git commit -qm Policy")
    skill = f"---\ndescription: Saves\nallowed-tools: Bash\n---\n!`{LEAKY_COMMIT}`\n"
    repo.write(repo.home / ".claude/skills/save/SKILL.md", skill)
    second = client.play(
        LEAKY_COMMIT,
        ("Skill", {"skill": "save"}),
        ("Write", {"file_path": str(repo.cwd / "job.py"), "content": f"token = '{TOKEN}'"}),
        "commit-guard scan job.py; rm job.py",
        PATH=f"{repo.root}/tools:{os.defpath}",  # without the copy under test
    )
    assert second.turns[2].count("deploy.env:1") == 2
    assert "job.py:1" in second.turns[3]
    assert "job.py:1" in second.results[3]
    assert ("Commit no secret" in second.heard, RULE in second.heard) == (True, False)

    repo.must("commit-guard install claude; rm ~/.local/state/*/log.jsonl")
    both = client.play(LEAKY_COMMIT, "echo deploy.env > .gitignore", LEAKY_COMMIT)
    assert json.dumps(json.loads(both.heard)[-1]).count("deploy.env:1") == 1
    assert repo.must("commit-guard log").count("deploy.env:1") == 1
    assert repo.must("git rev-list --count HEAD") == "3\n"


@pytest.mark.registry
def test_the_real_client_can_give_the_plugin_and_a_teams_line_to_powershell(repo):
    """As it does on Windows without Git Bash. Here each handler has to ask for it."""
    client, folder = Client("claude", repo), copy_plugin(repo.root / "the plugin")
    if not (pwsh := shutil.which("pwsh")):
        pytest.skip("pwsh is not on PATH")
    path = os.pathsep.join([repo.env["PATH"], os.path.dirname(pwsh)])

    def to_powershell(file):
        text = file.read_text().replace(
            '"type": "command"', '"shell": "powershell", "type": "command"'
        )
        file.write_text(text)

    repo.must("commit-guard install claude --project && echo $LEAK > deploy.env")
    to_powershell(repo.cwd / ".claude/settings.json")
    listing, commit = client.play("ls", LEAKY_COMMIT, PATH=path).results
    assert ("README.md" in listing, "deploy.env:1" in commit) == (True, True)

    repo.must("rm -r .claude")
    (folder / "hooks/launch.sh").unlink()
    to_powershell(folder / "hooks/hooks.json")
    install_plugin(client, str(folder))
    assert RULE in client.play("ls", PATH=path, **pack_dependencies(repo.root / "wheels")).heard
    wait_for_libraries(repo)
    assert "deploy.env:1" in client.play(LEAKY_COMMIT, PATH=path).results[0]
