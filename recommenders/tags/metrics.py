"""How good ranked tags are."""

from collections.abc import Collection, Sequence
from math import log2

import numpy as np


def ndcg(ranked: Sequence[str], expected: Collection[str], k: int = 10) -> float:
    """Equations 2 and 3 of the paper for one book. Both sides are keys, and `ranked` has no repeats."""
    ideal = sum(1 / log2(rank + 2) for rank in range(min(k, len(expected))))
    return sum(1 / log2(rank + 2) for rank, term in enumerate(ranked[:k]) if term in expected) / ideal if ideal else 0.0


def calibration_error(scores: Sequence[float], hits: Sequence[bool], bins: int = 10) -> float:
    """The expected calibration error: the mean gap between score and hit rate, over bins of equal width."""
    if not len(scores):
        return 0.0
    values = np.asarray(scores, float)
    gaps = np.bincount(np.minimum((values * bins).astype(int), bins - 1), values - np.asarray(hits, float))
    return float(np.abs(gaps).sum() / len(values))
