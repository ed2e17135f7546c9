"""The trained judge: a sum of small decision trees, which `make judge` builds.

The model file has a line of the features' names, a line of the numbers of the trees' roots, and
then one NODE after another.
"""

import os
import struct
from functools import cache

MODEL_FILE = os.path.join(os.path.dirname(__file__), "judge.bin")
# A feature's number, a limit, and the nodes to go to if the feature is up to it, or above it.
# In a leaf, the feature is LEAF and the limit is the score.
NODE = struct.Struct("<BfHH")
LEAF = 255

Node = tuple[int, float, int, int]


def score(features: dict[str, float]) -> float:
    """Above 0 for a credential."""
    names, roots, nodes = _model()
    values = [features[name] for name in names]
    total = 0.0
    for root in roots:
        feature, limit, low, high = nodes[root]
        while feature != LEAF:
            feature, limit, low, high = nodes[low if values[feature] <= limit else high]
        total += limit
    return total


@cache
def _model() -> tuple[list[str], list[int], list[Node]]:
    with open(MODEL_FILE, "rb") as file:
        names = file.readline().decode().strip().split(",")
        roots = [int(number) for number in file.readline().split()]
        return names, roots, list(NODE.iter_unpack(file.read()))
