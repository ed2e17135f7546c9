"""Every command that a refusal of existing commits prints is run as its reader would run it."""

import re

import pytest
from branches import NO_COMMIT, build, commit_of, github_event, start_branch
from in_process import must_here, run_here
from support import TOKEN

from commit_guard.api.rewriting import LEAVE, REVOKE

pytestmark = pytest.mark.slow

DIRTY = 'echo $LEAK > a; save "Add\n\n$TRAILER"; echo > a; save'
TAGGED = 'git tag -a v1 -m "One\n\n$TRAILER"'
SERVER_HOOK = "../remote.git/hooks/pre-receive"


def follow(repo, refusal):
    """Run each distinct recipe in the refusal, with no editor to fall back on."""
    text = re.sub(r"(?m)^remote: | +$", "", refusal.stdout + refusal.stderr)
    assert refusal.returncode == 1, text
    commands = dict.fromkeys(re.findall(r"(?m)^ {6}((?:commit-guard|git) .*)$", text))
    assert commands, text
    repo.must("\n".join(commands).replace("NEW SUBJECT", "feat: add"), GIT_EDITOR="false")


def assert_server_is_clean(repo):
    shown = repo.must("cd ../remote.git; git log --all -p; git tag -l --format='%(contents)'")
    assert (TOKEN in shown, "anthropic" in shown) == (False, False)


def guard_server(repo):
    repo.write(SERVER_HOOK, "#!/bin/sh\nexec commit-guard pre-receive\n").chmod(0o755)


@pytest.mark.parametrize(
    ("history", "push"),
    [
        (DIRTY, "git push -q"),
        (TAGGED, "git push -q origin v1"),
        (f"{DIRTY}; git tag v1; git reset -q --hard origin/main", "git push -q origin v1"),
        (f"echo > a; {TAGGED} $(git hash-object -w a)", "git push -q origin v1"),
        (f"{TAGGED}; git branch v1", "git push -q origin refs/tags/v1"),
    ],
    ids=["branch", "tag message", "tagged commits", "tag of a blob", "tag named as a branch"],
)
@pytest.mark.parametrize("boundary", ["server", "gate"])
def test_at_a_push(repo, history, push, boundary):
    build(repo, history)
    if boundary == "server":
        guard_server(repo)
    else:
        repo.must("commit-guard install git")
    follow(repo, repo.run(push))
    repo.must(push)
    assert_server_is_clean(repo)


def test_at_the_server_for_commits_that_another_branch_has(repo):
    start_branch(repo, DIRTY)
    guard_server(repo)
    follow(repo, repo.run("git push -q origin work:main"))
    repo.must("git push -q origin work:main :work")
    assert_server_is_clean(repo)


@pytest.mark.parametrize("check", ["ci --base origin/main", "check --range origin/main..HEAD"])
def test_for_a_pushed_branch_that_has_merged_main(repo, check):
    start_branch(repo, f"{DIRTY}; on_main save; git merge -q --no-edit main; {DIRTY}")
    repo.must("git branch -qu origin/work")
    follow(repo, run_here(repo, f"{check}"))
    repo.must(f"commit-guard {check}; git merge-base --is-ancestor main work")
    assert_server_is_clean(repo)


def test_for_a_branch_that_is_not_checked_out(repo):
    build(repo, f"git checkout -qb work; {DIRTY}; git checkout -q main")
    follow(repo, run_here(repo, "check --range main..work"))
    must_here(repo, "check --range main..work")


def test_for_a_subject(repo):
    repo.write(".commit-guard.toml", "[message]\npattern = '^feat: '\n")
    build(repo, "save 'feat: rules'; git push -q; save 'Add\n\nWhy'; save 'feat: more'")
    follow(repo, run_here(repo, "check --range origin/main..HEAD"))
    assert repo.must("git log -2 --format=%B").split() == ["feat:", "more", "feat:", "add", "Why"]


def test_for_a_false_alarm_in_ci(repo):
    start_branch(repo, "echo $LEAK > a; save")
    allow = re.search("commit-guard allow .*", run_here(repo, "ci --base main").stdout)[0]
    build(repo, f"on_main '{allow}; save'; commit-guard ci --base main")


def test_for_a_pushed_tag(repo):
    build(repo, f"{TAGGED}; git push -q origin v1")
    event = {"ref": "refs/tags/v1", "before": NO_COMMIT, "after": commit_of(repo, "v1")}
    github_event(repo, "push", event)
    follow(repo, run_here(repo, "ci --format text"))
    assert_server_is_clean(repo)


@pytest.mark.parametrize(
    "check", ["ci --base HEAD~2", "check --range HEAD~2..HEAD"], ids=["ci", "range"]
)
def test_nobody_is_told_to_rewrite_main(repo, check):
    build(repo, f"{DIRTY}; git push -q")
    told = run_here(repo, f"{check}").stdout
    assert (LEAVE in told, REVOKE in told, "fix" in told) == (True, True, False)
