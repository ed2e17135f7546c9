"""Generated commands, with real bash and zsh as the judges."""

import random
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shell_grammars import BASH, BRANCHING, ZSH, generate, numbered, some_failing
from shell_oracle import Oracle, agrees, has_gnu_tools, missed, same_calls

from commit_guard.shell.syntax import UNKNOWN

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not has_gnu_tools(), reason="needs bash 5 and GNU tools"),
]
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=60)


@pytest.fixture(scope="module")
def oracle(tmp_path_factory):
    return Oracle(tmp_path_factory.mktemp("bash"))


def test_what_we_claim_to_know_is_what_bash_does(oracle):
    calls = []

    @SEEDED
    @given(st.randoms(use_true_random=True).map(lambda random: generate(BASH, random)))
    def check(text):
        shells, real = oracle.both(text)
        assert any(
            same_calls(shell.calls, real) and oracle.same_files(shell) for shell in shells
        ), text
        calls.extend(shells[0].calls)

    check()
    # Knowing nothing would agree with anything.
    assert sum(UNKNOWN in call.text() for call in calls) < len(calls) / 20


@pytest.mark.skipif(not shutil.which("zsh"), reason="zsh is not on PATH")
def test_what_we_claim_to_know_is_what_zsh_does(oracle):
    for seed in range(40):
        text = generate(ZSH, random.Random(seed))
        shells, real = oracle.both(text, dialect="zsh")
        assert shells[0].calls == real, text


@SEEDED
@given(st.randoms(use_true_random=True))
def test_whichever_steps_fail_some_reading_has_each_command(oracle, random):
    text = numbered(generate(BRANCHING, random))
    shells = oracle.read(text)
    assert not missed(shells, oracle.run(["bash", "-c", text], some_failing(text, random))), text


def test_the_comparison_can_fail():
    assert agrees(f"a\0{UNKNOWN}\0z", "a\0b\0c\0z")
    assert not agrees(f"a\0{UNKNOWN}\0z", "a\0b\0c")
    assert not agrees("a.c", "abc")
