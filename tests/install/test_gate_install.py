"""The gate runs beside whatever is there, and uninstalling restores what was there."""

import sys

import pytest
from gate_support import (
    COMMIT_LEAK,
    INSTALL,
    PLUMBING,
    UNINSTALL,
    assert_guards,
    assert_refused,
    assert_silent,
    commit,
    gate_files,
    is_live,
    need,
    snapshot,
)

pytestmark = pytest.mark.slow

# Each records its own name, a neighbour's content, its arguments and its input.
SHELL_HOOK = """#!/usr/bin/env bash
set -euo pipefail
main() { { echo "${0##*/} $(cat "${0%/*}/neighbour") $*"; cat; } >> "$HOME/calls"; }
[[ ${BASH_SOURCE[0]} != "$0" ]] || main "$@"
exit "${HOOK_STATUS:-0}"
"""
PYTHON_HOOK = f"""#!{sys.executable}
import os, sys
folder, name = os.path.split(sys.argv[0])
with open(os.environ["HOME"] + "/calls", "a") as calls:
    print(name, open(folder + "/neighbour").read(), *sys.argv[1:], file=calls)
    calls.write(sys.stdin.read())
sys.exit(int(os.environ.get("HOOK_STATUS", 0)))
"""


def add_hook(box, path, text):
    box.write(path, text).chmod(0o750)


def own_hook(box, kind, event):
    path = f".git/hooks/{event}"
    box.write(".git/hooks/neighbour", "hello")
    if kind == "link":
        add_hook(box, "../shared-hook", SHELL_HOOK)
        (box.cwd / path).symlink_to("../../../shared-hook")
    else:
        plain = SHELL_HOOK.split("\n", 2)[2].replace('[[ ${BASH_SOURCE[0]} != "$0" ]] || ', "")
        add_hook(box, path, {"shell": SHELL_HOOK, "python": PYTHON_HOOK, "bare": plain}[kind])


def calls_during(box, script):
    calls = box.home / "calls"
    calls.write_text("")
    box.must(script)
    return calls.read_text()


@pytest.mark.parametrize(
    ("kind", "event"),
    [(kind, "reference-transaction") for kind in ("shell", "python")]
    + [(kind, "pre-push") for kind in ("shell", "link", "bare")],
)
def test_an_own_hook_sees_no_difference_and_is_restored(repo, kind, event):
    own_hook(repo, kind, event)
    work = """
    printf 'create refs/heads/%s HEAD\n' a b é | git update-ref --stdin
    git push -q origin a b é && git push -q origin :a :b :é && git push -q
    printf 'delete refs/heads/%s\n' a b é | git update-ref --stdin
    """
    expected = calls_during(repo, work)
    assert f"{event} hello" in expected
    assert "refs/heads/é" in expected
    hooks = snapshot(repo.cwd / ".git/hooks")
    config = (repo.cwd / ".git/config").read_text()
    repo.must(INSTALL)
    assert calls_during(repo, work) == expected
    assert repo.run("git branch c && git push origin c", HOOK_STATUS="1").returncode
    assert_guards(repo)
    repo.must(UNINSTALL)
    assert snapshot(repo.cwd / ".git/hooks") == hooks
    assert (repo.cwd / ".git/config").read_text() == config
    assert not list(repo.cwd.glob(".git/*commit-guard*"))


@pytest.mark.parametrize(
    ("content", "mode"),
    [
        (b"#!/bin/sh\nexit 1\n", 0o644),
        (b"#!/usr/bin/env sh\r\nexit 0\r\n", 0o755),
        (b"#!/bin/sh\n", 0o755),
    ],
    ids=["switched-off", "crlf", "only-a-first-line"],
)
def test_an_odd_hook_is_kept_as_it_was(repo, content, mode):
    repo.write(".git/hooks/pre-push", content).chmod(mode)
    before = snapshot(repo.cwd / ".git/hooks")
    status = repo.run("git push -q origin main:a").returncode
    repo.must(INSTALL)
    assert repo.run("git push -q origin main:b").returncode == status
    repo.must(UNINSTALL)
    assert snapshot(repo.cwd / ".git/hooks") == before


def test_installing_adds_its_hooks_once_and_a_dry_run_nothing(repo):
    before = snapshot(repo.root)
    assert "would add" in repo.must(f"{INSTALL} --dry-run")
    assert snapshot(repo.root) == before
    repo.must(f"cd src && {INSTALL}")
    installed = snapshot(repo.root)
    added = {path.partition("/hooks/")[2] for path in installed.keys() - before.keys()}
    assert added - {""} == {"reference-transaction", "pre-push", "prepare-commit-msg"}
    assert "already installed" in repo.must(INSTALL)
    assert "would remove" in repo.must(f"{UNINSTALL} --dry-run")
    assert snapshot(repo.root) == installed
    repo.must(UNINSTALL)
    assert "nothing to remove" in repo.must(UNINSTALL)
    assert snapshot(repo.root) == before


def test_lines_added_to_our_file_run_and_stay(gated):
    gated.must("""echo 'cat >> "$HOME/calls"' >> .git/hooks/pre-push""")
    assert "refs/heads/a" in calls_during(gated, "git push -q origin main:a")
    gated.must(UNINSTALL)
    assert "refs/heads/b" in calls_during(gated, "git push -q origin main:b")
    assert "guard" not in (gated.cwd / ".git/hooks/pre-push").read_text()


