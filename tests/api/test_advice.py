"""Each piece of advice for a refused commit is followed, from each state that prints it."""

import re

import pytest
from in_process import run_here, verdict
from support import LEAK, TOKEN

from commit_guard.core.finding import SECRET, Finding, Outcome
from commit_guard.report import documents, github, text

CODE = "echo \"token = '$TOKEN'\" >>src/app.py; git add src/app.py"
FIXED = "echo 'token = environ[\"TOKEN\"]' >src/app.py"
# Each state, what its advice says, and the part of that advice which is no command.
STATES = {
    "staged": (CODE, "an ignored .env file", FIXED),
    "only staged": (f"{CODE}; {FIXED}", "Only the staged copy", ""),
    "staged and deleted": ("echo $LEAK >a; git add a; rm a", "Only the staged copy", ""),
    "new": ("echo $LEAK >a; git add a", "If you ignore it instead", "echo /a >.gitignore"),
    "odd name": (
        'f=\'-a [1]*.txt\'; echo $LEAK >"./$f"; git add .; echo >"./$f"',
        "Only the staged copy",
        "",
    ),
    "settings": ("echo $LEAK >.env; git add .env", "Add it to .gitignore", "echo .env >.gitignore"),
    "ignored and staged": (
        "echo $LEAK >my.cfg; git add my.cfg; echo A=1 >>my.cfg; echo '*.cfg' >.gitignore",
        "although it is ignored",
        "",
    ),
    "ignored and tracked": (
        "echo >my.cfg; git add .; git commit -qm Add; echo '*.cfg' >.gitignore;"
        " echo $LEAK >my.cfg; git add -u",
        "although it is ignored",
        "",
    ),
}


def follow(repo, refusal, by_hand):
    """Run the last command of the advice."""
    repo.must(by_hand)
    repo.must(re.findall(r"(?m)^ {6}(git .*)$", refusal)[-1])


@pytest.mark.parametrize("state", STATES)
def test_the_advice_of_check_leads_to_a_clean_commit(repo, state):
    script, told, by_hand = STATES[state]
    repo.must(script)
    refusal = run_here(repo, "check").stdout
    assert told in refusal
    follow(repo, refusal, by_hand)
    assert run_here(repo, "check").returncode == 0
    assert TOKEN not in repo.must("git add -A; git diff --cached")


@pytest.mark.parametrize("state", ["only staged", "ignored and staged"])
def test_the_agent_hook_advises_from_a_folder_below(repo, state):
    script, told, by_hand = STATES[state]
    repo.must(script)
    repo.cwd /= "src"
    decision, refusal = verdict(repo, "git commit -m x")
    assert (decision, told in refusal) == ("deny", True)
    follow(repo, refusal, by_hand)
    assert verdict(repo, "git commit -m x")[0] == "pass"


def test_the_gate_advises_too(repo):
    repo.must(f"commit-guard install git; {CODE}; {FIXED}")
    follow(repo, repo.run("git commit -m x").stderr, "")
    repo.must("git commit -m x")


def test_the_pre_commit_hook_advises_from_a_folder_below(repo):
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\nexec commit-guard pre-commit\n").chmod(0o755)
    repo.must(f"{CODE}; {FIXED}")
    repo.cwd /= "src"
    follow(repo, repo.run("git commit -m x").stderr, "")
    repo.must("git commit -m x")


def test_a_file_that_is_forced_in_is_to_be_left_out(repo):
    repo.must("echo $LEAK >my.cfg; echo '*.cfg' >.gitignore")
    assert "do not force it in" in verdict(repo, "git add -f . && git commit -m x")[1]


def test_a_secret_that_the_command_itself_writes_is_not_called_staged(repo):
    _, refusal = verdict(repo, f"echo {LEAK} >>README.md && git commit -am x")
    assert ("github-token" in refusal, "Only the staged" in refusal) == (True, False)


@pytest.mark.parametrize(
    ("folder", "is_offered"),
    [("tests/data", True), ("web/__fixtures__", True), ("config", False), ("contest/src", False)],
)
def test_only_a_folder_of_tests_or_samples_is_offered_for_exemption(folder, is_offered):
    findings = [Finding(SECRET, "a", path=f"{folder}/{n}", fingerprint=str(n)) for n in range(6)]
    assert ("paths = " in text.render_findings(findings)) == is_offered


def test_the_policys_help_is_under_every_refusal_as_inert_text(repo):
    repo.write(".commit-guard.toml", 'help = "Ask #sec\\n::error::<b> \\u001b[2J ##[x]"\n')
    assert "Ask #sec" not in run_here(repo, "check").stdout
    repo.must("echo $LEAK >a; git add a")
    for name in ("text", "json", "github", "sarif", "gitlab"):
        report = run_here(repo, f"check --format {name}").stdout
        assert "Ask #sec" in report
        assert not re.search(r"(?m)^\s*::error::<b>|\x1b|##\[", report)


def test_help_in_the_job_summary_is_text_and_a_warning_has_none():
    outcome = Outcome()
    outcome.help, outcome.warnings = "<b>Ask</b>", [Finding(SECRET, "a", path="b")]
    assert "Ask" not in documents.render_sarif(outcome) + text.render(outcome)
    outcome.findings = outcome.warnings
    assert "&lt;b&gt;Ask" in github.job_summary(outcome, [])
