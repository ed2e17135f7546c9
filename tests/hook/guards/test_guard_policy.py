import random
import shlex

import pytest
from guard_support import Project

from commit_guard.core.policy import Policy
from commit_guard.hook.guards import arguments, git_commands, transfers

EXAMPLES = {
    "read_secrets": "cat .env",
    "dump_environment": "env",
    "edit_protected": "echo > package-lock.json",
    "remove_tree": "rm -rf ../repo",
    "discard_work": "git reset --hard",
    "push": "git push",
    "network": "curl example.net",
}
GUARDS = list(EXAMPLES)
USER_POLICY = ".config/commit-guard/config.toml"


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("policy"))


def decisions(own, guard, user, repository):
    own.write(own.home / USER_POLICY, f'[guards]\n{guard} = "{user}"')
    own.write(
        ".commit-guard.toml", f'[guards]\n{guard} = "{repository}"\nallowed_hosts = ["a.example"]'
    )
    return [objection.decision for objection in own.objections(EXAMPLES[guard])]


def test_each_level_of_the_policy_has_a_guard():
    assert {key for key, value in Policy().guards.items() if isinstance(value, str)} == {*GUARDS}


@pytest.mark.parametrize("guard", GUARDS)
def test_the_stricter_of_the_two_levels_decides(own, guard):
    assert decisions(own, guard, "off", "off") == []
    assert decisions(own, guard, "ask", "off") == ["ask"]
    assert decisions(own, guard, "off", "deny") == ["deny"]


@pytest.mark.parametrize("guard", GUARDS)
def test_a_remedy_does_not_say_how_to_switch_the_guard_off(own, guard):
    decisions(own, guard, "deny", "deny")
    (objection,) = own.objections(EXAMPLES[guard])
    assert objection.remedy
    assert not any(word in objection.remedy for word in ("toml", "policy", "[guards]", "_"))


def test_odd_arguments_hide_nothing_that_follows(own):
    decisions(own, "network", "deny", "deny")
    programs = [
        *sorted({*transfers.PROGRAMS, *arguments.SCRIPTED}),
        *("cp", "mv", "source", "dd", "gh", "openssl", "tar", "zip", "sed", "cut"),
        *(f"git {name}" for name in (*git_commands.REMEDIES, "show", "log", "clone", "mv")),
        *("grep -r", "rg -uu", "find", "rm -r", "socat", "ps", "docker exec", "unzip", "echo"),
        *(f"{name} -e" for name in ("node", "perl", "ruby")),
        "python3 -c",
    ]
    words = ["", "-", "--", "-o", "-e", "-C", "--x=", ":", "@", "[", "{,", "*", "é", "a\\", "a://"]
    words += ["open(", "print(ENV[", "system([", '"1"', "`", "src", "README.md/x", "x" * 5000]
    chance = random.Random(0)
    for _ in range(500):
        line = (
            f"{chance.choice(programs)} {shlex.join(chance.choices(words, k=chance.randrange(4)))}"
        )
        assert ".env" in own.places(f"{line}; cat .env"), line


@pytest.mark.parametrize("path", [".commit-guard.toml", f"../home/{USER_POLICY}"])
def test_a_broken_file_makes_the_guards_ask_about_what_it_might_have_stopped(tmp_path, path):
    own = Project(tmp_path)
    own.write(path, '[guards]\npush = "deny"\nallowed_host = ["a.example"]')
    for line in ("git push", "curl b.example", "echo > notes.txt", "rm README.md"):
        assert "broken-policy" in own.rules(line), line
    assert own.rules("ls; cat README.md 2> /dev/null") == set()
    assert own.rules("cat .env") == {"read-secrets", "broken-policy"}
    own.write(path, "[allow]\npath = 1")  # it has nothing for the guards
    assert own.rules("echo > notes.txt; curl b.example") == set()


@pytest.mark.parametrize("path", ["team/rules.conf", "../shared.toml"])
def test_a_file_that_the_policy_extends_is_protected(tmp_path, path):
    own = Project(tmp_path)
    own.write(path, '[guards]\npush = "deny"')
    assert own.rules(f"echo > {path}") == set()
    own.write(".commit-guard.toml", f'extends = "{path}"')
    assert own.rules(f"echo > {path}") == {"edit-protected"}
