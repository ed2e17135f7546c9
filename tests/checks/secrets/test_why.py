"""The table of exceptions, and `scan --why`."""

import json
import re

import pytest
from detector_support import build
from support import PROJECT, TOKEN

from commit_guard import cli
from commit_guard.checks.secrets.engine import engine_for
from commit_guard.checks.secrets.text import Text
from commit_guard.checks.secrets.why import decisions, exceptions

STATEMENTS = {"expression", "choice", "argument", "command", "record", "prompt"}
PASSWORD = build("{a16}")[0].strip()


@pytest.mark.parametrize("name", exceptions())
def test_an_example_is_dropped_by_its_own_exception(name):
    path, template = exceptions()[name]["example"]
    made = decisions(engine_for(None), Text(build(template)[0].encode(), path))
    assert name in [decision.cause for decision in made]
    assert not any(decision.is_secret for decision in made)


def test_every_exception_in_the_code_is_in_the_table():
    folder = PROJECT / "commit_guard/checks/secrets"
    sources = [*folder.glob("finders/*.py"), *folder.glob("judging/*.py")]
    before = r"(?:yield|return|else|\.drop\(.*?(?:,| or)|^   )"
    named = re.compile(before + r' "([a-z-]+)"(?:$|\)|: _| if)', re.M)
    in_code = {name for path in sources for name in named.findall(path.read_text(encoding="utf-8"))}
    assert in_code - STATEMENTS == set(exceptions())


@pytest.fixture
def why(tmp_path, monkeypatch, capsys, inside):
    lines = [
        f'password = "{PASSWORD}"',
        'password = "${DB_PASSWORD_2}"',
        f"connect('{TOKEN}')",
        f'secret = "{PASSWORD}"  # gitleaks:allow',
        "retries = 3",
    ]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "app.py").write_text("\r\n".join(lines), encoding="utf-16", newline="")

    def run(*words):
        status = cli.run(["scan", "--why", *words])
        return status, "".join(capsys.readouterr())

    return run


def test_it_says_what_scan_does_with_each_value_and_shows_none(why):
    status, output = why("app.py", "--format", "json")
    told = [(row["line"], row["result"], row["cause"]) for row in json.loads(output)["values"]]
    assert told == [
        (1, "reported", "model"),
        (2, "dropped", "reference"),
        (3, "reported", "format"),
        (4, "allowed", "model"),
    ]
    assert status == 1
    shown = output + why("app.py")[1]
    assert PASSWORD[:6] not in shown and TOKEN[4:10] not in shown


def test_a_line_narrows_it(why):
    status, output = why("app.py:2")
    assert (status, output.split("\n")[0]) == (0, "app.py:2:13  dropped  generic-password  quoted")
    assert why("app.py:5") == (
        0,
        "No literal value there has a credential's name, place or format.\n",
    )


def test_a_rule_that_is_turned_off_is_named_as_the_cause(why, tmp_path):
    (tmp_path / "off.toml").write_text('[secrets]\ndisable = ["github-token"]\n')
    status, output = why("app.py:3", "--config", "off.toml")
    assert status == 0 and "dropped  github-token" in output and "policy:" in output


@pytest.mark.parametrize(
    "words", [["."], ["gone.py:3"], ["app.py:99"], ["app.py", "--format", "sarif"]]
)
def test_bad_input_is_an_error(why, words):
    status, output = why(*words)
    assert status == 2 and "--why" in output
