"""The popularity, similarity and hybrid algorithms of section 2.2 of the e-book paper."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

import numpy as np
from scipy.sparse import csr_array

from recommenders import sparse
from recommenders.tags.learned.reasons import group_name, similar_books_reason
from recommenders.tags.shelves.batch import Batch
from recommenders.tags.shelves.neighbours import Neighbours
from recommenders.tags.suggestions import Reason, ReasonKind, Source, Suggestion
from recommenders.text.keys import key

_SOURCES = {"editor": Source.EDITORS, "search": Source.READERS}


@dataclass
class Origin:
    """One list that went into a ranking."""

    source: Source
    terms: np.ndarray
    reason: Callable[[int, int], Reason]


@dataclass
class TermRanking:
    batch: Batch
    #: batch × depth, best first: terms (padded with -1) and their weights.
    terms: np.ndarray
    weights: np.ndarray
    origins: list[Origin]

    @classmethod
    def of(cls, batch: Batch, weights: csr_array, depth: int, origins: list[Origin]) -> "TermRanking":
        return cls(batch, *sparse.best_per_row_in_order(weights, depth), origins)

    @property
    def scores(self) -> np.ndarray:
        """The weights, scaled to a top of 1."""
        return self.weights / np.maximum(self.weights[:, :1], 1e-12)

    def _origins(self, row: int, term: int) -> Iterator[Origin]:
        return (origin for origin in self.origins if term in origin.terms[row])

    def suggestions(self, row: int) -> Iterator[Suggestion]:
        spellings, weights = self.batch.shelf.terms.spellings, self.weights[row].tolist()
        for term, weight in zip(self.terms[row].tolist(), weights, strict=True):
            if term >= 0:
                yield Suggestion(spellings[term], weight / weights[0], next(self._origins(row, term)).source)

    def reasons(self, tags: list[list[str]]) -> list[list[tuple[Reason, ...]]]:
        def explain(row: int, term: int) -> tuple[Reason, ...]:
            return tuple(dict.fromkeys(origin.reason(row, term) for origin in self._origins(row, term)))

        numbers = self.batch.shelf.terms.numbers
        return [[explain(row, numbers[key(tag)]) for tag in of_book] for row, of_book in enumerate(tags)]


def _single(
    batch: Batch, weights: csr_array, depth: int, use: str, reason: Callable[[int, int], Reason]
) -> TermRanking:
    ranking = TermRanking.of(batch, weights, depth, [])
    ranking.origins.append(Origin(_SOURCES[use], ranking.terms, reason))
    return ranking


def most_popular(batch: Batch, use: str, depth: int) -> TermRanking:
    """The most used terms. A tag counts once per book, a search term once per search."""
    shelf = batch.shelf
    own = batch.stored(shelf.uses[use])
    counts = shelf.totals["searches" if use == "search" else use]
    leaders = np.argsort(-counts, kind="stable")[: depth + sparse.row_lengths(own).max()]
    terms = np.tile(leaders, (len(batch), 1))
    holders = int(np.count_nonzero(sparse.row_lengths(shelf.uses[use])))

    def reason(row: int, term: int) -> Reason:
        own_terms = sparse.columns_of(own, row)
        return Reason(
            ReasonKind.POPULAR, int(shelf.totals[use][term]) - int(term in own_terms), holders - bool(len(own_terms))
        )

    return _single(batch, sparse.from_padded(terms, counts[terms], len(counts)) - own, depth, use, reason)


def most_popular_in_group(batch: Batch, use: str, kind: str, depth: int) -> TermRanking:
    """The most used terms on the other books that share an author, or a category."""
    shelf = batch.shelf
    uses = shelf.uses[use]
    peers = batch.memberships(kind).matrix @ shelf.members[kind].books
    holds = sparse.row_lengths(uses) > 0
    peers = sparse.with_values(peers, holds[peers.indices] & (peers.indices != batch.own[sparse.row_numbers(peers)]))

    counts = peers @ sparse.with_values(uses, 1)

    def reason(row: int, term: int) -> Reason:
        books = sparse.columns_of(peers, row)
        return Reason(
            ReasonKind(kind), int(counts[row, term]), len(books), "; ".join(group_name(batch.books[row], kind).values())
        )

    return _single(batch, peers @ uses if use == "search" else counts, depth, use, reason)


def most_similar(batch: Batch, use: str, field: str, neighbours: int, depth: int) -> TermRanking:
    """Equation 1 over the books whose title or description is closest by TF-IDF."""
    shelf = batch.shelf
    similar = Neighbours(*sparse.nearest(batch.tf_idf(field), shelf.postings[f"{field}/{use}"], batch.own, neighbours))
    used = sparse.with_values(sparse.take_rows(shelf.uses[use], similar.books.ravel()), 1)

    def reason(row: int, term: int) -> Reason:
        has = np.array([term in sparse.columns_of(used, row * neighbours + place) for place in range(neighbours)])
        return similar_books_reason(shelf, similar.books[row], has)

    return _single(batch, _equation_1(used, similar.likeness), depth, use, reason)


def _equation_1(sources: csr_array, weights: np.ndarray) -> csr_array:
    """The number of sources that yield a term, times the sum of their weights.

    `weights` is books × sources, and `sources` has a row of term scores for each of its cells.
    """
    cells = np.arange(weights.size).reshape(weights.shape)
    count = sparse.from_padded(cells, np.ones_like(weights), weights.size) @ sparse.with_values(sources, 1)
    return count.multiply(sparse.from_padded(cells, weights, weights.size) @ sources).tocsr()


def round_robin(members: Sequence[TermRanking], depth: int) -> TermRanking:
    """Each member's best, then each member's second best, and so on. The weight is 1 / rank."""
    batch = members[0].batch
    terms = np.full((len(batch), depth), -1, np.int32)
    for row, lists in enumerate(zip(*(member.terms.tolist() for member in members), strict=True)):
        merged = [term for term in dict.fromkeys(chain(*zip_longest(*lists, fillvalue=-1))) if term >= 0][:depth]
        terms[row, : len(merged)] = merged
    weights = (terms >= 0) / np.arange(1, depth + 1, dtype=np.float32)
    return TermRanking(batch, terms, weights, [origin for member in members for origin in member.origins])


def cross_source(members: Sequence[TermRanking], depth: int) -> TermRanking:
    """Equation 1 with algorithms as the sources."""
    batch = members[0].batch
    terms, scores = (np.stack([getattr(member, name) for member in members], 1) for name in ("terms", "scores"))
    sources = sparse.from_padded(np.concatenate(terms), np.concatenate(scores), len(batch.shelf.terms))
    weights = _equation_1(sources, np.ones((len(batch), len(members)), np.float32))
    return TermRanking.of(batch, weights, depth, [origin for member in members for origin in member.origins])
