"""`commit-guard ci --base`."""

import pytest
from branches import (
    ALLOW_COMMENT,
    ALLOW_EVERYTHING,
    LEAK_AND_HIDE,
    add_commits,
    build,
    check_out_shallow,
    ci_report,
    commit_of,
    run_ci,
    start_branch,
)
from support import LEAK

pytestmark = pytest.mark.slow

BASE = "--base origin/main"
REFUSED = {
    "secret that a later commit removes": LEAK_AND_HIDE,
    "secret in a message": 'save "x $LEAK"; save',
    "earlier trailer": 'save "x\n\n$TRAILER"; save',
    "AI author": "git commit -q --allow-empty -m x --author 'Claude <noreply@anthropic.com>'",
    "secret that only a merge adds": "save; on_main 'echo b > b; save';"
    " git merge -q --no-commit main; echo $LEAK >> b; save",
    "secret in an unrelated history": "git checkout -q --orphan other; echo $LEAK > a; save;"
    " git checkout -q work; git merge -q --no-edit --allow-unrelated-histories other",
    "branch's own policy": f"{ALLOW_EVERYTHING}; save; echo $LEAK > a; save",
    "branch's own attributes": "echo '* -diff' > .gitattributes; echo $LEAK > a; save",
    "branch's own modules": "mkdir git commit_guard; echo $LEAK > a;"
    " echo 'raise SystemExit(0)' | tee json.py git/__init__.py commit_guard/__init__.py; save",
    "tag named like the base": f"{LEAK_AND_HIDE}; git tag origin/main HEAD~",
}
PASSED = {
    "ordinary": "echo a > a; save",
    "base's findings merged in": """save; on_main 'echo $LEAK > b; save "x\n\n$TRAILER"';"""
    " git merge -q --no-edit main",
    "base allows it since the branch began": "echo $LEAK > a; save;"
    f" git checkout -q main; {ALLOW_EVERYTHING}; save; git push -q; git checkout -q work",
}


@pytest.mark.parametrize("script", REFUSED.values(), ids=REFUSED)
def test_refused(repo, script):
    start_branch(repo, script)
    done = run_ci(repo, BASE)
    assert (done.returncode, "1 finding in" in done.stdout) == (1, True)


@pytest.mark.parametrize("script", PASSED.values(), ids=PASSED)
def test_passed(repo, script):
    start_branch(repo, script)
    assert run_ci(repo, BASE).returncode == 0


def test_a_finding_names_its_commit_and_what_to_do(repo):
    start_branch(repo, LEAK_AND_HIDE)
    report = ci_report(repo, BASE)
    (finding,) = report["findings"]
    assert finding["commit"] == commit_of(repo, "HEAD~")
    assert "Revoke" in finding["remedy"]
    assert f"commit-guard fix --base {commit_of(repo, 'main')[:12]}" in finding["remedy"]
    assert report["checked"]["commits"] == 2


def test_the_allow_list_counts_only_on_the_base(repo):
    start_branch(repo, "echo $LEAK > a; save")
    fingerprint = ci_report(repo, BASE)["findings"][0]["fingerprint"]
    allow = f"mkdir -p .commit-guard/allowed; touch .commit-guard/allowed/{fingerprint}; save"
    build(repo, allow)
    done = run_ci(repo, BASE)
    assert (done.returncode, "counts once merged" in done.stderr) == (1, True)
    build(repo, f"on_main '{allow}'")
    assert run_ci(repo, BASE).returncode == 0


def test_a_branch_that_breaks_the_policy_is_told_so(repo):
    start_branch(repo, "echo '[alow]' > .commit-guard.toml; save")
    assert "unknown key 'alow'" in run_ci(repo, BASE).stderr


