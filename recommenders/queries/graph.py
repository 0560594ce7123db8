"""The click graph, with what the metadata of each query's clicks says about the query."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from recommenders.queries.catalogue import Catalogue
from recommenders.queries.log import ClickLog
from recommenders.queries.probes import Probes, character_grams
from recommenders.queries.snapshot import Item, Snapshot
from recommenders.queries.vocabulary import Vocabulary
from recommenders.sparse import empty, shares_of_rows, top_products, unit_rows, with_values

PROFILE_TOKENS = 32
BATCH_CELLS = 1_000_000


@dataclass(frozen=True)
class Batch:
    """Queries with all that is known of each. One that was never logged has empty `typed` and `clicked` rows."""

    probes: Probes
    typed: csr_array  # batch × logged queries: a one at the query itself.
    clicked: csr_array  # batch × items: damped click counts.
    profiles: csr_array  # batch × tokens: the mean metadata of the clicked items.


@dataclass(frozen=True)
class ClickGraph:
    catalogue: Catalogue
    log: ClickLog
    spelling: Vocabulary
    probes: Probes  # Of the logged queries, as are the profiles.
    profiles: csr_array
    is_open: np.ndarray  # The unclicked items on which clicks may yet come.

    @classmethod
    def build(cls, snapshot: Snapshot, items: Sequence[Item]) -> Self:
        catalogue, log = Catalogue.build(items, snapshot.terms), ClickLog.build(snapshot, items)
        spelling = Vocabulary.fit([character_grams(query) for query in log.queries])
        probes = Probes.build(log.queries, catalogue, spelling)
        return cls(catalogue, log, spelling, probes, _profiles(log, catalogue), ~log.is_clicked)

    def with_log(self, log: ClickLog, is_open: np.ndarray) -> "ClickGraph":
        """The graph of a part of its own log."""
        return replace(self, log=log, profiles=_profiles(log, self.catalogue), is_open=is_open)

    def for_serving(self) -> "ClickGraph":
        """Without the items that each logged query finds: the largest part, which only `logged_batch` needs."""
        return replace(self, probes=replace(self.probes, found=empty(self.log.counts.shape)))

    def batch(self, keys: Sequence[str]) -> Batch:
        return self._batch(Probes.build(keys, self.catalogue, self.spelling), self.log.select(keys))

    def logged_batch(self, numbers: np.ndarray) -> Batch:
        """`batch` for queries of the log, whose text has been read already."""
        return self._batch(self.probes.rows(numbers), self.log.select([self.log.queries[n] for n in numbers]))

    def parts(self, count: int) -> list[slice]:
        """`count` queries in batches that fit in memory, given that each signal is dense over the logged queries."""
        size = min(256, 1 + BATCH_CELLS // max(1, len(self.log.queries)))
        return [slice(start, start + size) for start in range(0, count, size)]

    @cached_property
    def clicks(self) -> csr_array:
        """Damped click counts (queries × items)."""
        return _damped(self.log.counts)

    @cached_property
    def clicked_postings(self) -> csr_array:
        return self.catalogue.postings(self.log.is_clicked)

    @cached_property
    def open_postings(self) -> csr_array:
        return self.catalogue.postings(self.is_open)

    def _batch(self, probes: Probes, typed: csr_array) -> Batch:
        return Batch(probes, typed, typed @ self.clicks, typed @ self.profiles)


def _profiles(log: ClickLog, catalogue: Catalogue) -> csr_array:
    return unit_rows(top_products(shares_of_rows(_damped(log.counts)), catalogue.vectors, PROFILE_TOKENS))


def _damped(counts: csr_array) -> csr_array:
    return with_values(counts, np.sqrt(counts.data))
