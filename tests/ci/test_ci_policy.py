"""Warnings, a further policy, a branch's own allow entries, tags, and jobs in containers."""

import json
import os
import re
import shutil
from hashlib import sha256

import pytest
from branches import (
    ALLOW_COMMENT,
    ALLOW_EVERYTHING,
    LEAK_AND_HIDE,
    NO_COMMIT,
    build,
    check_out_shallow,
    ci_report,
    commit_of,
    github_event,
    run_ci,
    start_branch,
)
from in_process import run_here
from support import TOKEN, github_token, random_text

from commit_guard.core.finding import FILE, SECRET, Finding, Outcome
from commit_guard.report import documents, github

OWN_ENTRY = "echo $LEAK > a; git add a; commit-guard allow a:1 --reason 'A fixture'; save"
LOOSEST = """
levels = {secrets = "warn", github-token = "warn", attribution = "warn"}
secrets.disable = ["github-token"]
attribution.co_author = false
[allow]
paths = ["*"]
identities = ["*"]
findings = [{value_patterns = ["."]}]
comments = true
from_pull_requests = true
"""


def set_policy(repo, text, path=".commit-guard.toml"):
    repo.write(path, text)
    build(repo, "save; git push -q")


def test_every_format_has_warnings_and_findings_without_a_line():
    outcome = Outcome()
    outcome.findings = [Finding(FILE, "forbidden-path", path=".env")]
    outcome.warnings = [Finding(SECRET, "jwt", path="a", line=3)]
    results = json.loads(documents.render_sarif(outcome))["runs"][0]["results"]
    assert [result["level"] for result in results] == ["error", "warning"]
    issues = json.loads(documents.render_gitlab(outcome))
    assert [each["severity"] for each in issues] == ["blocker", "minor"]
    error, warning, _ = github.render(outcome).split("\n")
    assert error.startswith("::error file=.env,title=")
    assert warning.startswith("::warning file=a,line=3,")
    assert "jwt  a:3" in github.job_summary(outcome, [])


def test_reports_keep_to_githubs_limits_and_say_so(monkeypatch):
    monkeypatch.setattr(documents, "MOST_RESULTS", 5)
    outcome = Outcome()
    outcome.findings = [Finding(SECRET, "jwt", path="a", line=1)] * 11
    (run,) = json.loads(documents.render_sarif(outcome))["runs"]
    hashes = {result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]}
    assert (len(hashes), "6 more results" in json.dumps(run["invocations"])) == (5, True)
    assert "marks only 10 errors" in github.render(outcome)


def test_a_warning_is_told_and_passes_in_ci_and_at_the_server(repo):
    set_policy(repo, '[levels]\nsecrets = "warn"\n')
    hook = repo.write("../remote.git/hooks/pre-receive", "#!/bin/sh\nexec commit-guard pre-receive")
    hook.chmod(0o755)
    told = build(repo, f"git checkout -qb work; {LEAK_AND_HIDE}; git push -q origin work 2>&1")
    done = run_ci(repo, "--base origin/main")
    assert (done.returncode, "github-token" in done.stdout) == (0, True)
    assert "github-token" in told
    assert "github-token" in repo.must("commit-guard log")


def test_only_the_base_can_let_a_branch_bring_its_own_entries(repo):
    setting = "[allow]\nfrom_pull_requests = true\n"
    repo.write(".commit-guard.toml", setting)
    start_branch(repo, OWN_ENTRY)
    assert run_ci(repo, "--base origin/main").returncode == 1
    repo.must("git checkout -q main")
    set_policy(repo, setting)
    repo.must("git checkout -q work")
    done = run_ci(repo, "--base origin/main")
    assert done.returncode == 0
    assert ("allow-entry  a:1" in done.stdout, "A fixture" in done.stdout) == (True, True)


@pytest.mark.parametrize(
    "loosen",
    [
        "mv .commit-guard.toml ci/team.toml",
        "mkdir own; mv .commit-guard.toml own/team.toml; rm -r ci; ln -s own ci",
    ],
    ids=["edited", "linked"],
)
def test_a_branch_cannot_loosen_a_config_file_that_it_tracks(repo, loosen):
    set_policy(repo, '[files]\nforbid = ["a"]\n', "ci/team.toml")
    start_branch(repo, f"{ALLOW_EVERYTHING}; {loosen}; {LEAK_AND_HIDE}")
    findings = ci_report(repo, "--base origin/main --config ci/team.toml")["findings"]
    assert {finding["rule"] for finding in findings} == {"github-token", "forbidden-path"}


@pytest.mark.parametrize("service", ["github", "gitlab"])
def test_a_tags_message_is_checked_although_the_clone_lacks_the_tag(repo, service):
    repo.must('git tag -a v1 -m "Use $LEAK"; git push -q origin v1')
    if service == "github":
        event = {"ref": "refs/tags/v1", "before": NO_COMMIT, "after": commit_of(repo, "v1")}
        github_event(repo, "push", event)
    else:
        repo.env |= {"GITLAB_CI": "true", "CI_COMMIT_TAG": "v1", "CI_DEFAULT_BRANCH": "main"}
    check_out_shallow(repo, "main")
    assert [finding["rule"] for finding in ci_report(repo)["findings"]] == ["github-token"]


