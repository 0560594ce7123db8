"""Expected clicks: how likely a query is to reach an item that nobody has clicked yet.

Most items of a real archive have no clicks, so the click graph says nothing about them. Their metadata does: two
queries are related if both are likely to reach the same such item.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack

from recommenders.queries.graph import Batch, ClickGraph
from recommenders.queries.log import ClickLog
from recommenders.queries.matrices import binary, kept, row_maxima, transposed, values_at
from recommenders.queries.mcrbm.scorer import Scorer
from recommenders.queries.trees import Features, Trees
from recommenders.sparse import best_of_rows, empty, row_lengths, row_numbers, shares_of_rows, top_products, with_values

NEIGHBOURS = 20
ITEMS_BY_LIKENESS = 20
ITEMS_BY_VOTES = 200
QUERIES_PER_ITEM = 50
BATCH_SIZE = 2000
MOST_TAUGHT_QUERIES = 12_000
FEWEST_EXAMPLES = 200
TREES = {
    "objective": "binary",
    "learning_rate": 0.1,
    "min_data_in_leaf": 100,
    "lambda_l2": 10,
    "feature_fraction": 0.6,
}


@dataclass(frozen=True)
class Matcher:
    """Pairs queries with unclicked items, and describes each pair."""

    neighbours: csr_array  # items × unclicked items: the likeness of each unclicked item's nearest clicked ones.

    @classmethod
    def build(cls, graph: ClickGraph) -> Self:
        unclicked = diags_array(graph.is_open, dtype=np.float32) @ graph.catalogue.vectors
        neighbours = top_products(unclicked.tocsr(), graph.clicked_postings, NEIGHBOURS)
        return cls(transposed(neighbours))

    def pairs(self, graph: ClickGraph, mcrbm: Scorer | None, batch: Batch) -> tuple[csr_array, dict[str, np.ndarray]]:
        """The plausible pairs (batch × items), and the features of each cell."""
        probes, vectors, clicked = batch.probes, graph.catalogue.vectors, binary(batch.clicked)
        found = kept(probes.found, graph.is_open[probes.found.indices])
        votes = clicked @ self._shares
        alike = top_products(probes.tokens + batch.profiles, graph.open_postings, ITEMS_BY_LIKENESS)
        pairs = best_of_rows(votes + alike + found * 0.01, ITEMS_BY_VOTES)
        rows, items = row_numbers(pairs), pairs.indices
        metadata = vectors[items]
        has_token, centre = binary(metadata), shares_of_rows(clicked) @ vectors

        def overlap(of_queries: csr_array, of_items: csr_array) -> np.ndarray:
            return of_queries[rows].multiply(of_items).sum(axis=1)

        usual = centre.multiply(batch.profiles).sum(axis=1)[rows]
        reach, found_clicked = (
            row_lengths(clicked),
            row_lengths(kept(probes.found, graph.log.is_clicked[probes.found.indices])),
        )
        clicked_and_found = row_lengths(clicked.multiply(probes.found))
        features = {
            "text": overlap(probes.tokens, metadata),
            "coverage": overlap(probes.tokens.power(2), has_token),
            "profile": overlap(batch.profiles, metadata),
            "votes": values_at(votes, rows, items),
            "profile coverage": overlap(batch.profiles.power(2), has_token),
            "core coverage": overlap(shares_of_rows(probes.tokens.multiply(batch.profiles)), has_token),
            "twins": values_at(clicked @ self._twins, rows, items),
        }
        if mcrbm:
            features["mcrbm"] = mcrbm.pair_probabilities(batch.typed, pairs)
        for name, values in list(features.items()):
            features[f"{name} of best"] = values / (row_maxima(with_values(pairs, values))[rows] + 1e-9)
        return pairs, features | {
            "usual text": centre.multiply(probes.tokens).sum(axis=1)[rows],
            "usual profile": usual,
            "profile of usual": features["profile"] / (usual + 1e-6),
            "finds": values_at(found, rows, items),
            "item tokens": row_lengths(metadata),
            "item's nearest": self._nearest[items],
            "reach": reach[rows],
            "results": probes.results[rows],
            "click rate": ((clicked_and_found + 0.1) / (found_clicked + 1))[rows],
            "words": probes.words[rows],
        }

    @cached_property
    def _shares(self) -> csr_array:
        return transposed(shares_of_rows(transposed(self.neighbours).power(2)))

    @cached_property
    def _twins(self) -> csr_array:
        """So high a power that only near copies count."""
        return self.neighbours.power(6)

    @cached_property
    def _nearest(self) -> np.ndarray:
        return row_maxima(transposed(self.neighbours))


@dataclass(frozen=True)
class Links:
    matcher: Matcher
    trees: Trees
    expected: csr_array  # items × logged queries: the chance of a click.

    @classmethod
    def build(cls, graph: ClickGraph, mcrbm: Scorer | None, trees: Trees) -> Self:
        links = cls(Matcher.build(graph), trees, empty((0, 0)))
        parts = [links.chances(graph, mcrbm, graph.logged_batch(part)) for part in _parts(graph.log.reach >= 0)]
        chances = transposed(vstack(parts, format="csr"))
        return replace(
            links, expected=best_of_rows(kept(chances, graph.log.reach[chances.indices] > 0), QUERIES_PER_ITEM)
        )

    def chances(self, graph: ClickGraph, mcrbm: Scorer | None, batch: Batch) -> csr_array:
        """The chance that each query reaches each unclicked item (batch × items)."""
        pairs, features = self.matcher.pairs(graph, mcrbm, batch)
        return with_values(pairs, self.trees.predict(features))

    @cached_property
    def given_a_click(self) -> csr_array:
        """`expected` for an item that some query does reach."""
        return shares_of_rows(self.expected)


@dataclass
class LinkExamples:
    """Pairs of a query and an open item, and which of them proved to be clicks."""

    tables: list[Features] = field(default_factory=list)
    labels: list[np.ndarray] = field(default_factory=list)
    lessons: int = 0

    def add(self, graph: ClickGraph, mcrbm: Scorer | None, answers: ClickLog, seed: int) -> None:
        """`answers` are the clicks on the graph's open items."""
        taught = (graph.log.reach + answers.reach) > 0
        taught &= np.random.default_rng(seed).random(len(taught)) * taught.sum() < MOST_TAUGHT_QUERIES
        matcher = Matcher.build(graph)
        for part in _parts(taught):
            pairs, features = matcher.pairs(graph, mcrbm, graph.logged_batch(part))
            self.tables.append(features)
            self.labels.append(values_at(answers.counts[part], row_numbers(pairs), pairs.indices) > 0)
        self.lessons += 1

    def trees(self, seed: int) -> Trees | None:
        if sum(part.sum() for part in self.labels) < FEWEST_EXAMPLES:
            return None
        leaves, trees = (20, 80) if self.lessons == 1 else (40, 100)
        return Trees.fit(self.tables, self.labels, None, seed=seed, num_leaves=leaves, num_iterations=trees, **TREES)


def _parts(chosen: np.ndarray) -> Iterator[np.ndarray]:
    numbers = np.flatnonzero(chosen)
    return (numbers[start : start + BATCH_SIZE] for start in range(0, len(numbers), BATCH_SIZE))
