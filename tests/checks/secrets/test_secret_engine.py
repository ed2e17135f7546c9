"""The engine on any input: the same without the automaton, never crashing, and linear."""

import random
import re
import sys
import time

import pytest
from detector_support import build, cases, findings_in
from provider_examples import SECRETS, issued
from support import PROJECT, TOKEN, random_text

from commit_guard.checks.secrets import mask_secrets
from commit_guard.checks.secrets.catalogue import catalogue
from commit_guard.checks.secrets.engine import Engine
from commit_guard.checks.secrets.judging.randomness import randomness
from commit_guard.checks.secrets.prefilter import Prefilter
from commit_guard.checks.secrets.reporting.comments import KEYWORDS as COMMENT_KEYWORDS
from commit_guard.checks.secrets.text import Text
from commit_guard.core.policy import Policy

SAMPLES = [
    *(build(case[1])[0].encode() for case in cases("must_block.txt") + cases("must_pass.txt")),
    *(issued(templates[0]).text.encode() for templates in SECRETS.values()),
]
ENGINE = Engine()


def found(engine, data):
    return [(secret.rule, secret.start, secret.end) for secret in engine.secrets(Text(data, "a"))]


@pytest.fixture(params=["ahocorasick_rs", "daachorse", "re"])
def each_prefilter(request, monkeypatch):
    pytest.importorskip(request.param, reason=f"{request.param} is not installed")
    for other in {"ahocorasick_rs", "daachorse"} - {request.param}:
        monkeypatch.setitem(sys.modules, other, None)


@pytest.mark.usefixtures("each_prefilter")
def test_the_prefilter_finds_each_occurrence_once():
    keywords = [b"ab", b"aba", b"b.", b"\nba", b"ab"]
    text = bytes(random.Random(0).choices(b"ab.\n", k=300_000))
    expected = [
        (index, start, start + len(keyword))
        for index, keyword in enumerate(keywords)
        for start in range(len(text))
        if text.startswith(keyword, start)
    ]
    assert sorted(Prefilter(keywords).hits(text)) == expected


@pytest.mark.usefixtures("each_prefilter")
def test_results_are_the_same_with_each_prefilter():
    other = Engine()
    assert [found(other, data) for data in SAMPLES] == [found(ENGINE, data) for data in SAMPLES]


def test_every_reported_rule_is_in_the_catalogue():
    reported = {rule for data in SAMPLES for rule, _, _ in found(ENGINE, data)}
    assert len(reported) > 100
    assert reported <= set(catalogue(Policy()))


def mangled(generator):
    data = bytearray(generator.choice(SAMPLES)[:400] + generator.choice(SAMPLES)[:100])
    for _ in range(generator.randrange(4)):
        place = generator.randrange(len(data) + 1)
        insert = bytes(
            generator.choices(b"\"'\\\n\r\0\x0b %=:-_/.{(0aZ\xff", k=generator.randrange(3))
        )
        data[place : place + generator.choice((0, 1, 5, 500))] = insert
    return bytes(data)


@pytest.mark.slow
def test_mangled_text_never_crashes_it_or_hides_the_next_line():
    generator = random.Random(0)
    for _ in range(3000):
        data = mangled(generator)
        mask_secrets(data.decode(errors="surrogateescape"))
        findings = findings_in(data + f"\nuse {TOKEN}".encode(), generator.choice(("a.py", "a")))
        assert any(finding.end_line == data.count(b"\n") + 2 for finding in findings), data


def test_no_pattern_repeats_a_group_possessively():
    """Debian 12's Python 3.11.2 matches `(?:x)*+` wrongly. `(?>(?:x)*)` means the same."""
    possessive_group = re.compile(rb"(?<!\\)\)(?:[*+?]|\{+[\w,%]*\}+)\+")
    sources = list((PROJECT / "commit_guard").rglob("*.py"))
    assert sources
    assert [path.name for path in sources if possessive_group.search(path.read_bytes())] == []


def cpu_time(unit, size):
    data = unit * (size // len(unit))
    start = time.process_time()
    ENGINE.scan(Text(data, "a"))
    return time.process_time() - start


def grows_linearly(unit):
    """Eight times the text takes a quadratic pattern 64 times as long."""
    short = cpu_time(unit, 8_000)
    return short < 0.02 or cpu_time(unit, 64_000) < 24 * max(short, cpu_time(unit, 8_000))


@pytest.mark.slow
def test_time_is_linear_on_repeated_keywords_and_half_secrets():
    units = [keyword + b"Ab3" for keyword in ENGINE._keywords._prefilter.keywords]
    units += [data[: len(data) * 2 // 3][:80] for data in SAMPLES]
    sample = random.Random(0).sample(units, len(units) // 10)  # all of them take minutes
    assert [unit for unit in sample if not grows_linearly(unit)] == []


@pytest.mark.slow
@pytest.mark.parametrize("filler", [b" ", b"a", b"\\", b'"', b"-", b"\n", b"A1"])
def test_a_long_tail_after_any_keyword_is_read_in_bounded_time(filler):
    # detect-secrets' IBM pattern alone takes seconds on a word and 800 spaces.
    starts = [
        *ENGINE._keywords._prefilter.keywords,
        b"ibm_cloud_iam_key " + random_text(44).encode(),
    ]
    data = b"\n".join(start + filler * 2000 for start in starts)
    assert cpu_time(data, len(data)) < 5


@pytest.mark.slow
def test_a_token_is_found_at_the_end_of_a_line_of_keywords():
    keywords = [
        word
        for word in ENGINE._keywords._prefilter.keywords
        if word.decode() not in COMMENT_KEYWORDS
    ]
    line = b" ".join(keyword.strip() for keyword in keywords) + b" password="
    findings = findings_in(line * (600_000 // len(line)) + f" f('{TOKEN}')".encode())
    assert findings[-1].rule == "github-token"


def test_the_model_tells_names_from_random_text_of_their_length():
    names = ["getUserProfileByName", "sha256WithRSAEncryption", "warehouse_replica", "mydatabase"]
    for name in names:
        assert randomness(name.encode()) < 0 < randomness(random_text(len(name)).encode())