def test_a_container_job_checks_a_checkout_that_another_user_owns(repo):
    start_branch(repo, LEAK_AND_HIDE)
    if os.name != "nt" and os.geteuid() == 0:
        repo.must("chown -R 1001 .")
    else:
        repo.env["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
    assert run_ci(repo, "--base origin/main").returncode == 2
    assert repo.places("ci --base origin/main", GITHUB_WORKSPACE=str(repo.cwd)) == [("a", 1)]


@pytest.mark.parametrize("path", ["../org.toml", "ci/org.toml"], ids=["outside", "tracked"])
def test_a_required_policy_overrides_the_repositorys(repo, path):
    repo.write(path, 'help = "Ask #security"\n[levels]\nsecrets = "block"\n')
    build(repo, f"{ALLOW_EVERYTHING}; save; git push -q")
    start_branch(repo, f"mkdir -p ci; : > ci/org.toml; {LEAK_AND_HIDE}")
    assert run_ci(repo, f"--base origin/main --config {path}").returncode == 0
    done = run_ci(repo, f"--base origin/main --require {path}")
    assert (done.returncode, "Ask #security" in done.stdout) == (1, True)


def test_no_setting_of_a_repository_loosens_any_required_file(repo):
    set_policy(repo, LOOSEST)
    repo.write("b", f"{github_token(1)} {ALLOW_COMMENT}")
    repo.write(f".commit-guard/allowed/{sha256(TOKEN.encode()).hexdigest()[:20]}", "")
    start_branch(repo, 'echo $LEAK > a; save "x\n\n$TRAILER"')

    def refused(required):
        repo.write("../org.toml", required)
        findings = ci_report(repo, "--base origin/main --require ../org.toml")["findings"]
        return {finding["path"] or finding["rule"] for finding in findings}

    assert run_ci(repo, "--base origin/main").returncode == 0
    for required in ("", "help = 'Ask'", "[[secrets.rules]]\nid = 'corp'\npattern = 'corp_'"):
        assert refused(required) == {"a", "ai-co-author"}
    assert refused("allow = {comments = false, identities = ['*']}") == {"a", "b"}
    assert refused("allow.from_pull_requests = true") == {"ai-co-author"}


def test_a_branch_cannot_supply_the_required_policy(repo):
    start_branch(repo, "mkdir policy; : > policy/org.toml; save")
    done = run_ci(repo, "--base origin/main --require policy/org.toml")
    assert (done.returncode, "(in the base) does not exist" in done.stderr) == (2, True)


def test_a_contributor_without_our_program_can_clean_the_branch_with_git(repo):
    start_branch(repo, 'echo $LEAK > a; echo work > b; save "x\n\n$TRAILER"; on_main save')
    repo.must("git branch -qu origin/work")
    steps = re.findall(r"(?m)^  (git .*)", run_ci(repo, "--base origin/main").stderr)
    repo.must("\n".join(["echo > a", *steps]), GIT_EDITOR="echo Add >")
    assert run_ci(repo, "--base origin/main").returncode == 0
    assert repo.must("git -C ../remote.git show work:b") == "work\n"


def test_the_jobs_own_secrets_cannot_be_guessed_by_a_pull_request(repo):
    value = random_text(32, "0123456789abcdef")
    start_branch(repo, f"echo .env > .gitignore; echo '- Staging: {value}' > notes.md; save")
    repo.write(".env", f"WEATHER_KEY={value}\n")
    repo.env["WEATHER_API_KEY"] = value
    assert "known-secret" in run_here(repo, "check --range origin/main..HEAD").stdout
    assert run_ci(repo, "--base origin/main").returncode == 0


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="git-lfs is not on PATH")
def test_lfs_content_is_fetched_from_the_clones_own_remote_or_named_as_not_read(repo):
    url = (repo.root / "remote.git").as_uri()
    repo.must(f"git lfs install --local; git remote set-url origin {url}; git lfs track '*.json'")
    start_branch(repo, "echo $LEAK > 'a, b.json'; save; echo > 'a, b.json'; save")
    build(repo, "git config lfs.url $(git remote get-url origin)")
    build(repo, "git config -f .lfsconfig lfs.url file:///elsewhere; save; git push -q origin work")
    check_out_shallow(repo, "work")
    repo.must("mv ../remote.git/lfs ../away")
    done = run_ci(repo, "--base origin/main")
    assert (done.returncode, "lfs-not-read  a, b.json" in done.stdout) == (0, True)
    repo.must("rm -rf ../remote.git/lfs; mv ../away ../remote.git/lfs")
    assert "github-token  a, b.json:1" in run_ci(repo, "--base origin/main").stdout
