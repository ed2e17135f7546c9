"""Settings under which Claude Code runs no hook: `doctor` and the real client must agree."""

import json
import plistlib
import shlex
import shutil

import pytest
from hook_support import LEAKY_COMMIT, USER_FILES, settings_of
from in_process import must_here
from real_clients import Client
from support import LEAK, TOKEN

from commit_guard.agents import load_agent
from commit_guard.agents.dropped_settings import why_dropped
from commit_guard.install.agents.settings import Settings
from commit_guard.install.doctor.configuration import (
    PLUGIN,
    SETTINGS,
    Configuration,
    hash_of,
    switched_off,
)

CLAUDE = load_agent("claude")
PRIVATE_MOUNTS = ("unshare", "--user", "--map-root-user", "--mount")
FLAT_HANDLER = {"matcher": "Edit", "type": "command", "command": "true"}
# The user's settings, and what doctor must name.
DROPPED = [
    ({"cleanupPeriodDays": "30"}, "cleanupPeriodDays must be a number"),
    ({"cleanupPeriodDays": 0}, "must be a number above 0"),
    ({"permissions": {"defaultMode": "bypass"}}, 'permissions.defaultMode must be "acceptEdits"'),
    ({"statusLine": {"command": "date"}}, 'statusLine lacks "type"'),
    ({"companyAnnouncements": ["Hello", 7]}, "companyAnnouncements.1 must be a string"),
    ({"hooks": {"PermissionRequest": [{"hooks": [{"type": "command"}]}]}}, 'lacks "command"'),
    ({"hooks": {"PermissionRequest": [FLAT_HANDLER]}}, 'hooks.PermissionRequest.0 lacks "hooks"'),
]
SWITCHED_OFF = [
    ({"env": {"CLAUDE_CODE_SIMPLE": "1"}}, "CLAUDE_CODE_SIMPLE is set"),
    ({"env": {"CLAUDE_CODE_SAFE_MODE": "true"}}, "CLAUDE_CODE_SAFE_MODE is set"),
]
# The client skips each of these mistakes by itself.
FORGIVEN = {
    "env": {"CLAUDE_CODE_SIMPLE": "0", "PORT": 80},
    "permissions": {"allow": ["Bash(", 7]},
    "theme": 7,
    "aKeyOfTomorrow": None,
    "hooks": {"Stop": [FLAT_HANDLER]},
}
# The files below the managed folder, and what doctor must name.
MANAGED = [
    ({"managed-settings.d/10.json": {"allowManagedHooksOnly": True}}, "allowManagedHooksOnly"),
    ({"managed-settings.json": {"strictPluginOnlyCustomization": ["hooks"]}}, 'lists "hooks"'),
    ({"managed-settings.json": {"strictPluginOnlyCustomization": ["skills"]}}, None),
]


def install_beside(repo, extra, agent="claude"):
    must_here(repo, f"install {agent}")
    settings = settings_of(repo, agent)
    hooks = settings["hooks"] | extra.get("hooks", {})
    repo.write(repo.home / USER_FILES[agent], json.dumps(settings | extra | {"hooks": hooks}))


def assert_agreement(repo, client, cause, launcher=""):
    """With a cause the hook is off, and doctor names it. Without one it is on."""
    done = repo.run(f"{launcher} commit-guard doctor")
    says_ok = "ok      Claude Code" in done.stdout
    repo.write("deploy.env", LEAK)
    is_refused = "deploy.env:1" in client.play(LEAKY_COMMIT).results[0]
    assert (is_refused, says_ok, done.returncode) == (not cause, not cause, int(bool(cause)))
    assert (cause or "") in done.stdout


def with_managed_settings(repo, client, files):
    """Both programs get an /etc of their own. Returns the words that start doctor so."""
    etc = repo.root / "etc"
    for name, value in files.items():
        repo.write(etc / "claude-code" / name, json.dumps(value))
    shutil.copy("/etc/passwd", etc)
    inside = f'mount --bind {shlex.quote(str(etc))} /etc && exec "$@"'
    launcher = shlex.join([*PRIVATE_MOUNTS, "sh", "-c", inside, "sh"])
    wrapper = repo.write(
        repo.root / "claude", f'#!/bin/sh\nexec {launcher} {client.program} "$@"\n'
    )
    wrapper.chmod(0o755)
    client.program = str(wrapper)
    return launcher


