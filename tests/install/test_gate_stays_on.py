"""The gate stays on where hooks lie in the work tree."""

import pytest
from gate_support import (
    COMMIT_LEAK,
    INSTALL,
    OLD_LEAK,
    UNINSTALL,
    assert_guards,
    assert_push_refused,
    assert_refused,
    assert_silent,
    commit,
    count_python_starts,
    diagnose,
    is_live,
    need,
)

pytestmark = pytest.mark.slow

MANAGERS = {
    "tracked": "mkdir .githooks && echo '#!/bin/sh' > .githooks/pre-commit"
    " && chmod +x .githooks/* && git config core.hooksPath .githooks",
    "husky": "husky && echo true > .husky/pre-commit",
}


@pytest.fixture(params=["tracked", pytest.param("husky", marks=pytest.mark.registry)])
def managed(request, old_git, repo):
    if request.param == "husky":
        need("husky")
    repo.must(f"{MANAGERS[request.param]} && git add . && git commit -qm Hooks && git push -q")
    return repo


def record_calls(box, folder, *events):
    for event in events:
        text = f'#!/bin/sh\necho "{folder}/{event}" >> ~/calls\nexit "${{HOOK_STATUS:-0}}"\n'
        box.write(f"{folder}/{event}", text).chmod(0o755)


def test_new_work_trees_and_git_clean_keep_the_gate(managed):
    config = (managed.cwd / ".git/config").read_text()
    managed.must(f"{INSTALL} && git worktree add -q --no-checkout ../one && git clean -qffdx")
    managed.must("git -C ../one worktree add -q ../two")
    assert "already installed" in managed.must(INSTALL)
    assert_guards(managed)
    tree = managed.root / "two"
    assert managed.must("git status --short --ignored; git -C ../two status --short") == ""
    assert_refused(managed, COMMIT_LEAK, cwd=tree)
    managed.must(OLD_LEAK, cwd=tree)
    assert_push_refused(managed, "git push origin two", cwd=tree)
    assert [line[0] for line in diagnose(managed)] == ["ok"]
    managed.must(UNINSTALL)
    assert (managed.cwd / ".git/config").read_text() == config
    assert not list(managed.cwd.glob(".git/*commit-guard*"))


def test_the_projects_hooks_run_from_whichever_folder_it_names(old_git, repo):
    events = ("pre-commit", "reference-transaction", "pre-push")
    for folder in (".githooks", "it's new", ".git/hooks"):
        record_calls(repo, folder, *events)
    repo.must(f"git config core.hooksPath .githooks && {INSTALL}")
    for folder, setting in [
        (".githooks", "core.hooksPath .githooks"),
        ("it's new", 'core.hooksPath "it\'s new"'),
        (".git/hooks", "--unset core.hooksPath"),
    ]:
        repo.must(f"git config {setting} && : > ~/calls")
        assert_silent(repo, "git commit -q --allow-empty -m Work && git push -q")
        calls = set((repo.home / "calls").read_text().splitlines())
        assert calls == {f"{folder}/{event}" for event in events}
    assert repo.run("git commit -q --allow-empty -m Work", HOOK_STATUS="1").returncode
    assert_refused(repo, COMMIT_LEAK)
    repo.must(INSTALL)
    assert repo.run("git config core.hooksPath").stdout == ""
    assert_refused(repo, COMMIT_LEAK)


def test_no_hook_is_lost_to_forwarding_or_to_its_removal(old_git, repo):
    record_calls(repo, ".githooks", "pre-flow-release")
    repo.must(f"git config core.hooksPath .githooks && {INSTALL}")
    record_calls(repo, ".git/commit-guard/hooks", "post-commit")  # as a hook manager would
    repo.must('"$(git rev-parse --git-path hooks)/pre-flow-release"')
    repo.must(f"{UNINSTALL} && git commit -q --allow-empty -m Work")
    calls = (repo.home / "calls").read_text().split()
    assert calls == [".githooks/pre-flow-release", ".git/commit-guard/hooks/post-commit"]
    assert not (repo.cwd / ".git/commit-guard").exists()


