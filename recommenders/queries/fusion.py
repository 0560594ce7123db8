"""The default algorithm: a weighted sum of the signals picks candidates, and learned trees put them in order."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from recommenders.queries.graph import Batch
from recommenders.queries.matrices import best_columns, lengths
from recommenders.queries.signals import FAMILIES, Evidence, Signals
from recommenders.queries.trees import Trees

CANDIDATES = 100

#: The signals of the plain sum, which is the whole ranking when a log is too small to learn from.
WEIGHTS = {
    "shared clicks": 1.0,
    "one step": 1.0,
    "two steps": 0.3,
    "spelling": 0.7,
    "clicks of like spellings": 0.7,
    "clicks on found items": 0.7,
    "clicks on matching items": 0.5,
    "clicks on similar items": 0.5,
    "profile likeness": 0.3,
    "in typed profile": 0.3,
    "expected shared clicks": 3.0,
    "expected on likeliest items": 1.0,
    "mcrbm": 0.3,
}
POPULARITY_WEIGHT = 0.2


@dataclass(frozen=True)
class Candidates:
    """Every array is batch × candidates."""

    numbers: np.ndarray
    sums: np.ndarray  # The plain sum, or -1 where the place is empty.
    features: Signals

    def scores(self, ranker: Trees | None) -> np.ndarray:
        """Between 0 and 1, or -1 where the place is empty."""
        if not ranker:
            return np.where(self.sums < 0, -1, self.sums / (np.abs(self.sums) + 1))
        return np.where(self.sums < 0, -1, 1 / (1 + np.exp(-ranker.predict(self.features))))


def excluding_typed(scores: np.ndarray, evidence: Evidence, batch: Batch) -> np.ndarray:
    """Mark the typed query, and any that has no clicks, as no suggestion (in place)."""
    scores[:, evidence.graph.log.reach == 0] = -1
    scores[batch.typed.nonzero()] = -1
    return scores


def candidates(
    evidence: Evidence, batch: Batch, count: int = CANDIDATES, families: Collection[str] = tuple(FAMILIES)
) -> Candidates:
    log, logged, typed = evidence.graph.log, evidence.graph.probes, batch.probes
    signals = {name: scores for family in families for name, scores in FAMILIES[family](evidence, batch).items()}
    own = batch.typed.nonzero()
    sums = np.tile(POPULARITY_WEIGHT * np.sqrt(log.reach / max(1, log.reach.max())), (len(typed.words), 1))
    bests = {}
    for name, scores in signals.items():
        scores[own] = 0
        bests[name] = scores.max(axis=1, keepdims=True) + 1e-9
        if name in WEIGHTS:
            sums += scores * (WEIGHTS[name] / bests[name])
    numbers = best_columns(excluding_typed(sums, evidence, batch), count)
    features = {name: np.take_along_axis(scores, numbers, 1) for name, scores in signals.items()}
    features |= {f"{name} of best": features[name] / bests[name] for name in signals if name in WEIGHTS}
    features |= {
        "sum": np.take_along_axis(sums, numbers, 1),
        "reach": log.reach[numbers],
        "traffic": log.traffic[numbers],
        "results": logged.results[numbers],
        "words": logged.words[numbers],
        "characters": logged.characters[numbers],
    }
    of_typed = {"reach": lengths(batch.clicked), "results": typed.results, "words": typed.words}
    features |= {f"typed {name}": np.broadcast_to(values[:, None], numbers.shape) for name, values in of_typed.items()}
    return Candidates(numbers, features["sum"], features)
