"""The clicks as a matrix, and the slices of it that are held out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from recommenders.queries.matrices import binary, from_rows, kept, transposed
from recommenders.queries.snapshot import Item, Snapshot
from recommenders.sparse import row_lengths
from recommenders.text.folding import fold
from recommenders.text.keys import key


def all_items(snapshot: Snapshot) -> list[Item]:
    """The snapshot's items by id, with an empty one for each clicked id that has no record."""
    records = {item.id: item for item in snapshot.items}
    ids = records.keys() | {item_id for _, item_id, _ in snapshot.clicks}
    return [records.get(item_id) or Item(item_id, {}) for item_id in sorted(ids)]


@dataclass(frozen=True)
class ClickLog:
    queries: list[str]
    counts: csr_array  # queries × items

    @classmethod
    def build(cls, snapshot: Snapshot, items: Sequence[Item]) -> Self:
        """Sum the clicks by query key. Blocked queries are left out, so nothing is learnt from or about them."""
        key_of = cache(key)
        ignored = {"", *map(fold, snapshot.blocked)}
        is_wanted = cache(lambda query: fold(query) not in ignored)
        clicks = [click for click in snapshot.clicks if click[2] > 0 and is_wanted(click[0])]
        queries = sorted({key_of(query) for query, _, _ in clicks})
        row = {query: number for number, query in enumerate(queries)}
        column = {item.id: number for number, item in enumerate(items)}
        rows = np.array([row[key_of(query)] for query, _, _ in clicks], np.int32)
        columns = np.array([column[item_id] for _, item_id, _ in clicks], np.int32)
        counts = np.array([count for _, _, count in clicks], np.float32)
        return cls(queries, csr_array((counts, (rows, columns)), shape=(len(queries), len(items))))

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {query: number for number, query in enumerate(self.queries)}

    @cached_property
    def by_item(self) -> csr_array:
        """Ones for the queries that reached each item (items × queries)."""
        return transposed(binary(self.counts))

    @cached_property
    def is_clicked(self) -> np.ndarray:
        """For each item, whether any query reached it."""
        return row_lengths(self.by_item) > 0

    @cached_property
    def reach(self) -> np.ndarray:
        """How many items each query reached."""
        return row_lengths(self.counts).astype(np.float32)

    @cached_property
    def traffic(self) -> np.ndarray:
        """How many clicks each query had."""
        return self.counts.sum(axis=1)

    def select(self, keys: Sequence[str]) -> csr_array:
        """A one for each key at its own query, or an empty row if it was never logged (keys × queries)."""
        return from_rows([[self.numbers[text]] if text in self.numbers else [] for text in keys], len(self.queries))

    def on_items(self, chosen: np.ndarray) -> "ClickLog":
        """Only the clicks on the items where `chosen` is true. Queries and items keep their numbers."""
        return ClickLog(self.queries, kept(self.counts, chosen[self.counts.indices]))

    def related(self, numbers: np.ndarray, among: np.ndarray) -> csr_array:
        """Ones for the other queries, where `among` is true, that reached an item with each of these queries."""
        shared = self.counts[numbers] @ self.by_item
        return binary(kept(shared, among[shared.indices] & (shared.indices != np.repeat(numbers, row_lengths(shared)))))