def test_a_project_that_includes_its_own_config(old_git, repo):
    repo.must(f"{MANAGERS['tracked']} && {INSTALL} && git config include.path ../.gitconfig")
    assert is_live(repo)
    repo.must("git config --file .gitconfig core.hooksPath other")
    assert diagnose(repo)[0][0] == "broken"
    repo.must(INSTALL)
    assert_refused(repo, COMMIT_LEAK)


def test_a_moved_clone_keeps_the_gate_and_the_projects_hooks(old_git, repo):
    repo.cwd = repo.cwd.rename(repo.root / 'odd [x] "y"')
    record_calls(repo, ".githooks", "pre-commit")
    repo.must(f"git config core.hooksPath .githooks && {INSTALL} && git worktree add -q ../tree")
    assert_refused(repo, COMMIT_LEAK, cwd=repo.root / "tree")
    repo.cwd = repo.cwd.rename(repo.root / "moved")
    assert_refused(repo, COMMIT_LEAK)
    assert repo.run("git commit -qm x", COMMIT_GUARD_SKIP="1", HOOK_STATUS="1").returncode
    repo.must("git worktree add -q ../later")
    assert_refused(repo, COMMIT_LEAK, cwd=repo.root / "later")


def test_a_committed_copy_of_the_gates_lines_checks_nothing_twice(old_git, gated):
    gated.must(f"cp -R .git/hooks .githooks && git config core.hooksPath .githooks && {INSTALL}")
    starts = count_python_starts(gated)
    gated.must(commit("a"))
    assert starts() == 1


@pytest.mark.registry
def test_a_work_tree_made_right_after_npm_install(old_git, repo):
    need("husky")
    repo.must(f"husky && {INSTALL} && husky && git worktree add -q ../tree", CLAUDECODE="1")
    assert_refused(repo, COMMIT_LEAK, cwd=repo.root / "tree")


@pytest.mark.registry
def test_a_fresh_clone_is_ready_for_husky(old_git, repo):
    need("husky")
    repo.must(f"mkdir .husky && {INSTALL} && husky")
    assert_guards(repo)


def test_a_hooks_path_that_only_the_main_work_tree_finds(old_git, repo):
    repo.must(f"git config core.hooksPath .git/hooks && {INSTALL} && git worktree add -q ../tree")
    assert_refused(repo, COMMIT_LEAK, cwd=repo.root / "tree")


def test_an_older_git_adds_the_hook_that_it_needs(old_git, repo, request):
    old_path = repo.env["PATH"]
    request.getfixturevalue("new_git")
    repo.must(INSTALL)
    assert not (repo.cwd / ".git/hooks/reference-transaction").exists()
    assert_refused(repo, COMMIT_LEAK, PATH=old_path)


GEMINI = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.hooksPath", "GIT_CONFIG_VALUE_0": ""}


def test_an_agent_that_empties_the_hooks_path(old_git, repo):
    (repo.home / ".gemini").mkdir()
    assert "Gemini CLI turns hook files off" in repo.must(INSTALL)
    assert "Gemini CLI turns hook files off" in repo.run("commit-guard doctor").stdout
    assert not is_live(repo, **GEMINI)
    assert_silent(repo, COMMIT_LEAK, **GEMINI)


def test_hooks_in_the_config_have_none_of_these_holes(new_git, repo):
    (repo.home / ".gemini").mkdir()
    assert "note" not in repo.must(f"{MANAGERS['tracked']} && {INSTALL}")
    assert is_live(repo, **GEMINI)
    assert_refused(repo, f"git clean -qfdx && {COMMIT_LEAK}", **GEMINI)


def test_a_container_that_shares_the_clone_uses_its_own_program(gated):
    gated.must("sed -i.bak 's|^python=|&/host|' .git/commit-guard/gate.sh")
    assert is_live(gated)
    assert_guards(gated)
    assert_silent(gated, commit("b"))
