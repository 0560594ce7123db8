"""The evidence that a logged query is related to a typed one. To add a signal, add it to its family's function."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from recommenders.queries.graph import Batch, ClickGraph
from recommenders.queries.links import Links
from recommenders.queries.matrices import (
    binary,
    kept,
    largest,
    largest_products,
    normalised,
    transposed,
    with_values,
)
from recommenders.queries.mcrbm.scorer import Scorer

#: Scores of 0 or more by name, each batch × logged queries.
Signals = dict[str, np.ndarray]

NEAREST_QUERIES = 20
NEAREST_ITEMS = 50
WALKED_ITEMS = 300
CONDITIONING_ITEMS = 5


@dataclass(frozen=True)
class Evidence:
    """What the signals are computed from. A part is None when there were too few clicks to learn it."""

    graph: ClickGraph
    mcrbm: Scorer | None
    links: Links | None
    families: list[str]  # Those that the fusion uses.

    @cached_property
    def walk(self) -> csr_array:
        """From an item to the queries that reached it, in proportion to their clicks (items × queries)."""
        return normalised(transposed(self.graph.clicks))

    @cached_property
    def by_gram(self) -> csr_array:
        return self._by_column(self.graph.probes.grams)

    @cached_property
    def by_gram_share(self) -> csr_array:
        return self.by_gram.power(2)

    @cached_property
    def by_token(self) -> csr_array:
        return self._by_column(self.graph.probes.tokens)

    @cached_property
    def by_profile(self) -> csr_array:
        return self._by_column(self.graph.profiles)

    @cached_property
    def by_gram_ones(self) -> csr_array:
        return binary(self.by_gram)

    def _by_column(self, rows: csr_array) -> csr_array:
        columns = transposed(rows)
        return kept(columns, self.graph.log.reach[columns.indices] > 0)

    def via_items(self, items: csr_array) -> np.ndarray:
        """The weighted share of these items that each query reached."""
        return (normalised(items) @ self.graph.log.by_item).toarray()

    def via_queries(self, queries: csr_array) -> np.ndarray:
        """One step on the click graph from these queries."""
        items = normalised(largest(queries, NEAREST_QUERIES)) @ self._to_items
        return (largest(items, WALKED_ITEMS) @ self.walk).toarray()

    @cached_property
    def _to_items(self) -> csr_array:
        return normalised(largest(self.graph.clicks, WALKED_ITEMS))


def clicks(evidence: Evidence, batch: Batch) -> Signals:
    log = evidence.graph.log
    shared = (binary(batch.clicked) @ log.by_item).toarray()
    walk = normalised(batch.clicked) @ evidence.walk
    return {
        "shared clicks": shared,
        "shared share": shared / np.maximum(log.reach, 1),
        "one step": walk.toarray(),
        "two steps": evidence.via_queries(walk - walk.multiply(batch.typed)),
    }


def spelling(evidence: Evidence, batch: Batch) -> Signals:
    grams = batch.probes.grams
    likeness = grams @ evidence.by_gram
    return {
        "spelling": likeness.toarray(),
        "contains typed": (grams.power(2) @ evidence.by_gram_ones).toarray(),
        "within typed": (binary(grams) @ evidence.by_gram_share).toarray(),
        "clicks of like spellings": evidence.via_queries(with_values(likeness, np.square(np.square(likeness.data)))),
    }


def metadata(evidence: Evidence, batch: Batch) -> Signals:
    probes, postings = batch.probes, evidence.graph.clicked_postings
    by_text = largest_products(probes.tokens, postings, NEAREST_ITEMS).power(3)
    by_profile = largest_products(batch.profiles, postings, NEAREST_ITEMS).power(3)
    return {
        "clicks on found items": evidence.via_items(probes.found),
        "clicks on matching items": evidence.via_items(by_text),
        "clicks on similar items": evidence.via_items(by_profile),
        "profile likeness": (batch.profiles @ evidence.by_profile).toarray(),
        "typed in its profile": (probes.tokens @ evidence.by_profile).toarray(),
        "in typed profile": (batch.profiles @ evidence.by_token).toarray(),
    }


def expected_clicks(evidence: Evidence, batch: Batch) -> Signals:
    if not evidence.links:
        return {}
    chances, expected = evidence.links.chances(evidence.graph, evidence.mcrbm, batch), evidence.links.expected
    shared = (chances @ expected).toarray()
    return {
        "expected shared clicks": shared,
        "expected given a click": (chances @ evidence.links.given_a_click).toarray(),
        "expected share": shared / (evidence.links.totals + 0.1),
        "expected on uncontested items": (
            normalised(chances.multiply(evidence.links.vacancy).tocsr()) @ evidence.links.given_a_click
        ).toarray(),
        "expected on likeliest items": (normalised(chances.power(3)) @ expected).toarray(),
    }


def mcrbm(evidence: Evidence, batch: Batch) -> Signals:
    if not evidence.mcrbm:
        return {}
    graph, probes = evidence.graph, batch.probes
    matching = largest_products(probes.tokens, graph.clicked_postings, CONDITIONING_ITEMS).power(3)
    similar = largest_products(probes.tokens + batch.profiles, graph.open_postings, CONDITIONING_ITEMS).power(3)
    items = normalised(batch.clicked) + normalised(similar) + 0.2 * (normalised(probes.found) + normalised(matching))
    return {"mcrbm": evidence.mcrbm.probabilities(batch.typed, items)}


FAMILIES: dict[str, Callable[[Evidence, Batch], Signals]] = {
    family.__name__: family for family in (clicks, spelling, metadata, expected_clicks, mcrbm)
}
