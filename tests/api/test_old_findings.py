"""What the repository already holds does not block: moved values, the baseline, the allow list."""

import re

import pytest
from in_process import must_here, run_here
from support import LEAK, TOKEN, github_token, random_text

import commit_guard as guard

SAVE = "git add -A; git commit -qm Work"


def paths(outcome):
    return [finding.path for finding in outcome.findings]


@pytest.mark.parametrize(
    "script",
    [
        "grep GITHUB 'src/a ä.env' >new.env; sed -i /GITHUB/d src/a*.env",
        'echo "token: \\"$TOKEN\\"" >new.yaml',
        "cp wide.env copy.env",
        "cd src; cp a*.env b.env",
    ],
)
def test_a_value_that_the_parent_holds_may_move(inside, script):
    inside.write("src/a ä.env", f"A=1\n{LEAK}\n" + "B=2\n" * 20)
    inside.write("wide.env", f"KEY={github_token(5)}\r\n".encode("utf-16"))
    inside.must(f"{SAVE}; {script}; git add -A")
    outcome = guard.check_staged("src")
    assert (paths(outcome), outcome.allowed[0].allowed_by) == ([], "already committed")
    inside.must(SAVE)
    assert paths(guard.check_commits(".", "HEAD~..")) == []
    inside.must(f"echo K={github_token(1)} >other.env; git add -A")
    assert paths(guard.check_staged()) == ["other.env"]


def test_a_range_is_judged_by_its_base(inside):
    inside.must(f"echo $LEAK >a.env; {SAVE}; git rm -q a.env; {SAVE}; echo $LEAK >b.env; {SAVE}")
    inside.must(f"cp b.env c.env; {SAVE}")
    assert paths(guard.check_commits(".", "HEAD~3..")) == []
    assert paths(guard.check_commits(".", "HEAD~2..")) == ["b.env", "c.env"]


def test_many_values_may_move_at_once(inside):
    inside.write("a.env", "".join(f"K{n}={github_token(n)}\n" for n in range(100)))
    inside.must(f"{SAVE}; cp a.env b.env; echo K={github_token(-1)} >>b.env; git add -A")
    assert [finding.line for finding in guard.check_staged().findings] == [101]


def test_text_that_was_no_secret_is_not_held(inside):
    value = random_text(14) + "9aZ"
    inside.must(f"echo 'See build {value}' >notes.md; {SAVE}; echo DB_PASSWORD={value} >.env")
    inside.must("git add -A")
    assert paths(guard.check_staged()) == [".env"]


def test_the_baseline_makes_the_past_known_and_lets_nothing_back(inside):
    inside.must(f"""
    echo $LEAK >gone.env; {SAVE}; git rm -q gone.env; git commit -qm Remove -m "$TRAILER"
    echo K={github_token(1)} >kept.env; {SAVE}; git tag -am "$TRAILER" v1; git push -q
    echo K={github_token(2)} >>README.md
    """)
    audit = run_here(inside, "check --all").stdout
    assert audit.startswith("History holds 2 secrets (2 github-token) and 2 AI credits.")
    assert "The tree still has 1." in audit
    assert "It is still in the tree, at kept.env:1." in audit
    assert "rebase" not in audit
    assert "4 findings in history and 1 in today's files" in must_here(inside, "baseline")
    text = (inside.cwd / ".commit-guard/baseline").read_text()
    assert "  gone.env:1  github-token\n" in text
    assert TOKEN not in text
    assert paths(guard.scan(".")) == ["README.md"]  # it was never committed

    inside.write(".commit-guard/baseline", text.replace("\n", "\r\n").encode("utf-8-sig"))
    inside.must(f"git checkout README.md; {SAVE}; cp kept.env moved.env; {SAVE}")
    assert paths(guard.check_commits()) == paths(guard.scan(".")) == []
    assert not guard.write_baseline().in_history

    inside.must("echo $LEAK >gone.env; git add -A")
    assert paths(guard.check_staged()) == ["gone.env"]
    inside.must('git commit -qm Back -m "$TRAILER"')
    assert paths(guard.check_commits()) == ["gone.env", None]


