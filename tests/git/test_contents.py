"""The files and added lines that are read from real git, for generated histories."""

import random
import sys
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import Sandbox

from commit_guard.core.change import Hunk
from commit_guard.core.errors import GuardError
from commit_guard.core.hunks import HUNK_BYTES
from commit_guard.git import blobs, changes, run
from commit_guard.git.changes import commit_changes, read_listing
from commit_guard.git.index import IndexDiff
from commit_guard.git.old_lines import OldLines
from commit_guard.git.run import Git

NAMES = [
    *(
        b"plain.txt",
        b"with space",
        b"ends in space ",
        b"-dash",
        b"b/inner",
        b"dev/null",
        b"a b/c d",
    ),
    *(b'quo"te', b"tab\tname", b"new\nline", b"back\\slash", "café ☕".encode(), b"latin\xe9"),
    *(b":(glob)*", b"Binary files differ", b"ends\r"),
]
ODD_STARTS = [
    *(b"", b"+", b"-", b" ", b"++ b/other", b"-- a/other", b"@@ -1 +1 @@", b"diff --git a/x b/x"),
    *(b"\\ No newline at end of file", b"Binary files a and b differ", b"\0", b"a\0b", b"\xff\xfe"),
    *(b"\r", b"\x0c", b"\xe2\x80\xa8", b"diff --cc x"),
]
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=8)
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs names that Windows forbids")


class History:
    """A bare repository, in which any bytes can be a name or a line."""

    def __init__(self, root):
        box = Sandbox(root)
        box.must("git init -q --bare history.git")
        self.git = Git(str(box.root / "history.git"), box.env)

    def commit(self, files, parents=(), message=b"Change\n"):
        script = b"reset refs/made\ncommit refs/made\ncommitter Dev <dev@example.org> 0 +0000\n"
        script += b"data %d\n%s\n" % (len(message), message)
        for word, parent in zip([b"from", b"merge", b"merge"], parents, strict=False):
            script += b"%s %s\n" % (word, parent.encode())
        script += b"deleteall\n"
        for name, content in files.items():
            quoted = b"".join(b"\\%03o" % byte for byte in name)
            script += b'M 644 inline "%s"\ndata %d\n%s\n' % (quoted, len(content), content)
        script = script.replace(b"refs/made\ncommitter", b"refs/made\nmark :1\ncommitter", 1)
        return self.git.text("fast-import", "--quiet", "--force", stdin=script + b"get-mark :1\n")

    def added(self, commit, files):
        (lines,) = [
            added_lines(change.contents, files) for change in commit_changes(self.git, [commit])
        ]
        return lines


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    return History(tmp_path_factory.mktemp("patches"))


def split(content):
    return content.removesuffix(b"\n").split(b"\n") if content else []


def only_hunks(contents):
    return [item for item in contents if isinstance(item, Hunk)]


def added_lines(contents, files):
    """Each added line's file and text. Checks that every line is where it is said to be."""
    found = set()
    for hunk in only_hunks(contents):
        name = hunk.path.encode("utf-8", "surrogateescape")
        lines = split(files[name])
        for number, text in enumerate(split(hunk.text), hunk.line):
            assert text == lines[number - 1]
            if hunk.adds(number, number):
                found.add((name, text))
    return found


def all_lines(*versions):
    return {
        (name, line)
        for files in versions
        for name, content in files.items()
        for line in split(content)
    }


class Author:
    """Writes lines that are all different, so that only one diff is right."""

    def __init__(self, random):
        self.random, self.count = random, 0

    def lines(self, most):
        first, self.count = self.count, self.count + self.random.randint(0, most)
        return [
            self.random.choice(ODD_STARTS) + b" %d" % number + self.random.choice([b"", b"", b"\r"])
            for number in range(first, self.count)
        ]

    def files(self):
        names = self.random.sample(NAMES, 4)
        padding = self.random.choice([[], [b"x" * 2500]])
        return {name: b"".join(x + b"\n" for x in padding + self.lines(30)) for name in names}

    def edit(self, files):
        edited = {}
        for name, content in files.items():
            lines = split(content)
            for _ in range(self.random.randint(0, 3)):
                at = self.random.randint(min(1, len(lines)), len(lines))
                lines[at : at + self.random.randint(0, 2)] = self.lines(3)
            edited[name] = b"".join(line + b"\n" for line in lines)
        return edited

    def drop_last_newline(self, files):
        name = self.random.choice(sorted(files))
        return files | {name: files[name] + b"last line"}


