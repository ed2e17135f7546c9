"""The public functions, called as another program would."""

import inspect
import multiprocessing
import os

import pytest
from support import AI_TRAILER, LEAK, TOKEN

import commit_guard as guard


def places(outcome):
    return [(finding.rule, finding.path, finding.line) for finding in outcome.findings]


def test_each_function_finds_its_leak_and_prints_nothing(inside, monkeypatch, capfd):
    inside.write("deploy.env", f"\n{LEAK}\n")
    inside.must("git add .")
    monkeypatch.chdir(inside.root)
    leak = [("github-token", "deploy.env", 2)]
    assert places(guard.check_staged(inside.cwd)) == leak
    inside.must("git commit -qm Leak")
    assert places(guard.check_commits(inside.cwd, "HEAD~..HEAD")) == leak
    assert places(guard.check_commits(inside.cwd)) == leak
    assert places(guard.scan([inside.cwd])) == [("github-token", "repo/deploy.env", 2)]
    assert places(guard.scan("repo/README.md")) == []
    assert places(guard.scan_text(LEAK, path=".env")) == [("github-token", ".env", 1)]
    assert places(guard.check_message(f"Work\n\n{AI_TRAILER}")) == [("ai-co-author", None, 3)]
    assert TOKEN not in repr(guard.scan_text(LEAK))
    assert capfd.readouterr() == ("", "")


def test_the_policy_is_that_of_the_repository_named(inside, monkeypatch):
    inside.write(".commit-guard.toml", '[allow]\npaths = ["/fixtures/"]')
    inside.write("fixtures/a.env", LEAK)
    monkeypatch.chdir(inside.root)
    assert places(guard.scan("repo/fixtures", repo="repo")) == []
    assert len(guard.scan("repo/fixtures").findings) == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda: guard.check_staged(".."),
        lambda: guard.check_staged("missing"),
        lambda: guard.check_commits(".", "no..such"),
        lambda: guard.scan(["missing"]),
        lambda: guard.scan_text("x", config="missing.toml"),
    ],
)
def test_a_check_that_cannot_be_made_raises(inside, call):
    with pytest.raises(guard.GuardError):
        call()


def test_every_public_name_is_documented():
    assert all(inspect.getdoc(getattr(guard, name)) for name in guard.__all__)
    assert not hasattr(guard, "nonesuch")


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_find_in_a_large_commit_what_one_process_does(inside, monkeypatch, method):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this system cannot {method}")
    monkeypatch.setattr("commit_guard.api.staged.FEWEST_FILES_TO_SHARE", 2)
    monkeypatch.setattr("commit_guard.api.workers.START_METHOD", method)
    monkeypatch.setattr("commit_guard.api.workers.worker_count", lambda most: 3)
    monkeypatch.setenv("GIT_AUTHOR_EMAIL", "noreply@anthropic.com")
    inside.must("for name in a b c d e f README.md; do echo $LEAK >>$name; done; git add .")
    alone, shared = guard.check_staged(), guard.check_staged(use_workers=True)
    assert "PYTHONSAFEPATH" not in os.environ, "it would reach the caller's other children"
    assert len(alone.findings) == 8
    assert (places(shared), shared.files, shared.lines) == (places(alone), 7, 7)
    assert places(guard.scan(".", use_workers=True)) == places(guard.scan("."))
