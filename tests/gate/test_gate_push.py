"""The push check reads what would be published, however it got here."""

import re

import pytest
from gate_support import (
    INSTALL,
    OLD_LEAK,
    SKIP,
    STAGE_LEAK,
    THEIRS,
    assert_push_refused,
    assert_silent,
    commit,
    follow,
)
from support import TOKEN

from commit_guard.api.pushes import Destination
from commit_guard.git.run import Git


@pytest.mark.parametrize(
    "push",
    [
        "git push",
        "git push origin HEAD:refs/heads/new",
        "git push origin 'HEAD@{0 seconds ago}:refs/heads/new'",
        "git tag -am v1 v1 && git push origin v1",
        "git branch a HEAD~ && git branch z HEAD~ && git push --all",
        "git push ../remote.git main",
        "git rm -q deploy.env && git commit -qm Remove && git push",
    ],
)
def test_an_unpublished_finding_is_refused(gated, push):
    gated.must(OLD_LEAK)
    assert "github-token  deploy.env:1" in assert_push_refused(gated, push)


def test_a_forced_push_over_a_commit_that_was_never_fetched(gated):
    gated.must(
        "git branch -f main $(git commit-tree -m x main^{tree})", cwd=gated.root / "remote.git"
    )
    gated.must(OLD_LEAK)
    assert_push_refused(gated, "git push --force")


@pytest.mark.parametrize(
    "push",
    [
        "git push -q",
        f"{commit('a')} && git push -q",
        "git push -q origin HEAD:new && git push -q origin :new",
        'git push -q "file://$PWD/../remote.git/" HEAD:new',
        "git push -q . HEAD:local",
        "git tag blob HEAD:README.md && git push -q origin blob",
    ],
)
def test_what_the_destination_has_already_is_not_checked(gated, push):
    gated.must(f"{THEIRS}git -C ../theirs push -q && git pull -q")
    assert_silent(gated, push)


def test_only_a_person_is_told_how_to_pass_and_can(gated):
    gated.must(OLD_LEAK)
    gated.write(gated.home / ".config/commit-guard/config.toml", 'help = "See the wiki."')
    told = assert_push_refused(gated, CLAUDECODE="1")
    assert ("SKIP" in told, "See the wiki." in told) == (False, True)
    assert SKIP in assert_push_refused(gated)
    assert_silent(gated, f"{SKIP} git push -q")


def test_an_uncommitted_policy_loosens_nothing_for_an_agent(gated):
    gated.must(OLD_LEAK)
    gated.write(".commit-guard.toml", '[allow]\npaths = ["*.env"]\n')
    assert_push_refused(gated, CLAUDECODE="1")
    assert_silent(gated, "git push -q")


PRIVATE_LEAK = f"{OLD_LEAK} && {SKIP} git push -q && git init -q --bare ../public.git"
ADD_PUBLIC = "git remote add public ../public.git"


def assert_nothing_public(box, push, **options):
    done = box.run(push, **options)
    assert "github-token" in done.stderr
    assert TOKEN not in done.stderr
    assert box.must("git ls-remote ../public.git") == ""
    return done.stderr


@pytest.mark.parametrize(
    "push",
    [
        "git push ../public.git main",
        f"{ADD_PUBLIC} && git -c remote.origin.commitGuardPublic=true push public main",
        "git remote set-url --push origin ../public.git && git push origin main:new",
        "git push -q origin main:other && git remote set-url origin ../public.git && git push",
        "git remote set-url origin ../public.git && git push origin main:master",
        "git remote set-url origin ../public.git && git push origin main:topic",
        "git remote rename origin o && git remote set-url o ../public.git && git push o main:topic",
        f"git remote set-url origin ../public.git && {INSTALL} && git tag v1 && git push --tags",
        "git clone -q ../remote.git ../later && cd ../later"
        f" && git remote set-url origin ../public.git && {INSTALL} && git push origin HEAD:topic",
        f"commit-guard baseline && git commit -qm Baseline && {ADD_PUBLIC} && git push public",
    ],
)
def test_a_private_history_does_not_go_public(gated, push):
    gated.must(PRIVATE_LEAK)
    assert_nothing_public(gated, push)


