"""The kinds of text that must block, and those that must pass."""

import random

import pytest
from detector_support import build, cases, findings_in

from commit_guard.checks.secrets import mask_secrets

SEEDS = range(3)
SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "no final line break": lambda text: text.rstrip("\n").encode(),
}
MUST_BLOCK, MUST_PASS = cases("must_block.txt"), cases("must_pass.txt")


def pieces_of(secret):
    body = secret.replace("PRIVATE KEY", "").replace("BEGIN", "").replace("END", "")
    pieces = (body[start : start + 6] for start in range(len(body) - 5))
    return [piece for piece in pieces if piece.isalnum()]


@pytest.mark.parametrize(("path", "template"), MUST_BLOCK)
def test_a_secret_is_reported_once_on_its_line_and_never_shown(path, template):
    for seed in SEEDS:
        text, secret = build(template, seed)
        (finding,) = findings_in(text, path)
        assert finding.line <= text.count("\n", 0, text.index(secret)) + 1 <= finding.end_line
        assert not [piece for piece in pieces_of(secret) if piece in finding.excerpt]


def test_a_secret_is_masked_in_any_text():
    for _, template in MUST_BLOCK:
        text, secret = build(template)
        masked = mask_secrets(text)
        assert not [piece for piece in pieces_of(secret) if piece in masked], template


def test_a_look_alike_passes():
    drawn = {(path, build(template, seed)[0]) for path, template in MUST_PASS for seed in SEEDS}
    assert [(path, text) for path, text in sorted(drawn) if findings_in(text, path)] == []


def test_the_way_a_file_is_saved_changes_no_verdict():
    generator = random.Random(0)
    for path, template in MUST_BLOCK + MUST_PASS:
        text = build(template)[0]
        clean = [(finding.rule, finding.line) for finding in findings_in(text, path)]
        for form, save in generator.sample(sorted(SAVED_AS.items()), 2):
            saved = findings_in(save(text), path)
            assert [(finding.rule, finding.line) for finding in saved] == clean, (form, template)


def test_a_session_id_is_a_credential_only_in_a_file_of_cookies():
    text = build('{"theme": "dark", "sessionid": "{l32}"}')[0]
    assert len(findings_in(text, "shop_cookies.json")) == 1
    assert not findings_in(text, "run.json")
