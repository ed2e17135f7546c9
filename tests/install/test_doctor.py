"""`doctor` proves what works, and names each silent failure with its fix."""

import json
import re
import shutil

import pytest
from hook_support import USER_FILES, lose_python, settings_of
from in_process import must_here, run_here
from support import random_text

pytestmark = pytest.mark.slow

FRAMEWORK = """
repos:
  - repo: local
    hooks:
      - {id: commit-guard, name: a, entry: commit-guard check, language: system}
      - id: commit-guard-message
        name: b
        entry: commit-guard check --message
        language: system
"""


def doctor(box, status, **env):
    done = run_here(box, "doctor", **env)
    assert (done.returncode, done.stderr) == (status, ""), done.stdout
    lines = done.stdout.splitlines()
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if not line.startswith("note"):  # which may have a fix or none
            assert following.strip().startswith("fix: ") == line.startswith(("advice", "broken"))
    return done.stdout


def broken(box, **env):
    return "\n".join(
        line for line in doctor(box, 1, **env).split("\n") if line.startswith("broken")
    )


def test_what_was_never_set_up_is_only_advice(repo):
    (repo.home / ".gemini").mkdir()
    report = doctor(repo, 0)
    assert "commit-guard install gemini" in report
    assert "commit-guard install git" in report
    assert "refused" not in report


@pytest.mark.slow
def test_every_installed_hook_is_proved_and_nothing_is_logged(repo):
    agents = [agent for agent in USER_FILES if agent != "codex"]
    must_here(repo, f"install git {' '.join(agents)}")
    must_here(repo, "install claude --project")
    report = doctor(repo, 0)
    assert report.count("refused a made-up leak") == len(agents) + 2
    assert "note    Claude Code runs no hook when it is started with --bare" in report
    assert "Nothing is logged" in must_here(repo, "log")


@pytest.mark.parametrize("agent", ["claude", "copilot", "opencode"])
def test_a_missing_executable(box, agent):
    must_here(box, f"install {agent}")
    lose_python(box, agent)
    assert "/gone/python, which is missing" in broken(box)
    must_here(box, f"install {agent}")
    doctor(box, 0)


@pytest.mark.parametrize(
    ("group_change", "handler_change", "cause"),
    [
        ({"matcher": "Bash(git commit*)"}, {}, "does not fire for Bash"),
        ({"matcher": "bash"}, {}, "does not fire for Bash"),
        ({}, {"if": "Bash(git commit*)"}, "`if`"),
        ({}, {"async": True}, "background"),
        ({}, {"timeout": 1}, "time out"),
        ({}, {"type": "prompt"}, "type"),
        ({}, {"command": "commit-guard hook claude >/dev/null"}, "passed a made-up leak"),
        ({}, {"command": "commit-guard hook claude | sed 's/^/Hello /'"}, "beside its answer"),
        ({}, {"command": "commit-guard hook claude | sed s/deny/allow/"}, "did not refuse"),
        ({}, {"command": "commit-guard hook claude --gaurds"}, "--gaurds"),
    ],
)
def test_a_handler_that_cannot_block(box, group_change, handler_change, cause):
    must_here(box, "install claude")
    settings = settings_of(box)
    (group,) = settings["hooks"]["PreToolUse"]
    group |= group_change
    group["hooks"][0] |= handler_change
    box.write(box.home / USER_FILES["claude"], json.dumps(settings))
    assert cause in broken(box)
    assert "installed in" in must_here(box, "install claude")


@pytest.mark.parametrize(
    ("agent", "path", "text", "cause"),
    [
        ("claude", ".claude/settings.local.json", '{"disableAllHooks": true}', "disableAllHooks"),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}', "enabled"),
        (
            "gemini",
            ".gemini/settings.json",
            '{"hooksConfig": {"disabled": ["commit-guard"]}}',
            "lists",
        ),
        ("codex", ".codex/config.toml", "[features]\nhooks = false", "features.hooks"),
        ("copilot", "../home/.copilot/settings.json", '{"disableAllHooks": true}', "disableAll"),
    ],
)
def test_a_switch_that_turns_hooks_off(repo, agent, path, text, cause):
    must_here(repo, f"install {agent}")
    repo.write(path, text)
    assert cause in broken(repo)


