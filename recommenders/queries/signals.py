"""The evidence that a logged query is related to a typed one. To add a signal, add it to its family's function."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from recommenders.queries.graph import Batch, ClickGraph
from recommenders.queries.links import Links
from recommenders.queries.matrices import binary, kept, transposed
from recommenders.queries.mcrbm.scorer import Scorer
from recommenders.sparse import best_of_rows, shares_of_rows, top_products, with_values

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
        return shares_of_rows(transposed(self.graph.clicks))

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
        """The chance that each query reaches, once more, one of these items picked by weight."""
        return (shares_of_rows(items) @ self._again).toarray()

    def items_of(self, queries: csr_array) -> csr_array:
        """Where the weightiest of these queries led (batch × items)."""
        return best_of_rows(shares_of_rows(best_of_rows(queries, NEAREST_QUERIES)) @ self._to_items, WALKED_ITEMS)

    @cached_property
    def _again(self) -> csr_array:
        counts = transposed(self.graph.log.counts)
        return with_values(counts, counts.data / (counts.data + 2))

    @cached_property
    def _to_items(self) -> csr_array:
        return shares_of_rows(best_of_rows(self.graph.log.counts, WALKED_ITEMS))


def clicks(evidence: Evidence, batch: Batch) -> Signals:
    log = evidence.graph.log
    shared = (binary(batch.clicked) @ log.by_item).toarray()
    walk = shares_of_rows(batch.clicked) @ evidence.walk
    return {
        "shared clicks": shared,
        "shared share": shared / np.maximum(log.reach, 1),
        "one step": walk.toarray(),
        "repeated clicks": evidence.via_items(batch.clicked.power(2)),
        "two steps": (evidence.items_of(walk - walk.multiply(batch.typed)) @ evidence.walk).toarray(),
    }


def spelling(evidence: Evidence, batch: Batch) -> Signals:
    grams = batch.probes.grams
    likeness = grams @ evidence.by_gram
    items = evidence.items_of(with_values(likeness, np.square(np.square(likeness.data))))
    return {
        "spelling": likeness.toarray(),
        "contains typed": (grams.power(2) @ evidence.by_gram_ones).toarray(),
        "within typed": (binary(grams) @ evidence.by_gram_share).toarray(),
        "clicks of like spellings": (items @ evidence.walk).toarray(),
        "repeated clicks of like spellings": evidence.via_items(items.power(2)),
    }


def metadata(evidence: Evidence, batch: Batch) -> Signals:
    probes, postings = batch.probes, evidence.graph.clicked_postings
    by_text = top_products(probes.tokens, postings, NEAREST_ITEMS).power(3)
    by_profile = top_products(batch.profiles, postings, NEAREST_ITEMS).power(3)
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
    return {
        "expected shared clicks": (chances @ expected).toarray(),
        "expected given a click": (chances @ evidence.links.given_a_click).toarray(),
        "expected on likeliest items": (shares_of_rows(chances.power(3)) @ expected).toarray(),
    }


def mcrbm(evidence: Evidence, batch: Batch) -> Signals:
    if not evidence.mcrbm:
        return {}
    graph, probes = evidence.graph, batch.probes
    matching = top_products(probes.tokens, graph.clicked_postings, CONDITIONING_ITEMS).power(3)
    similar = top_products(probes.tokens + batch.profiles, graph.open_postings, CONDITIONING_ITEMS).power(3)
    items = (
        shares_of_rows(batch.clicked)
        + shares_of_rows(similar)
        + 0.2 * (shares_of_rows(probes.found) + shares_of_rows(matching))
    )
    return {"mcrbm": evidence.mcrbm.probabilities(batch.typed, items)}


FAMILIES: dict[str, Callable[[Evidence, Batch], Signals]] = {
    family.__name__: family for family in (clicks, spelling, metadata, expected_clicks, mcrbm)
}
