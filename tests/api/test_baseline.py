"""The baseline never helps a secret out, and keeps what people write in it."""

from hashlib import sha256

import pytest
from in_process import must_here, run_here
from support import TOKEN, github_token

import commit_guard as guard
from commit_guard.checks.known_findings import parse_entry

SAVE = "git add -A; git commit -qm Work"
BASELINE = ".commit-guard/baseline"
HASH = sha256(TOKEN.encode()).hexdigest()[:20]


def stored(repo):
    path = repo.cwd / BASELINE
    return path.read_text() if path.exists() else ""


@pytest.mark.parametrize(
    "remote",
    ["", "git remote remove origin", "git update-ref refs/kept/1 $(git commit-tree -m x HEAD:)"],
    ids=["ahead", "no remote", "in a tool's own ref too"],
)
def test_an_unpushed_secret_is_never_recorded(inside, remote):
    inside.must(f"echo $LEAK >a.env; {SAVE}; {remote}")
    told = must_here(inside, "baseline")
    assert ("1 secret (1 github-token)" in told, "commit-guard fix" in told) == (True, True)
    assert stored(inside) == ""


def test_unpushed_credit_is_recorded_only_where_there_is_no_remote(inside):
    inside.must('git commit -q --allow-empty -m Work -m "$TRAILER"')
    assert guard.write_baseline().in_history == []
    inside.must("git remote remove origin")
    assert [finding.rule for finding in guard.write_baseline().in_history] == ["ai-co-author"]


def test_a_stored_entry_for_an_unpushed_secret_exempts_nothing_and_is_dropped(inside):
    commit = inside.must(f"echo $LEAK >a.env; {SAVE}; git rev-parse HEAD").strip()
    entries = f"{commit}  a.env:1  github-token\nfiles/{HASH}  a.env:1  github-token\n"
    inside.write(BASELINE, f"# Reviewed\n{entries}")
    inside.must(f"git rm -q a.env; {SAVE}; commit-guard install git")
    assert inside.run("git push -q").returncode == 1
    assert guard.check_commits(".", "origin/main..").findings
    assert guard.write_baseline().changes_file
    assert stored(inside) == "# Reviewed\n"


def test_a_secret_in_a_tag_is_recorded_without_its_hash(inside):
    inside.must('git tag -am "$LEAK" v1')
    guard.write_baseline()
    first = stored(inside)
    assert guard.check_commits().findings == []
    inside.must(f"rm {BASELINE}; git tag -fam GITHUB_TOKEN={github_token(1)} v1")
    guard.write_baseline()
    assert stored(inside) == first


def test_notes_survive_and_a_conflict_is_repaired(inside):
    inside.must(f"echo $LEAK >a.env; echo K={github_token(1)} >b.env; {SAVE}; git push -q")
    guard.write_baseline()
    *header, ours, in_files, theirs, last = stored(inside).splitlines()
    noted = [*header, "# SEC-12", f"{ours}  # revoked", in_files, theirs, last]
    conflict = [*noted[:4], "<<<<<<< HEAD", *noted[4:6], "=======", in_files, theirs, ">>>>>>> b"]
    inside.write(BASELINE, "\r\n".join([*conflict, last, "ask Pat"]).encode("utf-16"))
    assert "commit-guard baseline" in run_here(inside, "scan .").stderr
    assert "Repaired" in must_here(inside, "baseline")
    assert stored(inside).splitlines() == [*noted, "# ask Pat"]
    assert guard.check_commits().findings == guard.scan(".").findings == []
    assert not guard.write_baseline().changes_file


@pytest.mark.parametrize(
    ("line", "place"),
    [
        ("ab12  a.env:1  jwt # revoked  by Pat", "a.env:1"),
        ("ab12  a.env:1  jwt\t#SEC-12", "a.env:1"),
        ("  ab12 a.env:1 jwt # retyped", "a.env:1"),
        ("ab12  my notes #2.txt:1  jwt  ", "my notes #2.txt:1"),
        ("ab12  commit message, line 3  jwt# old", "commit message, line 3"),
    ],
)
def test_a_trailing_comment_does_not_disable_an_entry(line, place):
    assert parse_entry(line) == ("ab12", place, "jwt")


def test_pruning_keeps_what_a_sparse_checkout_or_an_unpushed_commit_needs(inside):
    inside.must(f"mkdir far; echo $LEAK >far/a.env; echo K={github_token(1)} >b.env")
    must_here(inside, "allow far/a.env:1 b.env:1")
    inside.must(f"{SAVE}; git rm -q b.env; {SAVE}; git sparse-checkout set src .commit-guard")
    assert must_here(inside, "allow --prune") == "Every entry is in use.\n"
    inside.must("git push -q")
    pruned = must_here(inside, "allow --prune")
    assert ("b.env" in pruned, "a.env" in pruned) == (True, False)


def test_a_baseline_outside_a_sparse_checkout_is_not_overwritten(inside):
    inside.write(BASELINE, "ab12  old.env:1  jwt\n")
    inside.must(f"echo $LEAK >a.env; {SAVE}; git push -q; git sparse-checkout set src")
    guard.write_baseline()
    staged = inside.must(f"git show :{BASELINE}")
    assert ("old.env" in staged, "a.env" in staged) == (True, True)
