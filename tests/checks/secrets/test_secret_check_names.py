"""Tokens in identities, and in the names of files and refs."""

import pytest
from support import TOKEN, random_text

from commit_guard.checks import run_checks
from commit_guard.core.change import Change
from commit_guard.core.hunks import contents_of_bytes
from commit_guard.core.policy import Policy

PERSON = "Dev <dev@example.org>"


def findings_of(change, policy=None):
    findings = run_checks([change], policy or Policy()).findings
    assert all(TOKEN not in f"{each.place} {each.excerpt} {each.remedy}" for each in findings)
    return findings


@pytest.mark.parametrize("path", ["{}", "{}.txt", "keys/{}/empty", "old token {}.md"])
def test_a_token_in_the_name_of_a_file(path):
    (finding,) = findings_of(Change(contents_of_bytes(path.format(TOKEN), b"")))
    assert (finding.rule, finding.place) == ("github-token", path.format("ghp_" + "*" * 12))


@pytest.mark.parametrize("name", ["{}", "secret.{}.js", "token={}", "api_key/{}.json"])
def test_a_random_name_passes(name):
    name = name.format(random_text(40))
    change = Change(contents_of_bytes(name, b""), author=f"{name} <a@b.org>", names={"tag": name})
    assert findings_of(change) == []


@pytest.mark.parametrize("form", ["{} <dev@example.org>", "Dev <{}>", "Dev <{}@example.org>"])
def test_a_token_in_an_identity(form):
    identity = form.format(TOKEN)
    changes = {
        "author": Change(author=identity, committer=PERSON),
        "committer": Change(author=PERSON, committer=identity),
        "tagger of tag v1": Change(committer=identity, message_name="message of tag v1"),
    }
    for place, change in changes.items():
        assert [finding.place for finding in findings_of(change)] == [place]


def test_a_teams_rule_counts_in_names_but_not_in_an_addresss_domain():
    policy = Policy()
    policy.secrets["rules"] = [{"id": "internal", "pattern": r"\w+\.corp\.example"}]
    change = Change(author="Dev <dev@mail.corp.example>", names={"branch name": "db.corp.example"})
    assert [finding.place for finding in findings_of(change, policy)] == ["branch name"]


def test_only_a_new_name_counts(repo):
    repo.must("git mv README.md $TOKEN.md")
    assert len(repo.places("check")) == 1
    repo.must("mkdir $TOKEN && echo a >$TOKEN/a && git add . && git commit -qm Old")
    repo.must("echo b | tee -a $TOKEN.md >$TOKEN/b && git rm -q $TOKEN/a && git add .")
    assert repo.places("check") == []