def chunks_of(size):
    return mock.patch.object(run, "CHUNK_BYTES", size)


@SEEDED
@given(st.randoms(use_true_random=True), st.sampled_from([3, 64, 1 << 18]))
def test_a_commit_adds_just_its_new_lines(history, random, size):
    author = Author(random)
    old = author.files()
    new = author.drop_last_newline(author.edit(old))
    first = history.commit(old)
    second = history.commit(new, [first], b"Subject\n\n+++ b/x\n@@ -1 +1 @@\n+caf\xc3\xa9\n")
    with chunks_of(size):
        read = commit_changes(history.git, [first, second])
        assert added_lines(next(read).contents, old) == all_lines(old)
        change = next(read)
        assert change.message == "Subject\n\n+++ b/x\n@@ -1 +1 @@\n+café\n"
        assert added_lines(change.contents, new) == all_lines(new) - all_lines(old)
        assert next(read, None) is None


@SEEDED
@given(st.randoms(use_true_random=True), st.sampled_from([7, 1 << 18]), st.integers(2, 3))
def test_a_merge_adds_only_what_no_parent_has(history, random, size, count):
    author = Author(random)
    base = author.files()
    root = history.commit(base)
    sides = [author.edit(base) for _ in range(count)]
    parents = [history.commit(side, [root], b"%d" % at) for at, side in enumerate(sides)]
    merged = author.drop_last_newline(
        author.edit({name: random.choice(sides)[name] for name in base})
    )
    merge = history.commit(merged, parents)
    expected = all_lines(merged) - all_lines(*sides)
    history.git.run("read-tree", merge)
    with chunks_of(size):
        assert history.added(merge, merged) == expected
        assert added_lines(IndexDiff(history.git, parents).contents(), merged) == expected


def test_a_merge_hides_nothing_behind_a_late_nul(history):
    start = b"x" * 9000 + b"\n"
    parents = [history.commit({b"f": start}, message=name) for name in (b"one", b"two")]
    merged = {b"f": start + b"\0hidden\n"}
    assert history.added(history.commit(merged, parents), merged) == {(b"f", b"\0hidden")}


def test_renaming_or_removing_adds_nothing(history):
    content = b"".join(b"line %d\n" % number for number in range(50))
    first = history.commit({b"old": content, b"gone": b"text\n"})
    new = {b"new name": content + b"more\n"}
    assert history.added(history.commit(new, [first]), new) == {(b"new name", b"more")}


def test_a_huge_file_comes_in_pieces_with_every_line(history):
    lines = [b"%d %s" % (number, b"v" * 1000) for number in range(3000)]
    files = {b"huge": b"\n".join(lines)}
    for change in commit_changes(history.git, [history.commit(files)]):
        hunks = only_hunks(change.contents)
    assert len(hunks) > 1
    assert max(len(hunk.text) for hunk in hunks) < 2 * HUNK_BYTES
    assert added_lines(hunks, files) == all_lines(files)


@pytest.mark.parametrize("separator", [b" ", b"."])
def test_each_value_of_a_huge_line_is_whole_in_some_piece(history, separator):
    values = [b"<%0100d>" % number for number in range(30_000)]
    commit = history.commit({b"f": b"first\n" + separator.join(values) + b"\n"})
    for change in commit_changes(history.git, [commit]):
        hunks = only_hunks(change.contents)
    assert max(len(hunk.text) for hunk in hunks) < 2 * HUNK_BYTES
    assert all(hunk.adds(2, 2) and hunk.line <= 2 for hunk in hunks)
    found = {value for hunk in hunks for value in hunk.text.replace(separator, b"\n").split(b"\n")}
    assert found >= set(values)


@SEEDED
@given(st.randoms(use_true_random=True), st.sampled_from([3, 64, 1 << 18]))
def test_an_index_adds_just_its_new_lines(history, random, size):
    author = Author(random)
    old = author.files()
    new = author.drop_last_newline(author.edit(old)) | {b"new file": b"\n".join(author.lines(9))}
    history.git.run("read-tree", history.commit(new))
    difference = IndexDiff(history.git, [history.commit(old)])
    with chunks_of(size):
        assert added_lines(difference.contents(), new) == all_lines(new) - all_lines(old)


