"""Whatever goes wrong, a new commit is refused, the rest of git works, and `doctor` tells."""

import os
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from gate_support import (
    COMMIT_LEAK,
    INSTALL,
    PLUMBING,
    SKIP,
    THEIRS,
    assert_refused,
    assert_silent,
    commit,
    diagnose,
    gate_files,
    history,
    is_live,
    snapshot,
)
from support import BASH, TOKEN

pytestmark = pytest.mark.slow

SCRIPT = ".git/commit-guard/gate.sh"
HOOK = ".git/hooks/reference-transaction"
NO_CONFIG_HOOKS = "git config --remove-section hook.commit-guard-commits 2>/dev/null || true"
NO_MESSAGE_HOOK = (
    "rm .git/hooks/prepare-commit-msg && git config hook.commit-guard-messages.enabled 0"
)
THE_REST = """
git fetch -q ../theirs main:theirs && git pull -q ../theirs main && git reset -q --hard HEAD~
git reset -q --hard HEAD@{1} && git checkout -qb other && git tag v1
echo x >> README.md && git stash -q && git stash pop -q && git gc -q
"""


def use_python(box, text):
    """Put a stand-in, or nothing, where the gate looks for Python."""
    path = box.root / "python"
    if text:
        box.write(path, f"#!/bin/sh\n{text}\n").chmod(0o755)
    box.must(f'sed -i.bak "s|^python=.*|python={path}|" {SCRIPT}')


def hide_program(box):
    folders = box.env["PATH"].split(os.pathsep)
    box.env["PATH"] = os.pathsep.join(
        it for it in folders if not shutil.which("commit-guard", path=it)
    )


def assert_sound(box):
    assert not list(box.cwd.rglob(".git/**/*.lock"))
    box.must("git fsck --strict --no-dangling && git status")


@pytest.mark.parametrize("python", ["", f'exec "{sys.executable}" -S "$@"'], ids=["all", "package"])
def test_the_program_was_removed(gated, python):
    gated.must(THEIRS)
    use_python(gated, python)
    hide_program(gated)
    assert_silent(gated, THE_REST)
    assert "the program is not on PATH" in gated.run("git push -q origin other").stderr
    assert "other" not in gated.must("git ls-remote origin")
    done = gated.run("git commit -qam x")
    assert done.returncode
    assert "Traceback" not in done.stderr
    gated.must(re.search("remove the gate: (.*)", done.stderr)[1], cwd=gated.home)
    assert_silent(gated, "git commit -qam x && git push -q origin other")


def test_a_broken_policy_refuses_commits_only(gated):
    gated.must(THEIRS)
    gated.write(".commit-guard.toml", "[alow]")
    assert_silent(gated, THE_REST)
    done = gated.run("git commit -qam x")
    assert done.returncode
    assert "unknown key 'alow'" in done.stderr
    assert SKIP in done.stderr
    assert_sound(gated)


@pytest.mark.parametrize("victim", ["python", "hook", "everything"])
def test_killing_the_gate_in_mid_check(gated, victim):
    """The real check is held by a policy file that is a pipe."""
    use_python(gated, f'echo $$ $PPID > ../ids; exec "{sys.executable}" "$@"')
    os.mkfifo(gated.cwd / ".commit-guard.toml")
    gated.must(f"echo more >> README.md && {NO_MESSAGE_HOOK}")
    state = "git ls-files --stage && git diff && git reflog && git for-each-ref"
    before = gated.must(state)
    command = [BASH, "-c", "exec git commit -qam x"]
    options = {"cwd": gated.cwd, "env": gated.env, "stderr": subprocess.DEVNULL}
    with (
        subprocess.Popen(command, start_new_session=True, **options) as git,
        open(gated.cwd / ".commit-guard.toml", "w"),  # returns once the check is reading
    ):
        python, hook = map(int, (gated.root / "ids").read_text().split())
        if victim == "everything":
            os.killpg(git.pid, signal.SIGINT)
        else:
            os.kill(python if victim == "python" else hook, signal.SIGKILL)
        assert git.wait(60)
    (gated.cwd / ".commit-guard.toml").unlink()
    assert gated.must(state) == before
    assert_sound(gated)
    assert_silent(gated, "git commit -qam x")


def test_commits_race_in_two_work_trees(gated):
    """Each check waits for the other to start, so they do overlap."""
    gated.must("git worktree add -q ../tree && mkdir ../started")
    meet = "touch ../started/$$; until [ $(ls ../started | wc -l) = 2 ]; do sleep 0.01; done"
    use_python(gated, f'{meet}; exec "{sys.executable}" "$@"')
    for theirs, status in ((COMMIT_LEAK, 128), (f"git reset -q --hard && {commit('b')}", 0)):
        gated.must("rm -f ../started/*")
        with ThreadPoolExecutor() as pool:
            other = pool.submit(gated.run, theirs, cwd=gated.root / "tree")
            gated.must("git commit -q --allow-empty -m Ours")
        assert other.result().returncode == status
    assert gated.must("git log --format=%s main").split() == ["Ours", "Ours", "Start"]
    assert gated.must("git log --format=%s tree").split() == ["b", "Start"]
    assert TOKEN not in history(gated)
    assert_sound(gated)


def test_a_broken_ref_hides_no_commit_and_blocks_no_checkout(gated):
    gated.must(commit("a"))
    gated.write(".git/refs/remotes/origin/broken", "1" * 40 + "\n")
    assert_silent(gated, "git checkout -q HEAD~ && git checkout -q -")
    assert_refused(gated, f"{PLUMBING} && git branch x $new")


