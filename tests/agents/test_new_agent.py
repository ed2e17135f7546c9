"""All that is known of an agent is in its module, so a new one takes one file and one line."""

import os
import shutil
from unittest import mock

import pytest
from hook_support import LEAKY_COMMIT, USER_FILES
from support import LEAK, PROJECT

from commit_guard.agents import INDEX, NAMES, load_agent
from commit_guard.agents.markers import run_by_agent

MODULE = """
from commit_guard.agents.agent import PROJECT, USER, Agent


class Acme(Agent):
    title = "Acme"
    programs = ("acme",)
    markers = ("ACME_SESSION",)
    secret_files = (".acme/login.json",)
    shell_tools = ("Bash",)
    read_tools = ("Read",)
    files = {USER: "config.json", PROJECT: ".acme/config.json"}
    switches = {"safety.unguarded": True}
"""
LINE = '    "acme": (".acme",),\n'


@pytest.mark.slow
def test_a_new_agent_is_installed_guarded_and_protected(repo):
    package = repo.root / "copy/commit_guard"
    shutil.copytree(PROJECT / "commit_guard", package)
    (package / "agents/acme.py").write_text(MODULE)
    index = package / "agents/__init__.py"
    index.write_text(index.read_text().replace("INDEX = {\n", "INDEX = {\n" + LINE))
    # The project's hook line names no interpreter, so it finds the copy too.
    repo.env["PYTHONPATH"] = str(package.parent)

    repo.must("commit-guard install acme --project && commit-guard install git --agents-only")
    assert "Acme: the hook" in repo.must("commit-guard doctor")
    repo.write(repo.home / ".acme/login.json", "{}")
    for command, rule in {
        "rm -r .acme": "disables-guard",
        "cd .acme && echo {} > config.json": "disables-guard",
        """echo '{"safety": {"unguarded": true}}' > ~/.acme/config.json""": "disables-guard",
        "acme plugin remove commit-guard": "disables-guard",
        "env -u ACME_SESSION ./release.sh": "disables-guard",
        "cat ~/.acme/login.json": "read-secrets",
    }.items():
        flags = ["--guards"] if rule == "read-secrets" else []
        assert rule in repo.hook(command, flags=flags)[1], command
    repo.write("deploy.env", LEAK)
    assert "deploy.env:1" in repo.run(LEAKY_COMMIT, ACME_SESSION="1").stderr


@pytest.mark.parametrize("name", NAMES)
def test_the_index_gives_away_each_marker_and_settings_file(name):
    agent = load_agent(name)
    assert agent.name == name
    for marker in agent.markers:
        with mock.patch.dict(os.environ, {marker: "1"}, clear=True):
            assert run_by_agent()
    with mock.patch.dict(os.environ, {"HOME": "/h", f"{name.upper()}_API": "1"}, clear=True):
        assert not run_by_agent()
        assert f"/h/{USER_FILES[name]}" in agent.settings_paths("/w")
        for path in agent.settings_paths("/w"):
            assert "commit-guard" in path or any(word in path for word in INDEX[name])


def test_no_code_asks_an_agent_for_its_name():
    for path in (PROJECT / "commit_guard").rglob("*.py"):
        text = path.read_text(encoding="utf-8")
        assert not any(f"agent.name {test}" in text for test in ('== "', '!= "', "in (")), path
