"""What users stored with each earlier release opens whole. tests/data holds what each one wrote."""

import shutil

import pytest
from support import PROJECT, github_token

import commit_guard as guard

# The dates are fixed, because the stored baseline names this commit.
OLD_HISTORY = """
git init -q --bare remote.git; git init -q repo; cd repo; git remote add origin ../remote.git
export GIT_AUTHOR_DATE='1700000000 +0000' GIT_COMMITTER_DATE='1700000000 +0000'
echo $LEAK > past.env; git add -A; git commit -qm Past -m "$TRAILER"; git push -qu origin main
"""


@pytest.fixture
def repo(box, request):
    stored = PROJECT / "tests/data" / request.getfixturevalue("version")
    box.must(OLD_HISTORY)
    box.cwd = box.root / "repo"
    shutil.copytree(stored, box.cwd, dirs_exist_ok=True)
    box.must("""
    mv policy.toml .commit-guard.toml; mv commit-guard .commit-guard
    mkdir -p ~/.local/state/commit-guard; mv log.jsonl ~/.local/state/commit-guard
    """)
    return box


def rules(text, path="a.txt"):
    return [finding.rule for finding in guard.scan_text(text, path).findings]


@pytest.mark.parametrize("version", ["format-1", "format-2"])
def test_the_policy_the_allow_list_and_the_log(inside, version):
    assert rules(f"A={github_token(1)}") == []
    assert rules(f"A={github_token(2)}", "fixtures/a.env") == []
    assert rules(f"A={github_token(2)} corp_9f3a61c07be25d48") == ["github-token", "corp"]
    said = inside.must("commit-guard allow --list; commit-guard log; commit-guard policy")
    assert ("Sample" in said, "refused.env:1" in said) == (True, True)
    assert 'agent.skip_hooks = "ask"' in said


@pytest.mark.parametrize("version", ["format-2"])
def test_the_baseline_the_patterns_and_an_extended_policy(inside, version):
    for outcome in (guard.check_commits("."), guard.scan(["past.env"])):
        assert outcome.findings == []
        assert {finding.allowed_by for finding in outcome.allowed} == {"baseline"}
    assert rules("BADGE.{id}402913") == ["badge"]
    assert rules("corp_00003a61c07be25d") == []
    assert [finding.rule for finding in guard.scan_text("", "a.bak").warnings] == ["forbidden-path"]
