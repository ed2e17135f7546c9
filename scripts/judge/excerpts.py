"""The places in real repositories where the engine sees a candidate."""

from __future__ import annotations

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from corpus import INSTALLED, git, listed_commit, scratch_clone

from commit_guard.checks.secrets.engine import Engine
from commit_guard.checks.secrets.judging.judge import Verdict
from commit_guard.checks.secrets.text import Candidate, Text

ENGINE = Engine()
COMMITS = 80  # of each history, evenly spread
MOST_WEIGHED, MOST_OTHERS = 300, 50  # of each repository, so that none outweighs the rest
LARGEST_FILE = 3_000_000
BEFORE, AFTER = 500, 300


@dataclass(frozen=True)
class Excerpt:
    """A candidate's value, and the text on each side. `source` is its repository."""

    source: str
    path: str
    before: bytes
    value: bytes
    after: bytes

    def read(self) -> tuple[Text, list[Candidate]]:
        """The candidates that start at the value."""
        text = Text(self.before + self.value + self.after, self.path)
        return text, [found for found in ENGINE.candidates(text) if found.start == len(self.before)]


def added_texts(repository: Path) -> Iterator[tuple[str, bytes]]:
    """Each text file of the tree, and the hunks that a sample of the commits add."""
    head = listed_commit(repository)
    commits = git(repository, "rev-list", "--no-merges", head).decode().split()
    sample = commits[:: max(1, len(commits) // COMMITS)][:COMMITS]
    paths = ["--", *(f":(exclude,glob)**/{folder}/**" for folder in INSTALLED)]
    with scratch_clone(repository, head) as clone:
        nothing = git(clone, "hash-object", "-t", "tree", "/dev/null").decode().strip()
        yield from hunks(git(clone, "diff-tree", "-p", nothing, head, *paths))
        options = ("--format=", "--no-renames", "--diff-filter=AM")
        yield from hunks(git(clone, "show", *options, *sample, *paths))


def hunks(patch: bytes) -> Iterator[tuple[str, bytes]]:
    for file in patch.split(b"\ndiff --git "):
        heading, _, body = file.partition(b"\n@@ ")
        _, has_path, path = heading.rpartition(b"\n+++ b/")
        if has_path and len(body) <= LARGEST_FILE:
            for hunk in body.split(b"\n@@ "):
                kept = re.sub(rb"\n-.*", b"", b"\n" + hunk.partition(b"\n")[2])
                yield (
                    path.decode(errors="replace").strip(),
                    re.sub(rb"\n[+ ]", b"\n", kept)[1:] + b"\n",
                )


def excerpts_of(source: str, texts: Iterable[tuple[str, bytes]]) -> list[Excerpt]:
    """One for each value. Those that rules drop are kept too, as places to plant secrets in."""
    weighed: dict[bytes, Excerpt] = {}
    others: dict[tuple[bytes, str, str], Excerpt] = {}
    for path, data in texts:
        text = Text(data, path)
        for found in ENGINE.candidates(text):
            before = data[max(0, found.start - BEFORE) : found.start]
            value, after = data[found.start : found.end], data[found.end : found.end + AFTER]
            excerpt = Excerpt(source, path, before, value, after)
            if value in weighed or not any(Verdict(text, found).exceptions()):
                weighed.setdefault(value, excerpt)
            else:
                others.setdefault((found.name, found.form, text.suffix), excerpt)
    return at_most(MOST_WEIGHED, weighed.values()) + at_most(MOST_OTHERS, others.values())


def at_most(count: int, excerpts: Iterable[Excerpt]) -> list[Excerpt]:
    listed = list(excerpts)
    return random.Random(0).sample(listed, min(count, len(listed)))