def test_a_broken_baseline_is_named(inside):
    inside.write(".commit-guard/baseline", "# x\n<<<<<<< HEAD\n")
    with pytest.raises(guard.GuardError, match="baseline, line 2"):
        guard.scan_text(LEAK)


def test_entries_are_listed_and_pruned_and_the_audit_stays_clean(inside):
    inside.must(f"echo $LEAK >a.env; echo K={github_token(1)} >b.env; git add -A")
    gone, kept = (finding.fingerprint for finding in guard.check_staged().findings)
    inside.write(f".commit-guard/allowed/{kept}", "An entry of the first release\n")
    must_here(inside, f"allow {gone} --reason Sample")
    inside.must(SAVE)
    listed = must_here(inside, "allow --list")
    assert f"{gone}  github-token  a.env  Sample\n" in listed
    assert f"{kept}  An entry of the first release\n" in listed

    inside.must(f"git rm -q a.env; {SAVE}; git push -q")
    pruned = must_here(inside, "allow --prune")
    assert (gone in pruned, kept in pruned) == (True, False)
    assert paths(guard.check_commits()) == []
    assert paths(guard.scan_text(LEAK, "a.env")) == ["a.env"]


def test_advice_fits_the_case(inside):
    inside.must("echo $LEAK >>README.md; git add -A")
    assert ".gitignore" not in guard.check_staged().findings[0].remedy
    assert ".gitignore" not in guard.scan("README.md").findings[0].remedy
    inside.must("git reset -q --hard; mkdir -p tests/data")
    for number in range(6):
        inside.write(f"tests/data/{number}.env", f"K={github_token(number)}")
    inside.must("git add -A")
    report = run_here(inside, "check").stdout
    assert ".gitignore" in report
    inside.write(".commit-guard.toml", "[allow]\n" + re.search("paths = .*", report)[0])
    assert paths(guard.check_staged()) == []


def test_a_file_that_a_clean_filter_encrypts_is_scanned_as_git_stores_it(inside):
    inside.must("""
    git config filter.crypt.clean 'tr a-zA-Z0-9 x'
    echo 'prod.env filter=crypt' >.gitattributes
    echo 'plain.env filter=unset' >>.gitattributes; echo $LEAK | tee prod.env >plain.env
    """)
    assert paths(guard.scan(".")) == ["plain.env"]


def test_a_clean_filter_that_only_compresses_hides_nothing(inside):
    inside.must("""
    git config filter.pack.clean 'gzip -n' && echo 'prod.env filter=pack' >.gitattributes
    (echo $LEAK; seq 500) >prod.env && git add .
    """)
    assert inside.places("check")[0][0] == "prod.env"


def test_a_partial_clone_checks_local_work_and_names_what_an_audit_lacks(inside):
    from commit_guard.api.commits import outcome_of_commits
    from commit_guard.core.policy import Policy
    from commit_guard.git.run import Git

    inside.must(f"""
    echo 1 >>README.md; {SAVE}; git config uploadpack.allowFilter true
    git clone -q --filter=blob:none file://$PWD ../partial; cd ../partial; echo $LEAK >a; {SAVE}
    """)
    git = Git("../partial")
    commits = git.text("rev-list", "HEAD").split()
    assert paths(outcome_of_commits(git, commits, Policy(), is_local_work=True)) == ["a"]
    with pytest.raises(guard.GuardError, match="partial clone") as error:
        guard.check_commits("../partial")
    inside.must(str(error.value).rpartition(": ")[2], cwd=inside.root / "partial")
    assert paths(guard.check_commits("../partial")) == ["a"]


def test_the_baseline_takes_no_hidden_password_and_exempts_none(inside):
    password = f"DB_PASSWORD={random_text(14)}9aZ"
    inside.must(f"git update-index --skip-worktree README.md; echo {password} >README.md")
    assert guard.write_baseline().in_files == []
    inside.write(".commit-guard/baseline", f"# {password}\n")
    assert paths(guard.scan(".commit-guard")) == [".commit-guard/baseline"]
