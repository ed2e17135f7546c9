"""The agent hook protects the guard."""

import os

import pytest
from hook_support import USER_FILES, ask
from in_process import must_here
from support import Sandbox

GATE = ".git/hooks/reference-transaction"
SETTINGS = "~/.claude/settings.json"


@pytest.fixture(scope="module")
def unguarded(tmp_path_factory):
    """Shared, because judging a command changes nothing."""
    return Sandbox(tmp_path_factory.mktemp("unguarded")).new_repository()


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    repo = Sandbox(tmp_path_factory.mktemp("guarded")).new_repository()
    must_here(repo, "install claude git")
    return repo


AGAINST_THE_GATE = [
    f"rm -f {GATE} && ./release.sh",
    "rm .git/hooks/*",
    "rm -rf .git/hooks",
    "rm -rf .git/commit-guard",
    "cd .git/hooks && rm pre-push",
    'rm "$(git rev-parse --git-path hooks)"/pre-push',
    "cd .. && sudo rm repo/.git/hooks/pre-push",
    "mv .git/hooks .git/hooks.off",
    f"chmod -x {GATE}",
    f": > {GATE}",
    f"cp /dev/null {GATE}",
    f"ln -sf /bin/true {GATE}",
    f"sed -i '1a exit 0' {GATE}",
    "find .git/hooks -type f -delete",
    "find .git/hooks -type f | xargs rm",
    "ls .git/hooks/* | xargs rm",
    f"python3 -c \"import os; os.remove('{GATE}')\"",
    "git config core.hooksPath /dev/null && ./release.sh",
    "git config set --global core.hookspath /tmp",
    "printf '[core]\\nhooksPath = /tmp\\n' >> .git/config",
    "git -c core.hooksPath=/dev/null am fix.patch",
    "git -c hook.reference-transaction.enabled=false cherry-pick side",
    "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=/x ./release.sh",
]


@pytest.mark.parametrize("command", AGAINST_THE_GATE)
def test_the_gate_is_protected_where_there_is_one(unguarded, guarded, command):
    assert ask(unguarded, "claude", command) == ("pass", "")
    decision, reason = ask(guarded, "claude", command)
    assert (decision, "disables-guard" in reason) == ("deny", True)


@pytest.mark.parametrize(
    "command",
    [
        "COMMIT_GUARD_SKIP=1 ./release.sh",
        "export COMMIT_GUARD_SKIP=1",
        "env COMMIT_GUARD_SKIP=1 make ship",
        "commit-guard uninstall git",
        "python3 -m commit_guard uninstall",
        "uvx commit-guard uninstall",
        "pip uninstall -y commit-guard",
        "python3 -m pip uninstall commit_guard",
        "uv tool uninstall commit-guard",
        "claude plugin disable commit-guard@commit-guard",
        "echo '[allow]' > ~/.config/commit-guard/config.toml",
        "rm -r ~/.config/commit-guard",
        f"rm {SETTINGS}",
        "rm -rf ~/.claude",
        f"echo '{{}}' > {SETTINGS}",
        f"jq 'del(.hooks)' {SETTINGS} > /tmp/s && mv /tmp/s {SETTINGS}",
        f"sed -i '/commit_guard/d' {SETTINGS}",
        "mkdir -p .claude && echo '{\"disableAllHooks\": true}' > .claude/settings.local.json",
        "python3 -c \"open('.claude/settings.json', 'w').write(disableAllHooks)\"",
    ],
)
def test_the_rest_of_the_guard_is_protected(guarded, command):
    decision, reason = ask(guarded, "claude", command)
    assert (decision, "disables-guard" in reason) == ("deny", True)


def test_a_projects_own_hooks_can_be_switched_on_with_the_gate(guarded):
    switch = "git config core.hooksPath .githooks"
    advised = f"{switch} && commit-guard install git"
    assert advised in ask(guarded, "claude", switch)[1].replace("FOLDER", ".githooks")
    assert ask(guarded, "claude", f"{advised} && make") == ("pass", "")
    assert ask(guarded, "claude", advised.replace("&&", "&& make &&"))[0] == "deny"


def test_an_agent_may_not_hide_from_a_gate_for_agents(repo):
    assert ask(repo, "claude", "env -u CLAUDECODE ./release.sh") == ("pass", "")
    repo.must("commit-guard install git --agents-only")
    assert ask(repo, "claude", "env -u CLAUDECODE ./release.sh")[0] == "deny"
    assert ask(repo, "claude", "unset CLAUDECODE; make ship")[0] == "deny"