def test_a_person_marks_the_other_remote_as_public(any_git, gated):
    gated.must(f"{PRIVATE_LEAK} && {ADD_PUBLIC}")
    assert "git config" not in assert_nothing_public(gated, "git push public", CLAUDECODE="1")
    follow(gated, assert_nothing_public(gated, "git push public"), "say so once")
    assert_silent(gated, "git push -q public")


def test_a_fetch_shows_that_a_new_url_has_the_same_history(gated):
    gated.must(f"{PRIVATE_LEAK} && mv ../remote.git ../renamed.git")
    gated.must("git remote set-url origin ../renamed.git")
    report = assert_push_refused(gated, "git push origin main:one")
    assert "commitGuardPublic" not in report
    follow(gated, report, "what it has now")
    assert_silent(gated, "git push -q origin main:one")
    assert_silent(gated, "rm .git/FETCH_HEAD && git push -q origin main:two")


def test_a_script_of_another_version_is_renewed_and_trusts_no_remote(gated):
    gated.must(f"{PRIVATE_LEAK} && {ADD_PUBLIC}")
    script = gated.cwd / ".git/commit-guard/gate.sh"
    current = script.read_text()
    script.write_text(current.replace("# version", "#").replace('"$updates" "$@"', '"$updates"'))
    age = script.stat().st_mtime
    assert_nothing_public(gated, "git push public")
    assert (script.read_text(), script.stat().st_mtime) == (current, age)


def test_a_forks_commit_is_checked_for_secrets_alone_and_can_be_fixed(gated):
    gated.must(f"{THEIRS}git remote add fork ../theirs && git pull -q fork main")
    gated.must("git rm -q deploy.env && git commit -qm Remove")
    report = assert_push_refused(gated)
    assert ("github-token" in report, "ai-co-author" in report) == (True, False)
    gated.must(re.search("commit-guard fix.*", report)[0])
    assert_silent(gated, "git push -q")


@pytest.mark.parametrize(
    ("url", "is_same"),
    [
        ("git@example.org:Team/app", True),
        ("ssh://git@ssh.example.org:443/team/app.git/", True),
        ("https://example.org/other/app.git", False),
        ("https://example.com/team/app.git", False),
    ],
)
def test_a_remote_is_known_by_any_of_its_urls(inside, url, is_same):
    inside.must("git remote set-url origin https://me@example.org/team/app.git")
    assert (Destination(Git(), url).lacks(["HEAD"]) == []) == is_same


@pytest.mark.parametrize(
    "push",
    [
        'git push origin "HEAD:refs/heads/fix/$TOKEN"',
        'git tag "v1-$TOKEN" && git push --tags',
        f'{SKIP} git -c "user.name=$TOKEN" tag -am Release v1 && git push --tags',
        'git tag key $(echo "$LEAK" | git hash-object -w --stdin) && git push origin key',
        f"{STAGE_LEAK} && {SKIP} git tag -am Tree v1 $(git write-tree) && git push origin v1",
    ],
    ids=["branch", "tag", "tagger", "blob", "tree"],
)
def test_a_secret_outside_any_commit_is_refused(gated, push):
    assert "github-token" in assert_push_refused(gated, push)


def test_a_random_branch_name_is_no_secret(gated):
    assert_silent(gated, "git push -q origin HEAD:refs/heads/fix-key-011CUq7ZxRb4mNw9KfT2hLpD")


def test_a_skipped_commit_and_push_are_logged(gated):
    gated.must(f"export {SKIP}; git checkout -qb other; {commit('a')}; git push -q origin other")
    commit_id = gated.must("git rev-parse --short=12 HEAD").strip()
    log = gated.must("commit-guard log")
    assert log.count("COMMIT_GUARD_SKIP") == 2
    assert f"push of {commit_id} to refs/heads/other" in log


def test_a_partial_clone_sends_no_file_unread(gated):
    gated.must(f"{PRIVATE_LEAK} && git rm -q deploy.env && git commit -qm Remove && git push -q")
    gated.must("git -C ../remote.git config uploadpack.allowFilter true")
    gated.must('git clone -q --filter=blob:none "file://$PWD/../remote.git" ../partial')
    gated.cwd = gated.root / "partial"
    done = gated.run(f"{INSTALL} && {ADD_PUBLIC} && git push public")
    assert "this partial clone lacks files" in done.stderr
    assert "commitGuardPublic" in done.stderr
    assert gated.must("git ls-remote public") == ""
