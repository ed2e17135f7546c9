"""What Git LFS uploads is read at every boundary, and named where it is absent."""

import gzip
import hashlib
import shutil

import pytest
from support import LEAK, github_token

import commit_guard as guard

needs_lfs = pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs git-lfs")


def stage_pointer(repo, path, content, storage="lfs", line_end="\n"):
    """As git-lfs does it. Returns the stored file."""
    name = hashlib.sha256(content).hexdigest()
    lines = ["version https://git-lfs.github.com/spec/v1", f"oid sha256:{name}"]
    repo.write(path, line_end.join([*lines, f"size {len(content)}", ""]))
    repo.must(f"git add {path}")
    return repo.write(f".git/{storage}/objects/{name[:2]}/{name[2:4]}/{name}", content)


def places(findings):
    return [(finding.rule, finding.place) for finding in findings]


def test_the_content_is_judged_and_only_its_new_lines_count(inside):
    stage_pointer(inside, "data.json", f"[\n{LEAK}\n".encode())
    for outcome in (guard.check_staged(), guard.scan(".")):
        assert places(outcome.findings) == [("github-token", "data.json:2")]
    inside.must("git commit -qm Data")
    stage_pointer(inside, "data.json", f"[\n{LEAK}\n{github_token(1)}\n".encode(), line_end="\r\n")
    assert places(guard.check_staged().findings) == [("github-token", "data.json:3")]


def test_an_archive_in_another_store_is_read_from_a_linked_work_tree(inside):
    stage_pointer(inside, "dump.gz", gzip.compress(LEAK.encode()), storage="elsewhere")
    inside.must("git config lfs.storage elsewhere; git commit -qm Dump; git worktree add -q ../w")
    outcome = guard.check_commits(inside.root / "w" / "src")
    assert places(outcome.findings) == [("github-token", "dump.gz")]


@pytest.mark.parametrize("damage", [lambda file: file.unlink(), lambda file: file.write_text("")])
def test_absent_content_is_named(inside, damage):
    damage(stage_pointer(inside, "data.json", LEAK.encode()))
    outcomes = [guard.check_staged(), guard.scan(".")]
    inside.must("git commit -qm Data")
    for outcome in (*outcomes, guard.check_commits()):
        assert (outcome.findings, places(outcome.warnings)) == ([], [("lfs-not-read", "data.json")])
    inside.must("git mv data.json moved.json")
    assert guard.check_staged().warnings == []


@pytest.mark.parametrize(("name", "blocks"), [("secrets", False), ("lfs-not-read", True)])
def test_absent_content_blocks_only_by_its_own_level(inside, name, blocks):
    inside.write(".commit-guard.toml", f'[levels]\n{name} = "block"')
    stage_pointer(inside, "data.json", b"clean").unlink()
    assert bool(guard.check_staged().findings) == blocks


def test_text_that_only_starts_as_a_pointer_is_read_as_it_is(inside):
    stage_pointer(inside, "data.json", b"clean")
    inside.must("echo $LEAK >>data.json && git add .")
    assert places(guard.check_staged().findings) == [("github-token", "data.json:4")]


def test_the_size_limit_counts_only_the_pointer(inside):
    inside.write(".commit-guard.toml", "[files]\nmax_size = 500\n")
    stage_pointer(inside, "data.json", b"[]\n" * 500)
    assert guard.check_staged().findings == guard.scan(".").findings == []


@needs_lfs
@pytest.mark.slow
def test_every_boundary_with_the_real_program(repo):
    repo.must("""
    git lfs install --local && git remote set-url origin "file://$PWD/../remote.git"
    git lfs track '*.json' && git add . && git commit -qm Track && git push -q
    echo $LEAK >data.json
    """)
    assert "data.json:1" in repo.hook("git add . && git commit -m Data")[1]
    repo.must("git add . && git commit -qm Data")
    assert "data.json:1" in repo.hook("git push")[1]
    assert "data.json:1" in repo.run("commit-guard ci --base origin/main").stdout
    repo.must("git init -q --bare ../server.git && git push -q --no-verify ../server.git HEAD:x")
    repo.must("git -C ../server.git update-ref -d refs/heads/x")
    update = f"{'0' * 40} {repo.must('git rev-parse HEAD').strip()} refs/heads/main\n"
    received = repo.run("commit-guard pre-receive", stdin=update, cwd=repo.root / "server.git")
    assert "lfs-not-read" in received.stdout + received.stderr
    repo.must("commit-guard install git")
    assert "data.json:1" in repo.run("git push").stderr
    repo.must("git reset -q --soft HEAD~")
    assert "data.json:1" in repo.run("git commit -m Data").stderr
