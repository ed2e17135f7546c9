"""`install` turns an agent's own attribution off, and `uninstall` undoes that and only that."""

import json

import pytest
from hook_support import USER_FILES, settings_of
from in_process import must_here

import commit_guard
from commit_guard.agents import all_agents

OFF = {"commit": "", "pr": "", "sessionUrl": False}


def write_settings(box, **settings):
    return box.write(box.home / USER_FILES["claude"], json.dumps(settings))


def test_it_is_turned_off_with_a_word_and_comes_back(box):
    assert "--keep-attribution" in must_here(box, "install claude --dry-run")
    assert not (box.home / ".claude").exists()
    assert "attribution: off" in must_here(box, "install claude")
    assert settings_of(box)["attribution"] == OFF
    assert "attribution" not in must_here(box, "install claude").partition("\n")[2]
    must_here(box, "uninstall claude --guards")
    assert settings_of(box)["attribution"] == OFF
    must_here(box, "uninstall claude")
    assert not (box.home / ".claude").exists()


@pytest.mark.parametrize(
    "theirs",
    [
        {"attribution": {"commit": "Made by us", "future": 1}},
        {"attribution": True},
        {"includeCoAuthoredBy": True},
    ],
)
def test_the_users_setting_stays_unless_they_say_so_and_is_then_restored(box, theirs):
    path = write_settings(box, **theirs)
    assert "--no-attribution" in must_here(box, "install claude")
    assert settings_of(box).items() >= theirs.items()
    assert settings_of(box).get("attribution") == theirs.get("attribution")
    told = must_here(box, "install claude --no-attribution")
    assert ("Made by us" in told) == ("Made by us" in str(theirs))
    assert settings_of(box)["attribution"].items() >= OFF.items()
    must_here(box, "uninstall claude")
    assert path.read_text() == json.dumps(theirs)


def test_what_the_user_turned_off_stays_off(box):
    write_settings(box, attribution=OFF)
    must_here(box, "install claude --no-attribution")
    must_here(box, "uninstall claude")
    assert settings_of(box) == {"attribution": OFF}


def test_a_value_that_was_changed_since_stays(box):
    must_here(box, "install claude")
    write_settings(box, **settings_of(box) | {"attribution": OFF | {"pr": "Ours"}})
    must_here(box, "install claude")
    must_here(box, "uninstall claude")
    assert settings_of(box) == {"attribution": {"pr": "Ours"}}


def test_keeping_it_undoes_ours_and_is_remembered(box):
    for arguments in ("", "--keep-attribution", ""):
        must_here(box, f"install claude {arguments}")
    assert "attribution" not in settings_of(box)
    must_here(box, "install claude --no-attribution")
    assert settings_of(box)["attribution"] == OFF


@pytest.mark.parametrize(
    ("policy", "is_left"),
    [
        ('[allow]\nidentities = ["noreply@anthropic.com"]\n', True),
        ('[levels]\nattribution = "warn"\n', False),
        ("[broken\n", False),
    ],
)
def test_a_policy_that_allows_it_leaves_it_on(box, policy, is_left):
    box.write(".commit-guard.toml", policy)
    assert ("the policy allows it" in must_here(box, "install claude")) == is_left
    assert ("attribution" not in settings_of(box)) == is_left


@pytest.mark.parametrize(("own", "in_project"), [({"commit": "Mine"}, None), (OFF, OFF)])
def test_a_projects_file_does_not_overrule_the_users_text(box, own, in_project):
    write_settings(box, attribution=own)
    must_here(box, "install claude --project")
    settings = json.loads((box.cwd / ".claude/settings.json").read_text())
    assert settings.get("attribution") == in_project


DISCLOSE = '[attribution]\non_credit = "disclose"\n'


def test_it_follows_the_policys_disclosure_and_then_comes_back(box):
    must_here(box, "install claude")
    for policy, key in (
        (DISCLOSE, "Assisted-by"),
        (DISCLOSE + '[message]\nrequire_from_agents = "Generated-by"', "Generated-by"),
        ("", "Generated-by"),  # another project does not end the disclosure
    ):
        box.write(".commit-guard.toml", policy)
        must_here(box, "install claude")
        assert settings_of(box)["attribution"] == OFF | {"commit": f"{key}: Claude Code"}
    must_here(box, "uninstall claude")
    assert not (box.home / ".claude").exists()


def test_disclosure_leaves_the_users_text_and_a_trailer_that_cannot_be_chosen(box):
    write_settings(box, attribution={"commit": "Mine"})
    box.write(".commit-guard.toml", DISCLOSE)
    assert "Assisted-by: Claude Code" in must_here(box, "install claude qwen")
    assert settings_of(box)["attribution"] == {"commit": "Mine"}
    assert "general" not in settings_of(box, "qwen")


def test_a_setting_in_another_file_is_changed_in_place(box):
    text = '{\n  // mine\n  "theme": "dark"\n}\n'
    path = box.write(box.home / ".copilot/settings.json", text)
    must_here(box, "install copilot")
    assert '"includeCoAuthoredBy": false' in path.read_text()
    must_here(box, "uninstall copilot")
    assert path.read_text() == text


def test_a_fault_in_that_file_does_not_keep_the_hook_out(box):
    path = box.write(box.home / ".copilot/settings.json", "{")
    assert "not valid JSON" in must_here(box, "install copilot")
    assert path.read_text() == "{"
    assert settings_of(box, "copilot")["hooks"]


def test_a_damaged_record_leaves_the_setting_alone(box):
    must_here(box, "install claude")
    (record,) = box.home.glob(".local/state/commit-guard/attribution/*")
    record.write_text("[")
    write_settings(box, **settings_of(box))
    must_here(box, "uninstall claude")
    assert settings_of(box) == {"attribution": OFF}


def test_each_trailer_that_is_turned_off_would_be_refused(box):
    trailers = [agent.trailer for agent in all_agents() if agent.attribution_off]
    assert len(trailers) >= 6
    for trailer in trailers:
        assert commit_guard.check_message(f"Add a file\n\n{trailer}", repo=box.cwd).findings