def test_an_old_matcher_is_due_for_widening(repo):
    must_here(repo, "install claude --project")
    settings = json.loads((repo.cwd / ".claude/settings.json").read_text())
    settings["hooks"]["PreToolUse"][0]["matcher"] = "Bash|PowerShell|Monitor|mcp__.*"
    del settings["hooks"]["PostToolUse"]
    repo.write(".claude/settings.json", json.dumps(settings))
    report = doctor(repo, 0)
    assert "It does not see Edit, MultiEdit, Write, NotebookEdit, PostToolUse" in report
    repo.must(re.findall("fix: (commit-guard install claude.*)", report)[0])
    report = doctor(repo, 0)
    assert "does not see" not in report
    assert "subfolder" in report


def test_jj_and_a_ci_job_that_is_commented_out(repo):
    repo.write(".gitlab-ci.yml", "# script: commit-guard ci\n")
    (repo.cwd / ".jj").mkdir()
    report = doctor(repo, 0)
    assert "jj runs no git hook" in report
    assert "no CI job names commit-guard" in report


def test_a_gitleaks_config_until_it_is_carried_over(repo):
    repo.write(".gitleaks.toml", "[allowlist")
    assert "could not be compared" in doctor(repo, 0)
    repo.write(
        ".gitleaks.toml", "[extend]\nuseDefault = true\n[allowlist]\npaths = ['^fixtures/']\n"
    )
    assert ".gitleaks.toml was not carried over" in doctor(repo, 0)
    must_here(repo, "init")
    must_here(repo, "uninstall")  # proving each hook takes time
    assert "carried over" not in doctor(repo, 0)


def test_gooses_own_config_can_turn_the_hook_off(box):
    must_here(box, "install goose")
    entry = f"plugins:\n  /a/other:\n    enabled: false\n  {box.home}/.agents/plugins/commit-guard:"
    box.write(box.home / ".config/goose/config.yaml", entry + " {enabled: true}")
    doctor(box, 0)
    box.write(box.home / ".config/goose/config.yaml", entry + "\n    enabled: false # later")
    assert "config.yaml" in doctor(box, 1)


def test_a_disabled_plugin_with_no_other_hook(box):
    box.write(box.home / USER_FILES["claude"], '{"enabledPlugins": {"commit-guard@ours": false}}')
    assert "the plugin is disabled" in broken(box)
    must_here(box, "install claude")
    doctor(box, 0)


@pytest.mark.parametrize("edit", [": >", "sed -i '2i return 0'"])
def test_a_replaced_gate_script(repo, edit):
    must_here(repo, "install git")
    repo.must(f"{edit} .git/commit-guard/gate.sh")
    assert "gate" in broken(repo)


def test_known_values_are_counted_and_never_shown(repo):
    value = random_text(32)
    repo.must(f"echo .env > .gitignore; printf 'PORT=80\\nAPI_KEY={value}\\n' > .env")
    repo.write(".commit-guard.toml", '[secrets]\nknown_from = ["config/gone.yml"]\n')
    report = doctor(repo, 0)
    assert "1 from .env" in report
    assert "names no file here: config/gone.yml" in report
    assert value not in report


def test_a_policy_that_allows_everything(repo):
    repo.write(".commit-guard.toml", '[allow]\npaths = ["*"]\n')
    assert "the policy allows a made-up" in doctor(repo, 0)


@pytest.mark.parametrize(
    ("text", "is_looser"),
    [
        ('allow.paths = ["prod.env"]', True),
        ("attribution.co_author = false", True),
        ('files.forbid = ["*.bak"]', False),
    ],
)
def test_the_users_policy_is_ok_only_if_it_loosens_nothing(box, text, is_looser):
    box.write(box.home / ".config/commit-guard/config.toml", text)
    report = doctor(box, 0)
    assert (text.split()[0] in report) == is_looser
    assert ("ok      the policy" in report) != is_looser


