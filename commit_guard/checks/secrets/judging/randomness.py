"""Telling text that was drawn at random from text that someone wrote.

Shannon entropy cannot tell: it scores `getUserProfileByName` above most passwords. So we compare
two costs in bits: spelling the text as words, under a model of the letters in English and in code,
and drawing it at random. The evidence grows with length, so one limit serves every length.

scripts/build_letter_model.py makes the model file: a line of comma-separated contexts (up to ORDER
letters), then 27 bytes for each: the cost of a to z, and of the word's end, after that context.
"""

import os
import re
from functools import cache, lru_cache

MODEL_FILE = os.path.join(os.path.dirname(__file__), "letters.bin")
ORDER = 4
STEPS_PER_BIT = 8
EDGE = b"{"  # starts and ends a word; it is the byte after "z"

_LETTER_BITS = 4.7
_DIGIT_BITS = 3.32
_BREAK_BITS = 2.5  # saying where a run of random letters ends
_NUMBER_BITS = 5.0  # a number among words
_CAPITAL_BITS = 1.5  # a change of case between words
_ENOUGH = 200  # characters; more would not change a verdict

_ALPHABETS = b"abcdefghijklmnopqrstuvwxyz 01234567890"
_KEYBOARD = b"qwertyuiop asdfghjkl zxcvbnm"
_IN_ORDER = b" ".join((_ALPHABETS, _ALPHABETS[::-1], _KEYBOARD))

_PIECE = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_CHUNK = re.compile(rb"[A-Za-z0-9]+")


def words(text: bytes) -> list[bytes]:
    """Lower-case words and numbers: `dbAPIKey_2` is db, api, key and 2."""
    return [piece.lower() for piece in _PIECE.findall(text)]


def is_uuid(text: bytes) -> bool:
    return [len(part) for part in text.split(b"-")] == [8, 4, 4, 4, 12]


def randomness(text: bytes) -> float:
    """Bits of evidence for random over written. Words score below 0, digits alone 0."""
    return sum(chunk_scores(text))


def chunk_scores(text: bytes) -> list[float]:
    """The randomness of each run of letters and digits."""
    return [_score(chunk) for chunk in _CHUNK.findall(text[:_ENOUGH])]


@lru_cache(maxsize=256)
def pattern_share(text: bytes) -> float:
    """The share of letters and digits that repeat or count on: aaaa, 1234, abcabc, a1b2c3."""
    plain = b"".join(_CHUNK.findall(text[:_ENOUGH])).lower()
    foreseen: set[int] = set()
    seen = set()
    for place in range(len(plain) - 2):
        four = plain[place : place + 4]
        if four[:3] in _IN_ORDER or four[0] == four[1] == four[2]:
            foreseen.update(range(place, place + 3))
        elif four in seen:
            foreseen.update(range(place, place + 4))
        elif four[2] - four[0] == 1 and _interleaves(plain[place : place + 6]):
            foreseen.update(range(place, place + 6))
        seen.add(four)
    return len(foreseen) / len(plain) if plain else 1.0


def _interleaves(six: bytes) -> bool:
    return len(six) == 6 and all(six[place + 2] - six[place] == 1 for place in range(4))


@lru_cache(maxsize=4096)
def _score(chunk: bytes) -> float:
    if chunk.isdigit():
        return 0.0
    pieces = _PIECE.findall(chunk)
    written = shaped = _CAPITAL_BITS * (len(pieces) - 1)
    for piece in pieces:
        if piece.isdigit():
            written += _NUMBER_BITS + _DIGIT_BITS * len(piece)
            shaped += _NUMBER_BITS + _DIGIT_BITS * len(piece)
        else:
            written += _word_bits(piece.lower())
            shaped += _BREAK_BITS + _LETTER_BITS * len(piece)
    uniform = 2 * _BREAK_BITS + _alphabet_bits(chunk) * len(chunk)
    return written - min(shaped, uniform)


def _alphabet_bits(chunk: bytes) -> float:
    if not (chunk.islower() or chunk.isupper()):
        return 5.7 if chunk.isalpha() else 5.95
    return 5.17 if chunk.translate(None, b"0123456789abcdefABCDEF") else 4.0


def _word_bits(word: bytes) -> float:
    rows, costs = _model()
    padded = EDGE + word + EDGE
    steps = 0
    for place in range(1, len(padded)):
        context = padded[max(0, place - ORDER) : place]
        while context not in rows:
            context = context[1:]
        steps += costs[rows[context] + padded[place] - ord("a")]
    return steps / STEPS_PER_BIT


@cache
def _model() -> tuple[dict[bytes, int], bytes]:
    with open(MODEL_FILE, "rb") as file:
        contexts, costs = file.readline()[:-1].split(b","), file.read()
    return dict(zip(contexts, range(0, len(costs), 27), strict=True)), costs
