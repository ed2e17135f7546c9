"""Each fault gives the right verdict or a refusal that names it, and leaves nothing behind."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import LEAK

COMMIT = "git add -A && git commit -m x"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and owners")


@pytest.fixture(autouse=True)
def leaves_no_scratch_file(repo):
    folder = repo.root / "tmp"
    folder.mkdir()
    repo.env["TMPDIR"] = str(folder)
    yield
    assert list(folder.iterdir()) == []


def assert_refused_for(repo, cause, **env):
    decision, reason = repo.hook(COMMIT, **env)
    assert decision == "deny"
    assert cause in reason
    for harmless in ("ls", "git add . && echo commit", "git frobnicate"):
        assert repo.hook(harmless, **env) == ("pass", "")


def assert_cannot_check(repo, cause, **env):
    done = repo.run("commit-guard check", **env)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_git_is_missing(repo):
    path = os.path.dirname(sys.executable)
    if shutil.which("git", path=path):
        pytest.skip("git is installed beside Python")
    assert_refused_for(repo, "git was not found", PATH=path)
    assert_cannot_check(repo, "git was not found", PATH=path)


def test_the_index_is_corrupt(repo):
    repo.write(".git/index", "garbage" * 20)
    assert_refused_for(repo, "index")
    assert_cannot_check(repo, "index")


def test_the_config_is_corrupt(repo):
    repo.write(".git/config", "[core")
    assert_refused_for(repo, "bad config")


def test_the_index_is_locked(repo):
    lock = repo.write(".git/index.lock", "")
    assert repo.hook(COMMIT) == ("pass", "")
    repo.write("a", LEAK)
    assert "github-token" in repo.hook(COMMIT)[1]
    assert lock.exists()


def test_the_temporary_folder_is_unusable(repo):
    assert_refused_for(repo, "temporary folder", TMPDIR=str(repo.cwd / "README.md"))


@pytest.mark.parametrize(
    ("options", "cause"), [("size=64k", "No space left"), ("ro", "Read-only file system")]
)
def test_the_temporary_folder_is_full_or_read_only(repo, options, cause):
    mount = f'mount -t tmpfs -o {options} none "$TMPDIR"'
    if repo.run(f"unshare -rm {mount}").returncode:
        pytest.skip("cannot mount a file system in a namespace")
    repo.write("large", os.urandom(1 << 20))
    script = f'{mount}; commit-guard hook claude; ls -A "$TMPDIR" >&2'
    done = repo.run(f"unshare -rm sh -c '{script}'", stdin=event(repo))
    assert json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert cause in done.stdout
    assert done.stderr == ""


def test_the_repository_is_someone_elses(repo):
    env = {}
    if os.name == "posix" and os.geteuid() == 0:
        repo.must("chown -R 12345 .")
    else:
        env["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
    assert_refused_for(repo, "dubious ownership", **env)
    assert_cannot_check(repo, "dubious ownership", **env)


def test_a_partial_clone_is_checked_without_fetching(repo):
    repo.must("echo new > README.md && git commit -qam New && git push -q")
    repo.must("git -C ../remote.git config uploadpack.allowFilter true")
    repo.must('git clone -q --filter=blob:none "file://$PWD/../remote.git" ../partial')
    repo.cwd = repo.root / "partial"
    packs = repo.must("ls .git/objects/pack")
    repo.write("README.md", LEAK)
    assert "github-token  README.md:1" in repo.hook(COMMIT)[1]
    # This needs the first README, which the clone lacks.
    decision, reason = repo.hook("git commit -a --amend -m x")
    assert (decision, "could-not-check" in reason) == ("deny", True)
    assert repo.must("ls .git/objects/pack") == packs


def event(repo):
    call = {"tool_name": "Bash", "tool_input": {"command": COMMIT}}
    return json.dumps({"hook_event_name": "PreToolUse", "cwd": str(repo.cwd)} | call)


def stall_git_add(repo):
    repo.write(".gitattributes", "a filter=slow\n")
    repo.write("a", "text")
    repo.must("git config filter.slow.clean 'touch ../started; exec sleep 5 2>/dev/null'")


@posix_only
def test_being_terminated(repo):
    stall_git_add(repo)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    argv = [sys.executable, "-m", "commit_guard", "hook", "claude"]
    with subprocess.Popen(argv, cwd=repo.cwd, env=repo.env, **pipes) as hook:
        hook.stdin.write(event(repo))
        hook.stdin.close()
        while not (repo.root / "started").exists() and hook.poll() is None:
            time.sleep(0.01)
        hook.send_signal(signal.SIGTERM)
        assert "the check was interrupted" in hook.stdout.read()


@posix_only
def test_the_deadline_ends_a_stalled_git(repo):
    stall_git_add(repo)
    decision, reason = repo.hook(COMMIT, COMMIT_GUARD_DEADLINE="1")
    assert (decision, "did not finish" in reason) == ("deny", True)


@posix_only
def test_a_stalled_git_refuses_no_command_that_makes_no_commit(repo):
    stall_git_add(repo)
    assert repo.hook("git add -A && pre-commit run", COMMIT_GUARD_DEADLINE="1") == ("pass", "")
    assert not (repo.root / "started").exists()


@posix_only
def test_the_deadline_ends_a_teams_slow_pattern(repo):
    repo.write(".commit-guard.toml", "[[secrets.rules]]\nid = 'slow'\npattern = '(a|aa)+[^a]$'\n")
    repo.must(COMMIT)
    repo.write("a", "a" * 100 + "bb")
    decision, reason = repo.hook(COMMIT, COMMIT_GUARD_DEADLINE="1")
    assert (decision, "did not finish" in reason) == ("deny", True)


@pytest.mark.slow
def test_twenty_hooks_at_once(repo):
    repo.must("echo $LEAK > bad && echo fine > good")
    commands = [f"git add {name} && git commit -m x" for name in ("bad", "good") * 10]
    with ThreadPoolExecutor(20) as pool:
        assert [verdict[0] for verdict in pool.map(repo.hook, commands)] == ["deny", "pass"] * 10
    assert repo.must("git status --short") == "?? bad\n?? good\n"


@pytest.mark.parametrize("options", ["--object-format=sha256", "--separate-git-dir='../a:b \"c\"'"])
def test_unusual_repositories(repo, options):
    repo.cwd = repo.root / "other"
    repo.cwd.mkdir()
    repo.must(f"git init -q {options} . && echo a > a && git add a && git commit -qm a")
    assert repo.hook(f"echo b > b && {COMMIT} && git rm -q a && {COMMIT}") == ("pass", "")
    repo.write("a", LEAK)
    assert "github-token  a:1" in repo.hook(COMMIT)[1]


@pytest.mark.skipif(not os.access("/dev/shm", os.W_OK), reason="needs Linux's folder in memory")
def test_a_repository_in_memory_is_not_taken_for_a_device(repo):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        repo.cwd = Path(folder)
        repo.must('git init -q && echo "$LEAK" > .git/notes')
        assert repo.hook(f"echo clean > a && {COMMIT}") == ("pass", "")
        assert "github-token  a:1" in repo.hook(f"cat .git/notes > a && {COMMIT}")[1]