@pytest.mark.parametrize(("agent", "text"), [("claude", "{}"), ("kimi", "a = 1"), ("pi", "// no")])
def test_settings_that_were_replaced_are_broken_until_they_are_put_right(box, agent, text):
    must_here(box, f"install {agent}")
    path = box.write(box.home / USER_FILES[agent], text)
    assert str(path) in broken(box)
    path.unlink()
    assert "was removed" in broken(box)
    must_here(box, "uninstall")
    doctor(box, 0)


def test_settings_that_give_the_agent_our_variables(repo):
    repo.write(".claude/settings.json", '{"env": {"COMMIT_GUARD_SKIP": "1"}}')
    repo.write(".claude/settings.local.json", '{"env": {"XDG_CONFIG_HOME": "/elsewhere"}}')
    report = doctor(repo, 1)
    assert "skips the gate" in report
    assert "moves your policy" in report


def test_settings_that_no_longer_parse(box):
    box.must("commit-guard install claude; echo , >> ~/.claude/settings.json")
    assert "not valid JSON" in broken(box)


def test_a_cloned_repositorys_command_is_never_run(repo):
    handler = {"type": "command", "command": "commit-guard hook claude; touch ~/ran"}
    settings = {"hooks": {"PreToolUse": [{"hooks": [handler]}]}}
    repo.write(".claude/settings.json", json.dumps(settings))
    assert "was not run" in doctor(repo, 0)
    assert not (repo.home / "ran").exists()


def test_a_broken_policy_on_disk_or_in_head(repo):
    repo.write(".commit-guard.toml", "[allow]\npath = []\n")
    assert "allow.paths" in broken(repo)
    repo.must("git add . && git commit -qm Policy && : > .commit-guard.toml")
    assert "in HEAD" in broken(repo)


def test_levels_that_only_warn_or_name_nothing(repo):
    repo.write(".commit-guard.toml", '[levels]\nsecrets = "warn"\n')
    repo.must("git add . && git commit -qm Policy")
    assert "only warns of: secrets" in doctor(repo, 0)
    repo.write(".commit-guard.toml", '[levels]\nsecret = "warn"\n')
    assert "'secret'" in broken(repo)


def test_a_git_that_is_too_old_or_missing(box):
    folder = box.root / "bin"
    folder.mkdir()
    (folder / "commit-guard").symlink_to(shutil.which("commit-guard", path=box.env["PATH"]))
    assert "git was not found" in broken(box, PATH=str(folder))
    box.write("bin/git", "#!/bin/sh\necho git version 2.20.1\n").chmod(0o755)
    assert "2.20.1 is too old" in broken(box, PATH=str(folder))


@pytest.mark.slow
def test_the_frameworks_hooks(repo):
    repo.write(".pre-commit-config.yaml", FRAMEWORK)
    assert "not installed in this clone" in doctor(repo, 0)
    repo.must("pre-commit install")
    assert "commit-msg hook is not installed" in broken(repo)
    repo.must("pre-commit install --hook-type commit-msg")
    assert doctor(repo, 0).count("git starts the pre-commit framework") == 2
    repo.must("git config core.hooksPath elsewhere")
    report = doctor(repo, 1)
    assert "core.hooksPath sends git to" in report
    assert "--unset" not in report  # which would turn the hooks in that folder off
    for script, line in ((path, line) for line, path in re.findall(r"add `(.*)` to (.*)", report)):
        repo.write(script, f"#!/bin/sh\n{line}\n").chmod(0o755)
    assert doctor(repo, 0).count("git starts the pre-commit framework") == 2
    refused = repo.run('git commit --allow-empty -m Work -m "$TRAILER"')
    assert "ai-co-author" in refused.stdout + refused.stderr
