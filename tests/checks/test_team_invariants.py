"""The opt-in checks of [files] and [message], and [levels]."""

import json

import pytest
from support import AI_TRAILER, LEAK

import commit_guard as guard

POLICY = """
[files]
forbid = [".env", "*.pem", "!public.pem", "/build/"]
max_size = "1KB"
conflict_markers = true
[message]
pattern = '^(feat|fix): '
require_from_agents = "Assisted-by"
"""
CONFLICT = r"printf '<<<<<<< HEAD\r\na\r\n=======\r\nb\r\n>>>>>>> other\r\n'"


@pytest.fixture
def strict(inside):
    inside.write(".commit-guard.toml", POLICY)
    inside.must("seq 900 >big; echo old >old.pem; git add .; git commit -qm 'feat: x'; git push -q")
    return inside


def rules(outcome):
    return [finding.rule for finding in outcome.findings]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (": >src/.env", ["forbidden-path"]),
        ("git mv README.md key.pem", ["forbidden-path"]),
        ("echo new >>old.pem", ["forbidden-path"]),
        ("git mv old.pem src/; : >public.pem; mkdir src/build; : >src/build/a", []),
        ("rm old.pem", []),
        ("head -c 1001 /dev/zero >data", ["file-too-large"]),
        ("seq 900 >>README.md", ["file-too-large"]),
        ("head -c 1000 /dev/zero >data; git mv big src/; echo 1 >>src/big", []),
        (f"{CONFLICT} >>README.md", ["conflict-marker"]),
        (r"printf 'Title\n=======\n>>>>>>>> quote\n' >doc.rst", []),
        ("echo $LEAK >.env", ["forbidden-path", "github-token"]),
    ],
)
def test_files_are_held_to_the_policy_staged_and_committed(strict, script, expected):
    strict.must(f"{script}; git add -A")
    assert rules(guard.check_staged()) == expected
    strict.must("git commit -qm 'fix: y'")
    assert rules(guard.check_commits(".", "HEAD~..")) == expected


def test_the_subject_must_match_and_an_agent_must_sign(tmp_path):
    (tmp_path / ".commit-guard.toml").write_text(POLICY)
    for message, by_agent, expected in [
        ("\nfeat: x\r\n", False, []),
        ("Tidy\n\nfeat: x", False, ["subject-pattern"]),
        ("Merge the two parsers", False, ["subject-pattern"]),
        ("feat: x", True, ["missing-trailer"]),
        ("feat: x\n\nAssisted-by: A\n\nMore.", True, ["missing-trailer"]),
        ("feat: x\n\nAssisted-by: Pat <pat@example.org>", True, ["missing-trailer"]),
        ("feat: x\n\nAssisted-by: TOOL:MODEL", True, ["missing-trailer"]),
        ("feat: x\n\nAssisted-by: none", True, ["missing-trailer"]),
        ("feat: x\n\nAssisted-by: LLM coccinelle", True, []),
        ("feat: x\n\nAssisted-by: inhouse:model-7", True, []),
        ("feat: x\n\nassisted-by: Claude\nRefs: 1", True, []),
    ]:
        assert rules(guard.check_message(message, repo=tmp_path, by_agent=by_agent)) == expected


def test_the_messages_that_git_writes_pass(strict):
    strict.must("""
    git checkout -qb side; echo a >a; git add a; git commit -qm 'feat: a'; git checkout -q main
    git merge -q --no-ff side; git revert --no-edit side; git revert --no-edit HEAD
    git commit -q --allow-empty --fixup HEAD; git commit -q --allow-empty --squash HEAD
    """)
    outcome = guard.check_commits(".", "origin/main..")
    assert (outcome.commits, rules(outcome)) == (6, [])


@pytest.mark.parametrize("format_name", ["text", "json", "sarif", "github", "gitlab"])
def test_every_format_tells_findings_and_warnings(strict, format_name):
    strict.write(".commit-guard.toml", POLICY + '[levels]\nfiles = "warn"')
    strict.must(": >.env; git add .; git commit -qm Tidy")
    done = strict.run(f"commit-guard check --range HEAD~.. --format {format_name}")
    assert done.returncode == 1, done.stderr
    assert "forbidden-path" in done.stdout
    assert "subject-pattern" in done.stdout


def test_the_hook_holds_them_and_asks_before_one_is_loosened(strict):
    signed = "-m 'Assisted-by: Claude'"
    assert strict.hook(f"echo a >a; git add -A; git commit -m 'feat: x' {signed}") == ("pass", "")
    _, reason = strict.hook("touch .env; git add -A; git commit -m Tidy")
    assert all(rule in reason for rule in ("forbidden-path", "subject-pattern", "missing-trailer"))
    strict.write(".commit-guard.toml", POLICY.replace("1KB", "9MB"))
    decision, reason = strict.hook(f"git commit -am 'fix: limit' {signed}")
    assert (decision, "files.max_size" in reason) == ("ask", True)


def test_a_rules_level_wins_over_its_checks(inside):
    levels = '[levels]\nsecrets = "warn"\nattribution = "warn"\nai-co-author = "block"'
    inside.write(".commit-guard.toml", levels)
    outcome = guard.check_message(f"{LEAK}\n\n{AI_TRAILER}\nSigned-off-by: Copilot")
    assert rules(outcome) == ["ai-co-author"]
    assert [finding.rule for finding in outcome.warnings] == ["github-token", "ai-signer"]


def test_a_level_for_no_known_rule_is_an_error(inside):
    inside.write(".commit-guard.toml", '[levels]\ngithub-tokens = "warn"')
    with pytest.raises(guard.GuardError, match="The nearest is 'github-token'"):
        guard.check_message("x")


def test_a_warning_is_told_logged_and_summed_up(repo):
    repo.write(".commit-guard.toml", '[levels]\nsecrets = "warn"')
    for _ in range(2):
        assert "deploy.env:1" in repo.must("echo $LEAK >deploy.env; git add .; commit-guard check")
    summary = repo.must("commit-guard log --summary")
    assert "Would have been blocked\n      2  github-token, in 1 place" in summary
    totals = json.loads(repo.must("commit-guard log --summary --format json"))
    assert totals == {"decision": "warn", "rule": "github-token", "times": 2, "places": 1}
