"""Every provider rule, against examples that were written apart from its pattern."""

import json
import re
import sqlite3
from contextlib import closing

import pytest
from detector_support import findings_in
from provider_examples import LOOK_ALIKES, SECRETS, SOURCES, abridged, blanked, issued, worded
from support import PROJECT

from commit_guard.checks.secrets.engine import engine_for
from commit_guard.checks.secrets.providers import RULES
from commit_guard.checks.secrets.text import Text

SURROUNDINGS = {
    "bare": lambda text: text,
    "prose": lambda text: f"Then paste {text} into the form.",
    "call": lambda text: f"client = connect('{text}', retries=3)",
    "env": lambda text: f"VALUE={text}\r",
    "json": lambda text: json.dumps({"id": 7, "value": text}),
    "url": lambda text: f"https://api.corp.io/v1/items?q={text}&page=2",
    "xml": lambda text: f"<value>{text}</value>",
}


def reported(line, before="first line\n"):
    text = f"{before}{line}\nlast line\n".encode()
    secrets = engine_for(None).secrets(Text(text, "notes.txt"))
    return {(secret.rule, text.count(b"\n", 0, secret.start) + 1) for secret in secrets}


def test_ids_are_unique_and_plain():
    ids = [rule.id for rule in RULES]
    assert len(set(ids)) == len(ids)
    assert [id for id in ids if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)+", id)] == []


def test_every_rule_has_examples_and_a_source_and_every_example_a_rule():
    assert set(SECRETS) == set(SOURCES) == {rule.id for rule in RULES} >= set(LOOK_ALIKES)


def test_the_docs_name_every_provider():
    page = (PROJECT / "docs" / "providers.md").read_text(encoding="utf-8")
    names = {name for rule in RULES for name in re.split(", | and ", rule.provider)}
    assert [name for name in names if name not in page] == []


def test_keywords_are_lower_case_and_every_example_holds_one():
    for rule in RULES:
        assert all(len(keyword) >= 2 and keyword == keyword.lower() for keyword in rule.keywords), (
            rule.id
        )
        for template in [] if rule.run_length else SECRETS[rule.id]:
            for seed in range(10):
                text = "\n" + issued(template, seed).text.lower()
                assert any(keyword in text for keyword in rule.keywords), template


def test_the_pattern_takes_the_whole_secret():
    """A part left out would be printed, and be missing from the fingerprint."""
    for rule in RULES:
        pattern = re.compile(rule.pattern.encode())
        assert pattern.groups <= 1, rule.id
        for template in SECRETS[rule.id]:
            for seed in range(10):
                text, secret = issued(template, seed)
                match = pattern.search(text.encode())
                assert match, template
                assert match[pattern.groups].decode() == secret, template


def test_every_repeat_is_bounded():
    """So the work at one position has a limit, whatever the input."""
    for rule in RULES:
        outside_classes = re.sub(r"\\.|\[.*?\]", "c", rule.pattern)
        assert not re.search(r"[*+]|,\}", outside_classes), rule.id


def test_secrets_are_found_wherever_they_stand():
    for rule in RULES:
        for template in SECRETS[rule.id]:
            for name, surround in SURROUNDINGS.items():
                assert (rule.id, 2) in reported(surround(issued(template, name).text)), (
                    template,
                    name,
                )


def test_secrets_are_found_at_the_first_byte():
    for rule in RULES:
        for template in SECRETS[rule.id]:
            assert (rule.id, 1) in reported(issued(template).text, before=""), template


def test_placeholders_pass():
    for rule in RULES:
        for template in SECRETS[rule.id]:
            fakes = (
                abridged(template),
                blanked(template, "x"),
                blanked(template, "0"),
                worded(template),
            )
            for fake in fakes:
                assert (rule.id, 2) not in reported(fake.text), fake.text


@pytest.mark.parametrize("rule_id", LOOK_ALIKES)
def test_no_provider_rule_takes_a_public_key_or_identifier(rule_id):
    for template in LOOK_ALIKES[rule_id]:
        rules = {rule for rule, _ in reported(issued(template).text)}
        assert rules.isdisjoint(SECRETS), template


@pytest.mark.parametrize("template", ["ghp_{a36}", "AKIA{Z16}", "sk-ant-api03-{u93}AA"])
def test_a_token_is_found_between_other_columns_of_a_database(template):
    token = issued(template).text
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE accounts (a, b, c)")
        database.execute("INSERT INTO accounts VALUES ('alice', ?, '2024')", [token])
        rules = {finding.rule for finding in findings_in(database.serialize(), "app.db")}
    assert not rules.isdisjoint(SECRETS)
    assert {rule for rule, _ in reported(f"alice{token}2024")}.isdisjoint(SECRETS)
