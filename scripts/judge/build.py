#!/usr/bin/env python3
"""Rebuild the trained judge of candidates. `make judge` runs this with requirements.txt.

    python scripts/judge/build.py FOLDER [LINES] [--cache FILE] [--folds 4]

FOLDER holds the clones that benchmarks/repositories.txt names, each as OWNER+NAME. LINES holds
labelled lines, one JSON object each, with the keys repo, path, before, line, after, secret and
kind. What is set aside is left out of both.
"""

from __future__ import annotations

import argparse
import pickle
import sys
import zlib
from collections import Counter
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
sys.path += [
    str(PROJECT / name) for name in ("benchmarks", "tests/helpers", "tests/checks/secrets")
]

from corpus import repositories  # noqa: E402
from excerpts import Excerpt, added_texts, excerpts_of  # noqa: E402
from sklearn.ensemble import HistGradientBoostingClassifier as Model  # noqa: E402

import examples  # noqa: E402
from commit_guard.checks.secrets.judging.trees import LEAF, MODEL_FILE, NODE  # noqa: E402

# The log-odds above which a candidate is reported.
THRESHOLD = 0.5
# More of these never makes a credential less likely, and more of those never more likely.
RISING = (
    "randomness",
    "randomness per character",
    "most random part",
    "is live",
    "name is explicit",
)
FALLING = (
    *("common share", "stand-ins", "sentence words", "pattern share", "signs of code"),
    *("words found nearby", "promises only a key", "in a translation", "in markup or data"),
    *("names a credential", "non-ASCII", "line goes on"),
)


def rows(chosen: list[examples.Example]) -> list[list[float]]:
    return [list(example.features.values()) for example in chosen]


def fit(chosen: list[examples.Example]) -> Model:
    model = Model(
        max_iter=160,
        learning_rate=0.12,
        max_leaf_nodes=20,
        min_samples_leaf=12,
        l2_regularization=3.0,
        max_features=0.4,
        monotonic_cst=[(name in RISING) - (name in FALLING) for name in chosen[0].features],
        early_stopping=False,
        random_state=0,
    )
    truths = [example.is_secret for example in chosen]
    return model.fit(rows(chosen), truths, [example.weight for example in chosen])


def unseen_scores(
    everything: list[examples.Example], folds: int
) -> list[tuple[examples.Example, float]]:
    """Each example's score under a model that saw nothing of its repository."""

    def fold_of(example: examples.Example) -> int:
        return zlib.crc32(example.excerpt.source.encode()) % folds

    scored = []
    for fold in range(folds):
        model = fit([example for example in everything if fold_of(example) != fold])
        unseen = [example for example in everything if fold_of(example) == fold]
        scored += zip(unseen, model.decision_function(rows(unseen)), strict=True)
    return scored


def report(scored: list[tuple[examples.Example, float]]) -> None:
    tally = Counter((one.origin, one.is_secret, score > THRESHOLD) for one, score in scored)
    for origin in sorted({origin for origin, _, _ in tally}):
        found, missed = tally[origin, True, True], tally[origin, True, False]
        alarms, passed = tally[origin, False, True], tally[origin, False, False]
        print(f"{origin}: found {found} of {found + missed}; {alarms} alarms in {alarms + passed}")


def serialised(model: Model, names: list[str]) -> bytes:
    """In the format of checks/secrets/judging/trees.py. The first tree is the constant."""
    nodes = [NODE.pack(LEAF, model._baseline_prediction.item() - THRESHOLD, 0, 0)]
    roots = [0]
    for (tree,) in model._predictors:
        root = len(nodes)
        roots.append(root)
        for node in tree.nodes:
            if node["is_leaf"]:
                nodes.append(NODE.pack(LEAF, node["value"], 0, 0))
            else:
                low, high = root + node["left"], root + node["right"]
                nodes.append(NODE.pack(node["feature_idx"], node["num_threshold"], low, high))
    heading = f"{','.join(names)}\n{' '.join(map(str, roots))}\n"
    return heading.encode() + b"".join(nodes)


def gather(folder: Path, cache: Path | None) -> list[Excerpt]:
    if cache and cache.exists():
        return list(pickle.loads(cache.read_bytes()))
    tuning = repositories(folder, "tuning") + repositories(folder, "agent-written")
    print(f"Reading {len(tuning)} clones")
    excerpts = [one for path in tuning for one in excerpts_of(path.name, added_texts(path))]
    if cache:
        cache.write_bytes(pickle.dumps(excerpts))
    return excerpts


def all_examples(excerpts: list[Excerpt], lines: Path | None) -> list[examples.Example]:
    real, planted = examples.real(excerpts), examples.planted(excerpts)
    labelled = examples.labelled(lines) if lines else ()
    return [*real, *planted, *labelled, *examples.test_cases()]


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the trained judge of candidates.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("lines", type=Path, nargs="?")
    parser.add_argument("--cache", type=Path, help="a file that keeps the repositories' excerpts")
    parser.add_argument("--folds", type=int, help="first cross-validate, grouped by repository")
    args = parser.parse_args()
    everything = all_examples(gather(args.folder, args.cache), args.lines)
    if args.folds:
        report(unseen_scores(everything, args.folds))
    model = serialised(fit(everything), list(everything[0].features))
    Path(MODEL_FILE).write_bytes(model)
    print(f"Wrote {len(model):,} bytes to {MODEL_FILE}, from {len(everything):,} examples")


if __name__ == "__main__":
    main()
