"""The hook refuses just those commands that would really land a violation."""

import re

import pytest
from command_cases import GUESSES, HARMLESS, IN_DOUBT, LANDING
from real_git import filled, lands


def name(case):
    return case[1][:70]


def expected_rule(case):
    text = " ".join(case)
    if "<LEAK>" in text or "<TOKEN>" in text:
        return "github-token|known-secret"  # the latter if an ignored `.env` holds it too
    return "ai-co-author" if "<TRAILER>" in text or "--trailer" in text else "ai-author"


@pytest.mark.parametrize("case", LANDING, ids=name)
def test_a_violation_is_refused(repo, hook, case):
    setup, command = map(filled, case)
    repo.must(setup)
    decision, reason = hook(command)
    assert decision == "deny"
    assert re.search(f"(?m)^({expected_rule(case)})  ", reason)
    # The wide check would refuse most of these too, so it must not be what did.
    assert ("All that this command could" in reason) == (case[1] in IN_DOUBT)
    assert ("rests on a guess" in reason) == any(sign in " ".join(case) for sign in GUESSES)
    assert lands(repo, command)


@pytest.mark.slow
@pytest.mark.parametrize("case", LANDING, ids=name)
def test_the_same_command_passes_when_clean(repo, hook, case):
    setup, command = (filled(text, dirty=False) for text in case)
    repo.must(setup)
    assert hook(command) == ("pass", "")


@pytest.mark.parametrize("case", HARMLESS, ids=name)
def test_a_violation_that_stays_out_passes(repo, hook, case):
    setup, command = map(filled, case)
    repo.must(setup)
    assert hook(command) == ("pass", "")
    assert not lands(repo, command)