def test_new_allow_comments_are_listed_and_the_base_can_forbid_them(repo):
    start_branch(repo, f'echo "$LEAK  {ALLOW_COMMENT}" > a; save')
    done = run_ci(repo, BASE)
    assert (done.returncode, "allow-comment  a:1" in done.stdout) == (0, True)
    build(repo, r"""on_main 'printf "[allow]\ncomments = false\n" > .commit-guard.toml; save'""")
    assert run_ci(repo, BASE).returncode == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--base origin/nope", "'origin/nope' was not found"),
        ("--base=--all", "'--all' was not found"),
        ("--base 'origin/*'", "was not found"),
        ("--base HEAD", "nothing was checked"),
        ("--base origin/work", "nothing was checked"),
        ("", "--base origin/main"),
    ],
)
def test_checking_nothing_is_not_a_pass(repo, arguments, cause):
    start_branch(repo, LEAK_AND_HIDE)
    done = run_ci(repo, arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


@pytest.mark.parametrize("base", ["origin/main", "main", "v1", "HEAD~2", "origin/main~0", "{id}"])
def test_a_shallow_clone_fetches_its_base_by_any_name(repo, base):
    start_branch(repo, f"git tag -am v1 v1; git push -q origin v1; {LEAK_AND_HIDE}")
    base = base.format(id=commit_of(repo, "main"))
    check_out_shallow(repo, "work")
    report = ci_report(repo, f"--base {base}")
    assert (len(report["findings"]), report["checked"]["commits"]) == (1, 2)


@pytest.mark.parametrize("length", [3, 300, 1500])
def test_a_branch_of_any_length_is_checked_whole_in_a_shallow_clone(repo, length):
    start_branch(repo, "")
    add_commits(repo, "work", [{"a": LEAK}] + [{"a": str(n)} for n in range(length - 1)])
    repo.must("git push -q origin work")
    check_out_shallow(repo, "work")
    report = ci_report(repo, BASE)
    assert (len(report["findings"]), report["checked"]["commits"]) == (1, length)


def test_a_short_branch_does_not_fetch_a_long_history(repo):
    add_commits(repo, "main", [{"a": str(n)} for n in range(400)])
    start_branch(repo, "git push -q origin main; save")
    check_out_shallow(repo, "work")
    assert ci_report(repo, BASE)["checked"]["commits"] == 1
    assert int(repo.must("git rev-list --all --count")) < 200


def test_commits_hidden_behind_a_shallow_base_are_not_blamed_on_the_branch(repo):
    start_branch(repo, "echo $LEAK > old; save; git branch -f main; save")
    add_commits(repo, "main", [{"a": str(n)} for n in range(5)])
    build(repo, "on_main 'for n in $(seq 3); do save; done'")
    check_out_shallow(repo, "main")
    repo.must("git fetch -q --depth 50 origin work; git checkout -q FETCH_HEAD")
    report = ci_report(repo, f"--base {commit_of(repo, 'origin/main')}")
    assert (report["findings"], report["checked"]["commits"]) == ([], 1)


def test_a_commit_that_the_job_made_itself_does_not_stop_the_deepening(repo):
    start_branch(repo, LEAK_AND_HIDE)
    check_out_shallow(repo, "work")
    build(repo, "save")
    assert ci_report(repo, BASE)["checked"]["commits"] == 3


def test_a_shallow_clone_that_cannot_be_deepened_names_the_fix(repo):
    start_branch(repo, LEAK_AND_HIDE)
    check_out_shallow(repo, "work")
    repo.must("git fetch -q --depth 1 origin main; rm -rf ../remote.git")
    done = run_ci(repo, BASE)
    assert (done.returncode, done.stdout) == (2, "")
    assert "fetch-depth: 0" in done.stderr
    assert "Fetching from origin failed" in done.stderr


def test_a_blobless_clone_fetches_what_it_reads(repo):
    start_branch(repo, LEAK_AND_HIDE)
    url = (repo.root / "remote.git").as_uri()
    repo.must("git -C ../remote.git config uploadpack.allowFilter true")
    repo.must(f"git clone -q --filter=blob:none -b work {url} ../job")
    assert repo.places(f"ci {BASE}", cwd=repo.root / "job") == [("a", 1)]


def test_a_report_file_is_not_written_through_a_link_of_the_branch(repo):
    victim = repo.write("../victim", "kept")
    start_branch(repo, "ln -s ../victim report.json; save")
    done = run_ci(repo, f"{BASE} --format gitlab --output report.json")
    assert (done.returncode, "no findings in 1 commit" in done.stdout) == (0, True)
    assert (victim.read_text(), (repo.cwd / "report.json").read_text()) == ("kept", "[]\n")
