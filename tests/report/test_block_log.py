"""The log of blocks."""

import json
import os
import time
from concurrent.futures import ProcessPoolExecutor

import pytest
from hook_support import LEAKY_COMMIT, ask
from in_process import must_here
from support import LEAK, TOKEN

from commit_guard.core.verdict import Verdict
from commit_guard.report import log


@pytest.fixture
def path(box, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(box.home / ".local/state"))
    return box.home / ".local/state/commit-guard/log.jsonl"


def block(place, call_id=None):
    log.log_block("claude", Verdict("deny", "", [("rule", str(place))], "/repo"), call_id)


def places():
    return [entry["place"] for entry in log.read_entries()]


def test_a_block_is_logged_privately_and_a_pass_is_not(repo, path):
    ask(repo, "gemini", "git commit --allow-empty -m Fine")
    assert not path.exists()
    repo.write("deploy.env", LEAK)
    ask(repo, "gemini", LEAKY_COMMIT)
    entry = json.loads(path.read_text())
    assert time.strptime(entry.pop("time"), "%Y-%m-%dT%H:%M:%SZ")
    assert entry == {
        "agent": "gemini",
        "repository": str(repo.cwd),
        "decision": "deny",
        "rule": "github-token",
        "place": "deploy.env:1",
    }
    assert [each.stat().st_mode & 0o777 for each in (path, path.parent)] == [0o600, 0o700]
    assert f"gemini  deny  github-token  {repo.cwd}  deploy.env:1" in must_here(repo, "log")


def test_names_are_masked_and_shown_inert(box, path):
    block(f"{TOKEN}\x1b[2J\n.txt:1")
    assert TOKEN not in path.read_text()
    assert must_here(box, "log").endswith("\\x1b[2J\\n.txt:1\n")


@pytest.mark.parametrize("spoil", [os.mkdir, os.mkfifo, lambda at: os.symlink("nowhere/x", at)])
def test_a_log_that_cannot_be_written_changes_no_verdict(repo, path, spoil):
    path.parent.mkdir(parents=True)
    spoil(path)
    repo.write("deploy.env", LEAK)
    assert ask(repo, "claude", LEAKY_COMMIT)[0] == "deny"


def test_its_size_is_bounded_and_the_newest_entries_stay(path, monkeypatch):
    monkeypatch.setattr(log, "FILE_BYTES", 1000)
    for number in range(100):
        block(number)
    assert sum(each.stat().st_size for each in path.parent.iterdir()) <= 2000
    assert places() == [str(number) for number in range(100 - len(places()), 100)]
    assert len(places()) > 7


def test_parallel_writers_lose_nothing(path):
    with ProcessPoolExecutor(4) as pool:
        list(pool.map(block, range(200)))
    assert sorted(map(int, places())) == list(range(200))


def test_two_hooks_on_one_call_are_logged_once(path):
    for call_id in ("first", "first", "second", None, None):
        block("a", call_id)
    assert len(places()) == 4


def test_a_line_cut_short_spoils_no_other(box, path):
    block("a")
    path.write_text(path.read_text() + '{"time": "20')
    block("b")
    block("c")
    assert places() == ["a", "b", "c"]
    shown = must_here(box, "log -n 2 --format json").splitlines()
    assert [json.loads(line)["place"] for line in shown] == ["b", "c"]


def test_the_summary_counts_skips_apart_from_blocks(box, path):
    block("a")
    log.write_entries("git", "/repo", [{"decision": "skip", "rule": "SKIP", "place": "push"}])
    blocked, skipped = must_here(box, "log --summary").split("\n\n")[1:]
    assert (blocked.split()[:3], skipped.split()[:4]) == (
        ["Blocked", "1", "rule,"],
        ["Skipped", "on", "purpose", "1"],
    )
