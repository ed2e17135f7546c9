"""For added lines, a commit's verdict equals that of `scan`, which reads every line."""

import base64
import random

import pytest
from detector_support import DEFAULT_POLICY, build, cases, findings_in, outcome_of, pem
from support import LEAK, TOKEN, random_text

import commit_guard as guard
from commit_guard.checks.secrets.screen import Screen
from commit_guard.core import hunks
from commit_guard.core.policy import Policy
from commit_guard.git.old_lines import OldLines

PADDING = "".join(f"line {number} of the text, which is plain\n" for number in range(40)).encode()
# Each has a start, and rows whose values are secrets only because of it.
TABLES = {
    "users.csv": ("name,email,password\n", "u{n},u{n}@corp.io,{value}\n"),
    "users.tsv": ("name\tpassword\n", "u{n}\t{value}\r\n"),
    "hosts.md": ("# Hosts\n\n| Host | Password |\n|--|--|\n", "| host{n} | {value} |\n"),
    "seed.sql": ("INSERT INTO users (\n  id,\n  password\n) VALUES\n", "({n}, '{value}'),\n"),
    "dump.sql": ("INSERT INTO users (id,password) VALUES ", "({n},'{value}'),"),
    "app.yaml": ("apiVersion: v1\nkind: Secret\nstringData:\n", '  entry{n}: "{value}"\n'),
}


def edited(path, old, new):
    old_lines = OldLines()
    old_lines.add(old)
    return list(old_lines.hunks_of(path, new))


def in_pieces(path, text, most):
    return list(hunks.whole_hunks(path, [text], most))


def verdict(findings):
    return {(each.rule, each.line, each.end_line, each.fingerprint) for each in findings}


def table(path, rows, with_value):
    start, row = TABLES[path]
    values = (random_text(20, seed=n) if n in with_value else "" for n in range(rows))
    return (
        start + "".join(row.format(n=n, value=value) for n, value in enumerate(values))
    ).encode()


def assert_screen_changes_nothing(path, old, new, monkeypatch, policy=DEFAULT_POLICY):
    screened = outcome_of(*edited(path, old, new), policy=policy)
    with monkeypatch.context() as patch:
        patch.setattr(Screen, "clears", lambda self, hunk: False)
        plain = outcome_of(*edited(path, old, new), policy=policy)
    assert verdict(screened.everything()) == verdict(plain.everything()), (path, new)
    return plain.findings


