#!/usr/bin/env python3
"""Rebuild the letter model that tells words from random text.

    python scripts/build_letter_model.py WORD_LIST FOLDER...

WORD_LIST is a dictionary, one word a line. Each FOLDER holds source code. docs/secrets.md names
the ones behind the committed model, and checks/secrets/judging/randomness.py its format.
"""

from __future__ import annotations

import argparse
import math
import random
import re
from collections import Counter, defaultdict
from pathlib import Path

from commit_guard.checks.secrets.judging.randomness import EDGE, MODEL_FILE, ORDER, STEPS_PER_BIT

SYMBOLS = "abcdefghijklmnopqrstuvwxyz" + EDGE.decode()
CONTEXTS = 4000
SOURCE_SUFFIXES = {".py", ".js", ".md"}
LEFT_OUT = {"site-packages", "__pycache__"}
WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
ENCODED_DATA = re.compile(r"[A-Za-z0-9+/]{30,}|\\x\w\w|\\u\w{4}|\b[0-9a-fA-F]{6,}\b")
COMPOUNDS = 30_000
SMOOTHING = 6.0


def word_weights(word_list: Path, folders: list[Path]) -> dict[str, float]:
    """Words count by how many files use them, damped so that rare ones are learnt too."""
    files: Counter[str] = Counter()
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            wanted = path.suffix in SOURCE_SUFFIXES and path.is_file()
            if wanted and not LEFT_OUT & set(path.relative_to(folder).parts):
                text = ENCODED_DATA.sub(" ", path.read_text(encoding="latin-1"))
                files.update({word.lower() for word in WORD.findall(text)})
    weights = {word: count**0.6 for word, count in sorted(files.items()) if count > 1}
    # People run words together, as in "mydatabase".
    parts = random.Random(0).choices(list(weights), list(weights.values()), k=2 * COMPOUNDS)
    compounds = [first + second for first, second in zip(parts[::2], parts[1::2], strict=True)]
    listed = word_list.read_text(encoding="utf-8").lower().split()
    for word in compounds + listed:
        if word.isascii() and word.isalpha():
            weights[word] = weights.get(word, 0) + 0.4
    return weights


def count_followers(weights: dict[str, float]) -> dict[str, dict[str, float]]:
    followers: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for word, weight in weights.items():
        padded = SYMBOLS[-1] + word + SYMBOLS[-1]
        for place in range(1, len(padded)):
            for start in range(max(0, place - ORDER), place + 1):
                followers[padded[start:place]][padded[place]] += weight
    return followers


def build(followers: dict[str, dict[str, float]]) -> bytes:
    """Smooth each context towards its shorter one, and keep those that add the most to it."""
    chances: dict[str, list[float]] = {}
    gain: dict[str, float] = {}
    for context in sorted(followers, key=len):
        counts = [followers[context][symbol] for symbol in SYMBOLS]
        shorter = chances[context[1:]] if context else [1 / len(SYMBOLS)] * len(SYMBOLS)
        prior = SMOOTHING * math.sqrt(sum(map(bool, counts)))
        total = sum(counts) + prior
        own = [(count + prior * p) / total for count, p in zip(counts, shorter, strict=True)]
        chances[context] = own
        gained = sum(n * math.log2(p / q) for n, p, q in zip(counts, own, shorter, strict=True))
        gain[context] = gained if len(context) > 2 else math.inf
    kept = sorted(sorted(gain, key=gain.__getitem__, reverse=True)[:CONTEXTS])
    costs = (round(-math.log2(p) * STEPS_PER_BIT) for context in kept for p in chances[context])
    return ",".join(kept).encode() + b"\n" + bytes(min(255, cost) for cost in costs)


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the letter model.")
    parser.add_argument("word_list", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()
    model = build(count_followers(word_weights(args.word_list, args.folders)))
    Path(MODEL_FILE).write_bytes(model)
    print(f"Wrote {len(model):,} bytes to {MODEL_FILE}")


if __name__ == "__main__":
    main()
