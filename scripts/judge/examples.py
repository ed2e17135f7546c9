"""What the judge learns from: real values, made-up ones in real places, and the test cases."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from corpus import LABEL_LENGTH, labels
from detector_support import build, cases
from excerpts import ENGINE, Excerpt
from made_up import Maker

from commit_guard.checks.secrets import text as forms
from commit_guard.checks.secrets.judging import file_kinds
from commit_guard.checks.secrets.judging.features import features, is_live
from commit_guard.checks.secrets.judging.judge import Verdict
from commit_guard.checks.secrets.judging.randomness import randomness
from commit_guard.checks.secrets.text import KEY, PASSWORD, Candidate, Text

REAL, PLANTED, MOVED, LABELLED, CASE = "real", "planted", "moved", "labelled", "case"
# In these forms the value is surely a literal, so a weak password is one too.
SURE_FORMS = (forms.QUOTED, forms.SETTING, forms.POSITION, forms.REMOTE_URL, forms.QUERY)
CASE_SEEDS = range(100, 108)  # the tests draw with others


@dataclass
class Example:
    origin: str
    excerpt: Excerpt
    features: dict[str, float]
    is_secret: bool
    weight: float


def weighed(
    text: Text, candidates: Iterable[Candidate]
) -> list[tuple[Candidate, dict[str, float]]]:
    """The candidates that no exception drops, with their features."""
    verdicts = [Verdict(text, found) for found in candidates]
    left = [verdict for verdict in verdicts if not any(verdict.exceptions())]
    return [(one.candidate, features(text, one.candidate, one.value)) for one in left]


def real(excerpts: list[Excerpt]) -> Iterator[Example]:
    """Weak sample passwords are left out: to report one is neither right nor wrong."""
    known = labels()
    rows = [(excerpt, row) for excerpt in excerpts for row in weighed(*excerpt.read())[:1]]
    counts = Counter(excerpt.source for excerpt, _ in rows)
    for excerpt, (found, numbers) in rows:
        label = known.get(sha256(found.value).hexdigest()[:LABEL_LENGTH])
        weight = min(1, 30 / counts[excerpt.source]) ** 0.5
        if label != "sample":
            yield Example(REAL, excerpt, numbers, bool(label), weight * (1 if label else 3))


def planted(excerpts: list[Excerpt]) -> Iterator[Example]:
    """Made-up secrets in real places, and ordinary strings moved to the same places."""
    rare = {word: randomness(word.encode()) for word in rare_words(excerpts)}
    maker = Maker([word for word, bits in rare.items() if bits < 1])
    # Names, products and foreign words, which the letter model finds nearly random.
    odd_words = [word.encode() for word, bits in rare.items() if -1 < bits < 5]
    ordinary = ordinary_strings(excerpts)
    for excerpt in excerpts:
        text, candidates = excerpt.read()
        if not candidates:
            continue
        secrets = list(secrets_for(text, candidates[0], maker))
        for value, weight in maker.sample(secrets, min(3, len(secrets))):
            yield from with_value(excerpt, value.encode(), PLANTED, weight)
        if not is_live(text, candidates[0]):
            yield from with_value(excerpt, maker.choice(ordinary), MOVED, 1.0)
            if candidates[0].kind == PASSWORD and maker.random() < 0.5:
                yield from with_value(excerpt, maker.choice(odd_words), MOVED, 0.5)


def with_value(excerpt: Excerpt, value: bytes, origin: str, weight: float) -> Iterator[Example]:
    changed = replace(excerpt, value=value)
    for found, numbers in weighed(*changed.read())[:1]:
        if found.value == value:
            yield Example(origin, changed, numbers, origin == PLANTED, weight)


def ordinary_strings(excerpts: list[Excerpt]) -> list[bytes]:
    """Strings near the candidates that would reach the model, less ids and digests."""
    values = {excerpt.value for excerpt in excerpts}
    strings = {
        string
        for excerpt in excerpts
        for string in re.findall(
            rb"""(?<=[=:(,] ["'])[^\s"'`]{5,48}(?=["'])""", excerpt.before + excerpt.after
        )
    }
    text = Text(b"", "")
    return sorted(
        string
        for string in strings - values
        if randomness(string) < 10
        and not string.isdigit()
        and weighed(text, [Candidate(0, string, PASSWORD, forms.QUOTED)])
    )


def secrets_for(text: Text, place: Candidate, maker: Maker) -> Iterator[tuple[str, float]]:
    """What someone could have leaked in this place, and how much that counts."""
    if place.kind == KEY:
        yield maker.key(), 0.15
        return
    is_sure = place.form in SURE_FORMS
    is_translation = file_kinds.kind_of_file(text.path) == file_kinds.TRANSLATION
    yield maker.key(), 0.5
    yield maker.generated_password(), 1.0 if place.kind == PASSWORD else 0.3
    if place.form != forms.WORD_IN_CODE:
        yield maker.strong_choice(), 0.7 if place.kind == PASSWORD else 0.15
    if place.kind == PASSWORD and (is_sure or place.form == forms.CELL) and not is_translation:
        yield maker.weak_choice(), 0.1 if file_kinds.is_sample(text.path) else 0.4
        yield maker.short_password(), 0.5
        if is_live(text, place):
            yield maker.plain_words(), 2.0


def rare_words(excerpts: list[Excerpt]) -> list[str]:
    """Words that few projects use, since a password is seldom made of a programmer's words."""
    uses = {
        (word.decode(), excerpt.source)
        for excerpt in excerpts
        for word in re.findall(rb"(?<= )[a-z]{4,8}(?= )", excerpt.before + excerpt.after)
    }
    projects = Counter(word for word, _ in uses)
    return sorted(word for word, count in projects.items() if count <= 6)


def is_set_aside(repository: str) -> bool:
    """Whether its labelled lines are kept for scoring, as those of one repository in four are."""
    return sha256(repository.lower().encode()).digest()[0] % 4 == 0


def labelled(lines: Path) -> Iterator[Example]:
    """A line that is labelled true teaches its most random candidate, and a false one all."""
    for row in lines.read_bytes().splitlines():
        record = json.loads(row)
        if is_set_aside(record["repo"]):
            continue
        before = "".join(line + "\n" for line in record["before"]).encode()
        after = "\n".join(["", *record["after"], ""]).encode()
        excerpt = Excerpt(record["repo"], record["path"], before, record["line"].encode(), after)
        if record["kind"] in ("password", "generic", "url", "auth-header") or not record["secret"]:
            yield from within(excerpt, LABELLED, record["secret"], 4)


def test_cases() -> Iterator[Example]:
    for name, is_secret in (("must_block.txt", True), ("must_pass.txt", False)):
        for path, template in cases(name):
            drawn = dict.fromkeys(build(template, seed) for seed in CASE_SEEDS)
            for content, secret in drawn:
                before, value, after = content.partition(secret or content)
                # To be masked, a secret must also be found in text that is read as a .env file.
                for read_as in (path, ".env") if is_secret else (path,):
                    excerpt = Excerpt(
                        template, read_as, before.encode(), value.encode(), after.encode()
                    )
                    yield from within(
                        excerpt, CASE, is_secret, (5 if is_secret else 12) / len(drawn)
                    )


def within(excerpt: Excerpt, origin: str, is_secret: bool, weight: float) -> Iterator[Example]:
    text = Text(excerpt.before + excerpt.value + excerpt.after, excerpt.path)
    start, end = len(excerpt.before), len(excerpt.before + excerpt.value)
    inside = (found for found in ENGINE.candidates(text) if found.start < end and found.end > start)
    rows = sorted(weighed(text, inside), key=lambda row: -row[1]["randomness"])
    for _, numbers in rows[:1] if is_secret else rows:
        yield Example(origin, excerpt, numbers, is_secret, weight)
