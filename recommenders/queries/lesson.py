"""The inner split: some clicks are hidden, so that the fusion can learn to foresee them and be scored on doing so."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from recommenders.queries.log import ClickLog
from recommenders.sparse import row_lengths, with_values
from recommenders.training import in_validation_slice

FOLDS = 5
#: With this many clicks for each item of the catalogue, the items that people want have been found.
SATURATED = 20
#: With more of the catalogue clicked than this, too few items are left to expect clicks on.
MOST_CLICKED = 0.95
#: Hiding items teaches no more than there are items, however many queries reached them.
FEWEST_ITEMS = 1000


@dataclass(frozen=True)
class Lesson:
    known: ClickLog
    answers: ClickLog  # What the fusion learns from.
    validation: ClickLog  # What it is scored on, and never learns from.
    is_open: np.ndarray  # The items that `known` lacks and `answers` has the truth about, even if that is no click.
    foresees_new_items: bool
    is_reliable: bool  # Whether it hides enough to teach a ranker.

    @classmethod
    def folds(cls, log: ClickLog, item_ids: Sequence[str], seed: int) -> Iterator[Self]:
        """Each hides what the log's future will resemble: items while it is sparse, single clicks once saturated."""
        chance = np.random.default_rng(seed)
        # Salted, in case the log is itself one side of a split by the same hash.
        is_validation = np.array([in_validation_slice(f"item {item_id}") for item_id in item_ids], bool)
        rest, validation = log.on_items(~is_validation), log.on_items(is_validation)
        clicked = int(log.is_clicked.sum())
        saturated = bool(log.traffic.sum() >= SATURATED * len(item_ids))
        foresees_new_items = not saturated and clicked <= MOST_CLICKED * len(item_ids)
        item_folds = chance.integers(FOLDS, size=len(item_ids))
        for fold in range(FOLDS):
            if saturated:
                hidden = chance.binomial(rest.counts.data.astype(np.int64), 1 / FOLDS)
                known, answers = _with_counts(rest, rest.counts.data - hidden), _with_counts(rest, hidden)
                is_open = ~known.is_clicked & ~is_validation
            else:
                is_open = (item_folds == fold) & ~is_validation
                known, answers = rest.on_items(~is_open), rest.on_items(is_open)
            yield cls(known, answers, validation, is_open, foresees_new_items, saturated or clicked >= FEWEST_ITEMS)

    def cases(self, hidden: ClickLog, most: int) -> tuple[np.ndarray, csr_array]:
        """Up to `most` queries, picked by a stable hash, and the known queries that share a hidden item with each."""
        numbers = sorted(np.flatnonzero(hidden.reach), key=lambda number: zlib.crc32(hidden.queries[number].encode()))
        chosen = np.array(numbers[: 4 * most], np.int64)
        related = hidden.related(chosen, self.known.reach > 0)
        answered = np.flatnonzero(row_lengths(related))[:most]
        return chosen[answered], related[answered]


def _with_counts(log: ClickLog, counts: np.ndarray) -> ClickLog:
    return ClickLog(log.queries, with_values(log.counts, counts))