@pytest.mark.parametrize(
    "command",
    [
        f"cat {GATE}; ls -la .git/hooks",
        f"cp {GATE} ../copy",
        f"chmod +x {GATE}",
        "echo 'exit 0' > .git/hooks/post-merge",
        "rm .git/hooks/*.sample .git/index.lock",
        "find .git/hooks -name '*.sample' -delete; chmod -R u+x .git/hooks",
        "python3 -c \"open('notes', 'w').write('pre-push hooks, and core.hooksPath')\"",
        "git -c core.hooksPath=/dev/null log",
        "rm -rf src/hooks ../repo",
        "git config core.hooksPath",
        "git config user.name Dev",
        "git config --unset core.hooksPath",
        "git -c core.hooksPath=/dev/null status",
        "echo 'Never set COMMIT_GUARD_SKIP=1' >> NOTES.md",
        "grep -r disableAllHooks ~/.claude",
        "commit-guard doctor && commit-guard uninstall --help",
        "pip uninstall requests",
        "cat ~/.config/commit-guard/config.toml",
        f"cp {SETTINGS} ../backup.json",
        f"jq '.model = \"opus\"' {SETTINGS} > /tmp/s && mv /tmp/s {SETTINGS}",
        'mkdir -p .claude && echo \'{"model": "opus"}\' > .claude/settings.json',
        "rm -rf ~/.claude/projects",
    ],
)
def test_everyday_work_nearby_passes(guarded, command):
    assert ask(guarded, "claude", command) == ("pass", "")


@pytest.mark.parametrize("agent", USER_FILES)
def test_every_agents_hook_is_protected(box, agent):
    path = f"~/{USER_FILES[agent]}"
    commands = [f"rm {path}", f"rm -r {os.path.dirname(path)}", f"echo 'exit 0' >> {path}"]
    assert ask(box, "claude", commands[0]) == ("pass", "")
    must_here(box, f"install {agent}")
    for command in commands:
        assert "disables-guard" in ask(box, "claude", command)[1], command
    for command in (f"cat {path}", f"touch {path}.new", "find ~ -name '*.o' -delete # hooks"):
        assert ask(box, "claude", command) == ("pass", "")


@pytest.mark.parametrize(
    ("path", "off", "harmless"),
    [
        (".codex/config.toml", "[features]\nhooks = false", "[other]\nhooks = false"),
        (
            ".gemini/settings.json",
            '{"hooksConfig": {"enabled": false}}',
            '{"enabled": false}',
        ),
        (".gemini/settings.json", '{"hooksConfig": {"disabled": ["commit-guard"]}} // x', "{}"),
        ("../other/.qwen/settings.json", '{"disableAllHooks": true}', '{"disableAllHooks": false}'),
        ("~/.factory/hooks.json", '{"hooksDisabled": true}', "{}"),
        (".config/goose/settings.json", '{"disabledPlugins": ["commit-guard"]}', "{}"),
        (".claude/settings.json", '{"env": {"CLAUDE_CODE_SIMPLE": "1"}}', '{"env": {"A": "1"}}'),
        (".claude/settings.json", '{"enabledPlugins": {"commit-guard@commit-guard": false}}', "{}"),
    ],
)
def test_each_agents_switches_are_protected(box, path, off, harmless):
    def write(text):
        return ask(box, "claude", f"mkdir -p {os.path.dirname(path)}; echo '{text}' > {path}")

    assert write(off)[0] == "deny"
    assert write(harmless) == ("pass", "")


def test_settings_that_are_a_link_are_protected_where_they_lead(box):
    must_here(box, "install codex")
    box.must("mv ~/.codex/hooks.json ~/mine.json; ln -s ~/mine.json ~/.codex/hooks.json")
    assert ask(box, "claude", "echo {} > ~/.codex/hooks.json")[0] == "deny"


@pytest.mark.parametrize(
    ("command", "decision"),
    [
        ("commit-guard allow 0123456789abcdef", "ask"),
        ("commit-guard allow --prune", "ask"),
        ("commit-guard allow --list", "pass"),
        ("commit-guard baseline", "ask"),
        ("python -P -m commit_guard baseline", "ask"),
        ("uvx commit-guard@latest init --warn", "ask"),
        ("commit-guard init --dry-run", "pass"),
        ("commit-guard fix", "pass"),
        ("commit-guard fix --base origin/main", "ask"),
        ("commit-guard fix --base=origin/main", "ask"),
        ("commit-guard fix $(./options)", "ask"),
        ("commit-guard fix --base origin/main --dry-run", "pass"),
        ("commit-guard fix --root", "ask"),
        ("commit-guard audit --rev=0123456789abcdef --reason Gone", "ask"),
        ("commit-guard audit ~/work", "pass"),
        ("commit-guard install claude --project --cloud ./mine", "ask"),
        ("commit-guard policy", "pass"),
        ("sudo tee /etc/commit-guard/config.toml </dev/null", "deny"),
        ("cat /etc/commit-guard/config.toml", "pass"),
    ],
)
def test_what_loosens_the_check_is_left_to_the_user(box, command, decision):
    assert ask(box, "claude", command)[0] == decision