def test_only_new_lines_count_in_a_file_of_many_pieces(history):
    content = b"".join(b"%0999d\n" % number for number in range(2500))
    first = history.commit({b"old": content})
    new = {b'a "new" name': b"first\n" + content + b"more"}
    added = history.added(history.commit(new, [first]), new)
    assert added == {(b'a "new" name', b"first"), (b'a "new" name', b"more")}


@pytest.mark.parametrize("kept_bytes, round_size", [(0, 100), (1 << 20, 100), (1 << 20, 3)])
def test_versions_that_commits_share_are_read_rightly(history, monkeypatch, kept_bytes, round_size):
    monkeypatch.setattr(blobs, "MOST_KEPT_BYTES", kept_bytes)
    monkeypatch.setattr(changes, "ROUND_SIZE", round_size)
    trees = [{b"a": text, b"b": text} for text in (b"1\n", b"1\n2\n", b"1\n", b"3\n1\n")]
    commits = []
    for files in trees:
        commits.append(history.commit(files, commits[-1:]))
    read = commit_changes(history.git, commits[::-1])
    assert added_lines(next(read).contents, trees[3]) == {(b"a", b"3"), (b"b", b"3")}
    next(read)  # a commit that is left unread disturbs no other
    assert added_lines(next(read).contents, trees[1]) == {(b"a", b"2"), (b"b", b"2")}
    assert added_lines(next(read).contents, trees[0]) == all_lines(trees[0])


def test_every_new_line_is_added_among_lines_that_repeat():
    """They differ only at their ends, so the comparison often matches in the wrong place."""
    chance = random.Random(0)

    def some_lines(most):
        choices = [b"", b"a", b"aa", b"a" * 300, b"a" * 299 + b"b", b"%d" % chance.randrange(999)]
        return chance.choices(choices, k=chance.randint(0, most))

    for _ in range(500):
        old = some_lines(40)
        new = old[:]
        for _ in range(chance.randint(0, 3)):
            at = chance.randint(0, len(new))
            new[at : at + chance.randint(0, 9)] = some_lines(3)
        before, after = (b"\n".join([b"start", *lines]) for lines in (old, new))
        after = after[: len(after) - chance.randint(0, 1)]
        hunk = compared(before, after)
        added = {line for number, line in enumerate(split(after), 1) if hunk.adds(number, number)}
        assert set(split(after)) - {b"", *split(before)} <= added
        ends = [0, *(place for span in hunk.new_spans for place in span), len(after)]
        for start, end in zip(ends[::2], ends[1::2], strict=True):
            assert all(line in before for line in after[start:end].split(b"\n"))


def compared(before, after):
    old_lines = OldLines()
    old_lines.add(before)
    (hunk,) = old_lines.hunks_of("f", after)
    return hunk


def test_moved_lines_are_old_and_only_the_edit_in_a_long_line_is_new():
    lines = [b"line %d\n" % number for number in range(2000)]
    assert compared(b"".join(lines), b"".join(lines[1500:] + lines[:1500])).added == []
    line = b"".join(lines).replace(b"\n", b";")
    hunk = compared(line, line.replace(b"line 700;", b"changed;"))
    ((start, end),) = hunk.new_spans
    assert (hunk.added, hunk.removed) == ([range(1, 2)], line)
    assert b"changed" in hunk.text[start:end]
    assert end - start < 1000


def test_a_merge_may_move_a_submodule(repo):
    repo.must("""
    point() { git update-index --add --cacheinfo "160000,$(printf "%040d" $1),lib"; }
    point 1 && git commit -qm one && git checkout -qb side HEAD~ && point 2 && git commit -qm two
    git merge -q --no-commit -s ours main && point 3 && commit-guard check && git commit -qm Merge
    """)
    assert repo.places("check --range HEAD") == []


@pytest.mark.parametrize(
    "output",
    [
        b"id\0author\0committer",
        b"id\0a\0c\0m\0\n:100644 100644 old new M",
        b"id\0a\0c\0m\0\n:100644 100644 old new R90\0source",
        b"id\0a\0c\0m\0\n:100644 old new M\0path",
        b"id\0a\0c\0m\0\n:\0path",
        b"",
    ],
)
def test_output_that_is_no_listing_is_an_error(output):
    with pytest.raises(GuardError):
        list(read_listing(iter(output.split(b"\0")), 1))