def test_each_kind_of_secret_is_found_whichever_of_its_lines_is_added(monkeypatch):
    """A finder that reaches further than the screen, and is not in FAR_KEYWORDS, fails here."""
    found = 0
    for path, template in cases("must_block.txt"):
        lines = (build(template)[0]).encode().splitlines(keepends=True)
        for at in {*range(min(len(lines), 14)), len(lines) - 1}:
            old = b"".join([*lines[:at], b"\n", *lines[at + 1 :]])
            found += len(assert_screen_changes_nothing(path, old, b"".join(lines), monkeypatch))
    assert found >= len(cases("must_block.txt"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_row_is_found_far_below_its_heading(encoding):
    for path in TABLES:
        old, new = (table(path, 200, rows).decode().encode(encoding) for rows in ((), [150]))
        scanned = outcome_of(*hunks.whole_hunks(path, [new])).findings
        assert len(scanned) == 1, path
        assert verdict(outcome_of(*edited(path, old, new)).findings) == verdict(scanned), path


@pytest.mark.parametrize("path", sorted(set(TABLES) - {"app.yaml"}))
def test_a_heading_holds_in_every_piece_of_a_large_file(path, monkeypatch):
    monkeypatch.setattr(hunks, "OVERLAP_BYTES", 200)
    rows = random.Random(path).sample(range(1500), 12)
    text = table(path, 1500, rows)
    pieces = in_pieces(path, text, 3000)
    assert len(pieces) > 3
    assert verdict(outcome_of(*pieces).findings) == verdict(findings_in(text, path))
    assert len(findings_in(text, path)) == 12


def test_a_row_added_to_a_later_piece_of_a_large_file_is_found():
    rows = hunks.HUNK_BYTES // 1000 + 50
    old = b"name,password,notes\n" + b"".join(b"u%d,,%0999d\n" % (n, 0) for n in range(rows))
    new = old + f"ops,{random_text(20)},\n".encode()
    committed = outcome_of(*edited("users.csv", [old], [new]))
    assert [finding.line for finding in committed.findings] == [rows + 2]
    assert committed.lines == 1


def test_a_table_may_start_anywhere_near_the_end_of_a_piece(monkeypatch):
    monkeypatch.setattr(hunks, "OVERLAP_BYTES", 100)
    for path in ("hosts.md", "seed.sql"):
        for blank_lines in range(420, 620, 3):
            text = b"\n" * blank_lines + table(path, 60, [59])
            (finding,) = outcome_of(*in_pieces(path, text, 600)).findings
            assert finding.line == text.count(b"\n")


def test_what_is_far_from_an_edit_still_counts(monkeypatch):
    block = base64.encodebytes(PADDING + f"\n{LEAK}\n".encode() + PADDING)
    edits = {
        "block": (block.replace(block[77:87], b"A" * 10), block),
        "key": (pem().replace(pem()[800:810], "A" * 10).encode(), pem().encode()),
        "line": tuple(PADDING.replace(b"\n", b";") * 2 + end for end in (b"", TOKEN.encode())),
    }
    for path, (old, new) in edits.items():
        assert assert_screen_changes_nothing(path, old, new, monkeypatch), path
    policy = Policy()
    policy.secrets["rules"] = [{"id": "acme", "pattern": r"#\d{3}", "keywords": ["acme"]}]
    old = b"ACME\n" + PADDING
    assert assert_screen_changes_nothing("a.txt", old, old + b"#123", monkeypatch, policy)


@pytest.mark.parametrize("encoding", ["ascii", "utf-16-le"])
def test_text_in_compressed_data_is_found(encoding):
    noise = random.Random(0).randbytes(30_000) + b"\0 "
    assert not outcome_of(*hunks.whole_hunks("a.bin", [noise * 2])).findings
    content = noise + f" {TOKEN} ".encode(encoding) + noise
    (finding,) = outcome_of(*hunks.whole_hunks("a.bin", [content])).findings
    assert finding.rule == "github-token"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("line", ["密码：{}", "Пароль: {}", "パスワード={}"])
def test_a_label_in_another_script_is_read_in_utf16(line, encoding):
    old = "\ufeff上海\r\n".encode(encoding)  # one of its letters holds the byte of a line break
    new = old + f"{line.format(random_text(14))}\r\n".encode(encoding)
    (finding,) = outcome_of(*edited("notes.txt", old, new)).findings
    assert finding.rule == "generic-password"
    (finding,) = outcome_of(*edited("notes.txt", old, old + f"\n{LEAK}\n".encode())).findings
    assert finding.rule == "github-token"


@pytest.mark.parametrize("seed", range(3))
def test_a_real_commit_is_refused_for_what_scan_finds_in_its_added_lines(inside, seed):
    chance, added_lines = random.Random(seed), {}
    texts = {path: table(path, 90, chance.sample(range(90), 9)) for path in TABLES}
    del texts["dump.sql"]  # it is one line
    for number, (path, template) in enumerate(chance.sample(cases("must_block.txt"), 40)):
        texts[f"{number}/{path}"] = PADDING + build(template, f"{seed}/{number}")[0].encode()
    for path, text in texts.items():
        lines = list(enumerate(text.splitlines(keepends=True), 1))
        unique = [number for number, line in lines if text.count(line) == 1]
        added_lines[path] = {*chance.sample(unique, len(unique) // 3), unique[-1]}
        inside.write(path, b"".join(line for at, line in lines if at not in added_lines[path]))
    inside.must("git add -f . && git commit -qm Old")
    for path, text in texts.items():
        inside.write(path, text)
    inside.must("git add -f .")
    scanned = [
        finding
        for finding in guard.scan(list(texts)).findings
        if added_lines[finding.path] & set(range(finding.line, finding.end_line + 1))
    ]
    assert len(scanned) > 25
    staged = guard.check_staged()
    assert verdict(staged.findings + staged.allowed) >= verdict(scanned) >= verdict(staged.findings)
    inside.must("git commit -qm New")
    assert verdict(guard.check_commits(".", "HEAD~..").findings) == verdict(staged.findings)
