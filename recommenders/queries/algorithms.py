"""The selectable ways to rank the logged queries. A new one needs only an entry in `ALGORITHMS`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from recommenders.queries import fusion
from recommenders.queries.graph import Batch
from recommenders.queries.matrices import best_columns
from recommenders.queries.signals import FAMILIES, Evidence
from recommenders.queries.trees import Trees

DEFAULT_ALGORITHM = "fusion"

#: Takes a number of places. Gives query numbers and scores, best first (batch × places); a negative score is no query.
Rank = Callable[[Evidence, Trees | None, Batch, int], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Algorithm:
    label: str
    rank: Rank


def _fused(evidence: Evidence, ranker: Trees | None, batch: Batch, limit: int) -> tuple[np.ndarray, np.ndarray]:
    candidates = fusion.candidates(evidence, batch, max(limit, fusion.CANDIDATES))
    scores = candidates.scores(ranker)
    best = best_columns(scores, limit)
    return np.take_along_axis(candidates.numbers, best, 1), np.take_along_axis(scores, best, 1)


def _single(family: str = "", signal: str = "") -> Rank:
    """One signal, then popularity."""

    def rank(evidence: Evidence, _: Trees | None, batch: Batch, limit: int) -> tuple[np.ndarray, np.ndarray]:
        reach = evidence.graph.log.reach.astype(float)
        own = FAMILIES[family](evidence, batch).get(signal, 0) if family else 0
        scores = np.zeros(batch.typed.shape) + own + reach / max(1, reach.max()) * (1e-7 if family else 1)
        best = best_columns(fusion.excluding_typed(scores, evidence, batch), limit)
        return best, np.take_along_axis(scores, best, 1)

    return rank


ALGORITHMS = {
    "fusion": Algorithm("Fusion of all signals", _fused),
    "mcrbm": Algorithm("M-CRBM alone", _single("mcrbm", "mcrbm")),
    "shared_clicks": Algorithm("Shared clicks", _single("clicks", "shared clicks")),
    "click_walk": Algorithm("Walk on the click graph", _single("clicks", "one step")),
    "spelling": Algorithm("Spelling", _single("spelling", "spelling")),
    "metadata": Algorithm("Metadata of clicked items", _single("metadata", "clicks on matching items")),
    "expected_clicks": Algorithm("Expected clicks", _single("expected_clicks", "expected shared clicks")),
    "popularity": Algorithm("Popularity", _single()),
}
