"""The Python API takes GitPython's Repo wherever it takes the folder of a repository."""

import git
import pytest
from support import LEAK

import commit_guard as guard


def test_a_repo_object_names_its_work_tree_and_policy(inside, monkeypatch):
    inside.write(".commit-guard.toml", '[levels]\nsecrets = "warn"\n')
    inside.must("echo $LEAK >a && git add . && git commit -qm A && git mv a b")
    monkeypatch.chdir(inside.root)
    repo = git.Repo(inside.cwd)
    outcomes = [
        guard.check_commits(repo),
        guard.check_message(LEAK, repo=repo),
        guard.scan(inside.cwd, repo=repo),
        guard.scan_text(LEAK, repo=repo),
    ]
    assert [(len(each.findings), len(each.warnings)) for each in outcomes] == [(0, 1)] * 4
    assert guard.check_staged(repo).files == 1


def test_a_bare_repo_object_has_a_history(inside):
    assert guard.check_commits(git.Repo(inside.root / "remote.git")).commits == 1


def test_another_object_is_an_error():
    with pytest.raises(TypeError, match=r"a path or a git\.Repo, not int"):
        guard.check_staged(3)
