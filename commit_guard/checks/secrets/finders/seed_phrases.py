"""The words from which a wallet's keys are derived (BIP 39)."""

from collections.abc import Iterator

from commit_guard.checks.secrets.text import PASSWORD, Secret, Text, compiled

KEYWORDS = (
    "mnemonic",
    "phrase",
    "seed words",
    "seed_words",
    "seedwords",
    "_seed=",
    "recovery words",
)

# The standard's words have three to eight letters, and a phrase has 12, 15, 18, 21 or 24 of them.
_PHRASE = (
    rb"""[\w ]{4,20}+["'`*]{0,2} ?[:=(,][*>]{0,2}\s{0,40}+["'`]{0,3}\n?"""
    rb"""((?:[a-z]{3,8} ){11}(?:(?:[a-z]{3,8} ){3}){0,4}[a-z]{3,8})(?! ?\w)"""
)
# Few sentences of twelve words lack all of these, and the standard's list has none.
_NOT_IN_LIST = frozenset(b"the and for with your are from not should which was has".split())


def find(text: Text, places: list[int]) -> Iterator[Secret]:
    for place in places:
        if text.data.count(b" ", place, place + 200) < 11:
            continue
        if match := compiled(_PHRASE).match(text.data, place):
            from commit_guard.checks.secrets.judging.filler import is_example

            words = match[1].split()
            is_drawn = len(set(words)) > 0.75 * len(words) and _NOT_IN_LIST.isdisjoint(words)
            if is_drawn and not is_example(match[1]):
                yield Secret(PASSWORD, *match.span(1), match[1])