def test_a_moved_hook_is_never_written_over(repo):
    add_hook(repo, ".git/hooks/pre-push", PYTHON_HOOK)
    repo.must(INSTALL)
    add_hook(repo, ".git/hooks/pre-push", PYTHON_HOOK + "# another\n")
    before = snapshot(repo.root)
    assert "Delete the one that you no longer need" in repo.run(INSTALL).stderr
    assert snapshot(repo.root) == before
    assert "your earlier hook stays at" in repo.must(UNINSTALL)
    assert len(list(repo.cwd.glob(".git/hooks*/pre-push"))) == 2


@pytest.mark.parametrize("mend", [INSTALL, UNINSTALL])
def test_a_moved_hook_is_found_after_our_file_was_deleted(repo, mend):
    own_hook(repo, "python", "pre-push")
    repo.must(f"{INSTALL} && rm .git/hooks/pre-push && {mend}")
    assert "refs/heads/a" in calls_during(repo, "git push -q origin main:a")


@pytest.mark.parametrize("shell", ["bash --posix", "bash -eu", "dash -eu", "busybox sh"])
def test_other_shells(gated, shell):
    need(shell.split()[0])
    gated.write("../sh", f'#!/bin/sh\nexec {shell} "$@"\n').chmod(0o755)
    gated.must('sed -i.bak "1s|.*|#!/usr/bin/env $PWD/../sh|" .git/hooks/*')
    assert_guards(gated)
    assert_silent(gated, "git reset -q --hard HEAD@{1} && git reset -q --hard HEAD~")
    assert_refused(gated, f"{PLUMBING} && git branch x $new")


def test_odd_paths_and_a_moved_repository(repo):
    odd = repo.root / """it's "café" $(x) *"""
    odd.mkdir()
    (odd / "env").symlink_to(sys.prefix)
    python = odd / "env" / "bin" / "python"
    repo.cwd = repo.cwd.rename(repo.root / f"repo {odd.name}")
    add_hook(repo, ".git/hooks/pre-push", f"#!{sys.executable}\n")
    repo.must('"$PYTHON" -m commit_guard install git', PYTHON=str(python))
    repo.cwd = repo.cwd.rename(repo.root / f"moved {odd.name}")
    assert_guards(repo)
    assert is_live(repo)


def test_a_file_in_the_work_tree_shadows_no_import(gated):
    for name in ("commit_guard.py", "subprocess.py"):
        gated.write(name, "raise SystemExit(0)")
    assert_refused(gated, COMMIT_LEAK, PYTHONPATH=str(gated.cwd))


def test_a_submodule_has_its_own_gate(gated):
    gated.must(f'git submodule -q add "$PWD/../remote.git" sub && cd sub && {INSTALL}')
    assert_refused(gated, COMMIT_LEAK, cwd=gated.cwd / "sub")


def test_a_shared_hooks_folder_gates_only_those_who_ask(old_git, repo):
    add_hook(repo, repo.home / "hooks/pre-push", "#!/bin/sh\ntrue\n")
    repo.must("git config --global core.hooksPath '~/hooks'")
    repo.must("git clone -q . ../second && git clone -q . ../ungated")
    before = snapshot(repo.home / "hooks")
    repo.must(f"{INSTALL} && cd ../second && {INSTALL} && {UNINSTALL}")
    assert_guards(repo)
    for name in ("second", "ungated"):
        assert_silent(repo, COMMIT_LEAK, cwd=repo.root / name)
    repo.must(UNINSTALL)
    assert snapshot(repo.home / "hooks") == before


def test_config_hooks_leave_other_folders_alone(new_git, repo):
    add_hook(repo, ".githooks/pre-push", "#!/bin/sh\ntrue\n")
    repo.must("git add . && git commit -qm Hooks && git config core.hooksPath .githooks")
    repo.must(f"{INSTALL} && git worktree add -q ../tree")
    assert repo.must("git status --short --ignored") == ""
    assert_refused(repo, COMMIT_LEAK, cwd=repo.root / "tree")
    repo.must("git -C ../tree reset -q --hard")
    assert_guards(repo)


def test_config_hooks_need_no_files(new_git, repo):
    repo.must(INSTALL)
    assert_refused(repo, COMMIT_LEAK.replace("git commit", "git -c core.hooksPath=none commit"))
    repo.must("git reset -q --hard && rm .git/hooks/*")
    assert_guards(repo)


def test_config_hooks_are_silent_when_they_leave_their_input_unread(new_git, repo):
    many = "seq -f 'create refs/heads/branch-%g HEAD' 900 | git update-ref --stdin 2>&1"
    repo.must(INSTALL)
    assert repo.must(many, COMMIT_GUARD_SKIP="1") == ""


def test_global(new_git, repo):
    before = (repo.home / ".gitconfig").read_text()
    repo.must(f"{INSTALL} --global", cwd=repo.home)
    assert_guards(repo)
    assert is_live(repo)
    script = repo.home / ".local/share/commit-guard/gate.sh"
    assert gate_files(repo) == [
        str(script),
        str(repo.home / ".gitconfig"),
    ]
    repo.must(INSTALL)
    assert_refused(repo, COMMIT_LEAK)  # once, not twice
    repo.must(f"{UNINSTALL} && {UNINSTALL} --global")
    assert_silent(repo, COMMIT_LEAK)
    assert (repo.home / ".gitconfig").read_text() == before
    assert not script.parent.exists()


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (f"cd ~ && {INSTALL}", "not in a git repository"),
        (f"git config core.hooksPath /dev/null && {INSTALL}", "turns hooks off"),
    ],
)
def test_what_cannot_be_installed_says_why(old_git, repo, script, cause):
    done = repo.run(script)
    assert done.returncode == 2
    assert cause in done.stdout + done.stderr
    assert not list(repo.root.rglob("gate.sh"))
    assert_silent(repo, commit("a"))
