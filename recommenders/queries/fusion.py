"""The default algorithm: a weighted sum of the signals picks candidates, and learned trees put them in order."""

from dataclasses import dataclass

import numpy as np

from recommenders.queries.graph import Batch
from recommenders.queries.matrices import best_columns
from recommenders.queries.signals import FAMILIES, Evidence, Signals
from recommenders.queries.trees import Trees
from recommenders.sparse import row_lengths

CANDIDATES = 80

#: How much each signal, as a share of its best value for the query, counts in picking candidates.
WEIGHTS = {
    "shared clicks": 1.0,
    "one step": 1.0,
    "repeated clicks": 0.3,
    "two steps": 0.3,
    "spelling": 0.7,
    "clicks of like spellings": 0.5,
    "repeated clicks of like spellings": 0.3,
    "clicks on found items": 0.7,
    "clicks on matching items": 0.5,
    "clicks on similar items": 0.5,
    "profile likeness": 0.3,
    "in typed profile": 0.3,
    "expected shared clicks": 2.0,
    "expected given a click": 1.0,
    "expected on likeliest items": 1.0,
    "mcrbm": 0.3,
}
POPULARITY_WEIGHT = 1.0
PLAIN_SUM = {
    "shared clicks of best": 0.4,
    "within typed": 1.0,
    "clicks of like spellings": 1.0,
    "expected shared clicks of best": 3.0,
}
#: The plain sum keeps a say, as the trees trust whatever kind of future their lesson resembled.
PLAIN_SUM_POWER = 0.3


@dataclass(frozen=True)
class Candidates:
    """Every array is batch × candidates."""

    numbers: np.ndarray
    is_empty: np.ndarray
    features: Signals

    def scores(self, ranker: Trees | None) -> np.ndarray:
        """Between 0 and 1, or -1 where the place is empty."""
        odds = self.plain_sum()
        if ranker:
            odds = np.exp(ranker.predict(self.features)) * odds**PLAIN_SUM_POWER
        return np.where(self.is_empty, -1, odds / (1 + odds))

    def plain_sum(self) -> np.ndarray:
        """The whole ranking when a log is too small to learn from. Its weights were fitted on such logs."""
        weighted = sum(weight * self.features.get(name, 0) for name, weight in PLAIN_SUM.items())
        return self.features["popularity"] + weighted + 3 * np.sqrt(self.features.get("mcrbm", 0))


def excluding_typed(scores: np.ndarray, evidence: Evidence, batch: Batch) -> np.ndarray:
    """Mark the typed query, and any that has no clicks, as no suggestion (in place)."""
    scores[:, evidence.graph.log.reach == 0] = -1
    scores[batch.typed.nonzero()] = -1
    return scores


def candidates(evidence: Evidence, batch: Batch, count: int = CANDIDATES) -> Candidates:
    log, logged, typed = evidence.graph.log, evidence.graph.probes, batch.probes
    signals = {
        name: scores for family in evidence.families for name, scores in FAMILIES[family](evidence, batch).items()
    }
    popularity = log.reach / max(1, log.reach.max())
    own = batch.typed.nonzero()
    sums = np.tile(POPULARITY_WEIGHT * np.sqrt(popularity), (len(typed.words), 1))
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
        "popularity": popularity[numbers],
        "traffic": log.traffic[numbers],
        "results": logged.results[numbers],
        "words": logged.words[numbers],
        "characters": logged.characters[numbers],
    }
    of_typed = {"reach": row_lengths(batch.clicked), "results": typed.results, "words": typed.words}
    features |= {f"typed {name}": np.broadcast_to(values[:, None], numbers.shape) for name, values in of_typed.items()}
    return Candidates(numbers, features["sum"] < 0, features)