@pytest.mark.parametrize("options", ["", "--agents-only"])
def test_doctor_proves_the_gate_and_touches_nothing(repo, options):
    assert [line[0] for line in diagnose(repo)] == ["advice"]
    repo.write(".git/hooks/pre-push", "#!/bin/sh\ntouch ~/ran\n").chmod(0o755)
    repo.must(f"{INSTALL} {options}")
    before = snapshot(repo.root)
    ((status, what, _),) = diagnose(repo)
    assert (status, "refused a made-up leak" in what) == ("ok", True)
    assert snapshot(repo.root) == before


FAULTS = {
    "deleted": (f"rm {HOOK}", "is missing"),
    "overwritten": (f"echo '#!/bin/sh' > {HOOK}", "was overwritten"),
    "exit-put-first": (f"sed -i.bak '1s/$/\\\nexit 0/' {HOOK}", "was overwritten"),
    "not-executable": (f"chmod -x {HOOK}", "not executable"),
    "redirected": ("mkdir other && git config core.hooksPath other", "core.hooksPath"),
    "switched-off": ("git config core.hooksPath /dev/null", "core.hooksPath"),
    "script-deleted": (f"rm {SCRIPT}", "gate.sh is missing"),
    "script-emptied": (f": > {SCRIPT}", "is damaged"),
}


@pytest.mark.parametrize(("damage", "cause"), FAULTS.values(), ids=FAULTS)
def test_doctor_finds_a_silent_failure_and_its_fix_works(gated, damage, cause):
    gated.must(f"{NO_CONFIG_HOOKS}\n{damage}")
    status, what, fix = diagnose(gated)[0]
    assert (is_live(gated), status) == (False, "broken")
    assert cause in what
    gated.must(fix)
    assert_refused(gated, COMMIT_LEAK)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (f"sed -i.bak 's/^set +eu/exit 0/' {SCRIPT}", "did not report a leak in a commit"),
        (f"sed -i.bak 's/^set +eu/exit 1/' {SCRIPT}", "refused a harmless commit"),
        ("sed -i.bak 's/^if /if false \\&\\& /' .git/hooks/pre-push", "a leak in a push"),
        (f"touch -t 203701010000 {SCRIPT}", "in the future"),
    ],
)
def test_doctor_finds_a_gate_that_only_looks_right(gated, damage, cause):
    gated.must(damage)
    status, what, fix = diagnose(gated)[0]
    assert status == "broken"
    assert cause in what
    gated.must(fix)
    assert [line[0] for line in diagnose(gated)] == ["ok"]


@pytest.mark.parametrize("name", ["commit-guard-commits", "reference-transaction"])
def test_doctor_finds_a_disabled_config_hook(new_git, repo, name):
    repo.must(f"{INSTALL} --global")
    assert not is_live(repo, ["-c", f"hook.{name}.enabled=false"])
    repo.must(f"git config hook.{name}.enabled false")
    ((status, what, fix),) = diagnose(repo)
    assert (status, name in what) == ("broken", True)
    repo.must(fix)
    assert [line[0] for line in diagnose(repo)] == ["ok"]


def test_doctor_finds_a_git_that_is_too_old(gated):
    real = gated.must("command -v git").strip()
    old = (
        f'#!/bin/sh\ncase "$*" in *version) echo git version 2.25.1 ;; *) exec {real} "$@"; esac\n'
    )
    gated.write("../old/git", old).chmod(0o755)
    path = f"{gated.root / 'old'}{os.pathsep}{gated.env['PATH']}"
    assert diagnose(gated, PATH=path)[0][:2] == ("broken", "git version 2.25.1 cannot run the gate")
    assert "needs git 2.28" in gated.run(INSTALL, PATH=path).stderr


def test_doctor_finds_that_the_program_is_gone(gated):
    use_python(gated, "")
    path = gated.env["PATH"]
    hide_program(gated)
    status, what, fix = diagnose(gated)[0]
    assert (is_live(gated), status, "python is missing" in what) == (False, "broken", True)
    gated.must(fix, PATH=path)
    assert_refused(gated, COMMIT_LEAK)


def test_doctor_does_not_vouch_for_an_edited_script(gated):
    gated.must("""sed -i "2i [ \\$PWD != $PWD ] || return 0" .git/commit-guard/gate.sh""")
    report = gated.must("commit-guard doctor")
    assert "was edited" in report
    assert "the git gate refused" not in report


def test_doctor_names_a_submodule_without_a_gate(gated):
    gated.must('git submodule -q add "$PWD/../remote.git" sub')
    assert [line[0] for line in diagnose(gated)] == ["ok", "advice"]


def test_is_live_follows_the_commands_environment_and_options(repo):
    assert (is_live(repo), gate_files(repo)) == (False, [])
    repo.must(f"{INSTALL} --agents-only\n{NO_CONFIG_HOOKS}")
    assert is_live(repo, CLAUDECODE="1")
    assert not is_live(repo)
    assert not is_live(repo, CLAUDECODE="1", COMMIT_GUARD_SKIP="1")
    assert not is_live(repo, ["-c", "core.hooksPath=/dev/null"], CLAUDECODE="1")
    files = gate_files(repo)
    assert {str(repo.cwd / path) for path in (SCRIPT, HOOK, ".git/hooks/pre-push")} <= {*files}


def test_a_passing_commit_imports_nothing_slow(gated):
    use_python(gated, f'exec "{sys.executable}" -X importtime "$@"')
    started = gated.must(f"{sys.executable} -X importtime -c pass 2>&1")
    imported = {*re.findall(r"\| +(\S+)\n", gated.must(f"{commit('a')} 2>&1"))}
    imported -= {*re.findall(r"\| +(\S+)\n", started)}
    assert "commit_guard.gate.commits" in imported
    assert not imported & {"typing", "dataclasses", "pathlib", "json", "argparse", "git", "shutil"}