@pytest.mark.parametrize(("settings", "cause"), DROPPED)
def test_a_rejected_value_is_named(settings, cause):
    assert cause in why_dropped(CLAUDE, settings)


def test_forgiven_mistakes_pass_and_a_value_is_never_quoted():
    assert why_dropped(CLAUDE, FORGIVEN) is None
    assert TOKEN not in why_dropped(CLAUDE, {"env": TOKEN})


def test_a_dropped_file_is_broken_and_its_switch_does_not_count(repo):
    repo.write(".claude/settings.local.json", '{"disableAllHooks": true, "model": 7}')
    install_beside(repo, {})
    assert "refused a made-up leak" in must_here(repo, "doctor")
    install_beside(repo, DROPPED[0][0])
    done = repo.run("commit-guard doctor")
    assert (done.returncode, "drops all of" in done.stdout) == (1, True)


def test_a_device_policy_reaches_settings_and_spares_the_plugin(tmp_path, monkeypatch):
    policy = tmp_path / "policy.plist"
    policy.write_bytes(plistlib.dumps({"strictPluginOnlyCustomization": True}))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(CLAUDE.home_variable, str(tmp_path))
    monkeypatch.setattr(type(CLAUDE), "managed_paths", lambda _: [str(policy)])
    monkeypatch.setattr(type(CLAUDE), "off_variables", ())
    (line,) = switched_off(CLAUDE, Configuration(CLAUDE), SETTINGS)
    assert "administrator" in line.fix
    assert not list(switched_off(CLAUDE, Configuration(CLAUDE), PLUGIN))


@pytest.mark.registry
@pytest.mark.parametrize(
    ("settings", "cause"), [*DROPPED[::2], DROPPED[5], *SWITCHED_OFF, (FORGIVEN, None)]
)
def test_the_client_agrees_on_the_users_settings(repo, settings, cause):
    client = Client("claude", repo)
    install_beside(repo, settings)
    assert_agreement(repo, client, cause)


@pytest.mark.registry
@pytest.mark.parametrize(("files", "cause"), MANAGED)
def test_the_client_agrees_on_managed_settings(repo, files, cause):
    client = Client("claude", repo)
    install_beside(repo, {})
    assert_agreement(repo, client, cause, with_managed_settings(repo, client, files))


@pytest.mark.registry
def test_a_managed_hook_outlives_the_users_switch(repo):
    client = Client("claude", repo)
    install_beside(repo, {})
    files = {"managed-settings.json": settings_of(repo) | {"allowManagedHooksOnly": True}}
    must_here(repo, "uninstall claude")
    repo.write(repo.home / USER_FILES["claude"], '{"disableAllHooks": true}')
    assert_agreement(repo, client, None, with_managed_settings(repo, client, files))


@pytest.mark.registry
@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"version": 1}, "version is not a key that it knows"),
        ({"hooks": {"Stop": [{"hooks": [{"type": "command"}]}]}}, 'lacks "command"'),
    ],
)
def test_codex_drops_a_file_too(repo, settings, cause):
    client = Client("codex", repo)
    install_beside(repo, settings, "codex")
    assert_agreement(repo, client, cause)


@pytest.mark.registry
def test_doctor_knows_whether_codex_trusts_the_hook(repo):
    client, path = Client("codex", repo), repo.home / USER_FILES["codex"]
    must_here(repo, "install codex")
    report = must_here(repo, "doctor")
    assert "until you trust it" in report
    assert "ok      Codex" not in report
    (hook,) = Settings(load_agent("codex"), path).installed()
    with path.with_name("config.toml").open("a") as config:
        config.write(f'[hooks.state."{path}:pre_tool_use:0:0"]\ntrusted_hash = "{hash_of(hook)}"')
    assert "ok      Codex" in must_here(repo, "doctor")
    repo.write("deploy.env", LEAK)
    calls = [client.shell(LEAKY_COMMIT)]
    session = client.run("exec", "-s", "danger-full-access", "go", calls=calls)
    assert "deploy.env:1" in session.results[0]
