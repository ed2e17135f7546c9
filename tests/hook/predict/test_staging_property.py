"""On random repositories and staging sequences, the predicted lines are the committed ones."""

import itertools
import os
import random
from collections import Counter

import pytest

from commit_guard.core.change import Hunk
from commit_guard.git.changes import commit_changes
from commit_guard.git.run import Git
from commit_guard.git.scratch import Scratch
from commit_guard.hook.predict import predict

SEEDS = range(int(os.environ.get("COMMIT_GUARD_TEST_SEEDS", "40")))
FILES = ["a.txt", "b.env", "src/c.txt", "src/deep/d.env", "'é x.txt'"]
PATHSPECS = [".", "src", "'*.env'", ". ':!*.txt'", *FILES]


class Author:
    """Writes steps. Each line that it writes is unique, so a file is never like another."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.numbers = itertools.count()

    def edit(self):
        file, line = self.random.choice(FILES), f"line{next(self.numbers)}"
        edits = [f"echo {line} > {file}", f"echo {line} >> {file}", f"echo {line} >> {file}"]
        if self.random.random() < 0.4:
            rule = self.random.choice(["*.env", "deep/"])
            edits += [f"rm -f {file}", f"echo '{rule}' >> .gitignore"]
        return self.random.choice(edits)

    def stage(self):
        pathspec = self.random.choice(PATHSPECS)
        return (
            self.random.choice(
                [
                    *("git add -A", "git add -u", "git add .", "(cd src && git add .)"),
                    *("git reset -q", f"git reset -q -- {pathspec}", "git reset -q --hard"),
                    f"git add {pathspec}",
                    f"git add -f {pathspec}",
                    f"git rm -qrf --cached --ignore-unmatch {pathspec}",
                    f"git rm -qrf --ignore-unmatch {pathspec}",
                    f"git restore --staged {pathspec}",
                    "git checkout -- .",
                    "git stash -q; git stash pop -q",
                    f"git checkout -qb topic{next(self.numbers)}",
                ]
            )
            + "; mkdir -p src/deep"
        )

    def commit(self):
        mode = self.random.choice(["", "", "-a", "-a", "--amend", "-a --amend", ".", "-i ."])
        return f"git commit -q --allow-empty -m m{next(self.numbers)} {mode}"

    def steps(self, count):
        return [self.random.choice([self.edit, self.edit, self.stage])() for _ in range(count)]


def added_lines(change):
    return Counter(
        (hunk.path, number, hunk.text.split(b"\n")[number - hunk.line])
        for hunk in change.contents
        if isinstance(hunk, Hunk)
        for lines in hunk.added
        for number in lines
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_predicted_lines_are_the_committed_lines(repo, monkeypatch, seed):
    author = Author(seed)
    steps = [*author.steps(seed % 6), author.commit()]
    if seed % 2:
        steps += [*author.steps(3), author.commit()]
    assert_predicted_as_committed(repo, monkeypatch, author, steps)


def assert_predicted_as_committed(repo, monkeypatch, author, steps):
    start = ["mkdir -p src/deep", *author.steps(5), "git add -A", author.commit(), *author.steps(6)]
    repo.run("\n".join(start))
    monkeypatch.setattr(os, "environ", repo.env)

    scratch = Scratch()
    try:
        _, predictions = next(predict("\n".join(steps), str(repo.cwd), scratch))
        predicted = [added_lines(change) for item in predictions for change in item.changes()]
    finally:
        scratch.remove()

    logged = [f"{s} && git rev-parse HEAD" if s.startswith("git commit") else s for s in steps]
    commits = repo.run("\n".join(logged)).stdout.split()
    actual = [added_lines(change) for change in commit_changes(Git(str(repo.cwd)), commits)]
    # Git makes no commit when a pathspec matches nothing.
    assert [*filter(None, predicted)] == [*filter(None, actual)], "\n".join(
        [*start, "# judged:", *steps]
    )
