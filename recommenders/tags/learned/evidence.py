"""What a shelf has to say about a batch of books and their candidates."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from recommenders import sparse
from recommenders.tags.learned.candidates import Candidates
from recommenders.tags.shelves.batch import Batch
from recommenders.tags.shelves.neighbours import Neighbours, likeness_to_all, similar_books, similar_titles
from recommenders.tags.shelves.reading import AUTHORS, DESCRIPTION, SERIES, TITLE
from recommenders.tags.shelves.shelf import idf, weighted
from recommenders.tags.shelves.terms import search_weights

#: Grids of books × places by name, or columns where the value is the same for all of a book's candidates.
Signals = dict[str, np.ndarray]

#: How much each kind of group, and a mention in each field, counts towards making a term a candidate.
_GROUP_PROMISE = {"author": 0.5, "series": 0.5, "category": 0.1, "list": 0.2, "imprint": 0.2, "word": 0.1}
_MENTION_PROMISE = {TITLE: 0.6, DESCRIPTION: 0.3, SERIES: 0.3, AUTHORS: 0.1}
_TAGGED_ALIKE = 40
#: A term on up to this many books is judged by its likeness to each of them.
_FEW_USES = 200


def shares(weights: np.ndarray) -> np.ndarray:
    return weights / (weights.sum(-1, keepdims=True) + 1e-9)


class Evidence:
    def __init__(self, batch: Batch) -> None:
        self.batch, self.shelf = batch, batch.shelf
        to_all = likeness_to_all(batch)
        self.similar, self.ridge = similar_books(batch, to_all)
        self.titled_alike = similar_titles(batch)
        self.mentions = batch.mentions.by_field(batch.reading, len(self.shelf.terms))
        #: What the books have now, which may be more than the shelf knows.
        self.current = {use: self.shelf.terms.used_by(batch.books, use) for use in self.shelf.uses}
        self.candidates = Candidates(batch, sparse.add_up(list(self._promises())))
        self.mean_likeness, self.best_likeness = self._likeness_to_uses(to_all)

    def _promises(self) -> Iterator[csr_array]:
        """Rough scores of batch × terms, cheap enough to give to every term."""
        batch, shelf = self.batch, self.shelf
        yield self.similar.votes(np.maximum(self.ridge, 0) + 0.5 * shares(self.similar.likeness**2), shelf.labels)
        yield self.titled_alike.votes(0.3 * shares(self.titled_alike.likeness**2), shelf.labels)
        yield search_weights(self.current["search"])
        yield self.current["review"]
        if self.current["editor"].nnz:
            yield self.tagged_alike.votes(shares(self.tagged_alike.likeness**2), shelf.labels)

        for kind, weight in _GROUP_PROMISE.items():
            member = batch.memberships(kind)
            if len(member.book):
                each = weight / (member.size + 1) / np.sqrt(sparse.row_lengths(member.matrix))[member.book]
                yield sparse.with_values(member.matrix, each) @ shelf.usage[kind].leaders
                if member.own.any():
                    yield sparse.scale_rows(batch.own_terms, -np.bincount(member.book, each * member.own, len(batch)))

        for field, weight in _MENTION_PROMISE.items():
            if (found := self.mentions[field]).nnz:
                mentioned, right = batch.mention_record(
                    "description" if field == DESCRIPTION else "title", sparse.row_numbers(found), found.indices
                )
                yield sparse.with_values(found, weight * (right + 0.3) / (mentioned + 2) * np.sqrt(found.data))

        yield 0.1 * sparse.top_products(sparse.best_of_rows(batch.profiles, 12), shelf.word_terms, 20)
        popular = np.tile(shelf.most_used, (len(batch), 1))
        yield sparse.from_padded(popular, 0.02 * shelf.totals["any"][popular] / max(shelf.size, 1), len(shelf.terms))

    def _likeness_to_uses(self, to_all: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the highest likeness between each book and the other books that have a candidate."""
        grid, uses = self.candidates, self.totals["any"]
        cells = np.flatnonzero((grid.terms >= 0) & (uses <= _FEW_USES))
        mean, best = np.zeros((2, grid.terms.size), np.float32)
        if len(cells):
            books = sparse.take_rows(self.shelf.label_postings, grid.terms.ravel()[cells])
            offsets = np.repeat(cells // grid.shape[1] * to_all.shape[1], sparse.row_lengths(books))
            likeness = to_all.take(offsets + books.indices)
            mean[cells] = np.add.reduceat(likeness, books.indptr[:-1]) / uses.ravel()[cells]
            best[cells] = np.maximum.reduceat(likeness, books.indptr[:-1])
        return mean.reshape(grid.shape), best.reshape(grid.shape)

    @cached_property
    def tagged_alike(self) -> Neighbours:
        """The books whose terms are most like the tags that the book has now."""
        query = weighted(self.current["editor"], idf(self.shelf.totals["any"], self.shelf.size))
        return Neighbours(*sparse.nearest(query, self.shelf.label_postings, self.batch.own, _TAGGED_ALIKE))

    def among(self, neighbours: Neighbours, labels: csr_array) -> np.ndarray:
        """books × neighbours × places: which neighbour has which candidate."""
        rows = sparse.take_rows(labels, neighbours.books.ravel())
        return self.candidates.read_each(rows, neighbours.books.shape[1])

    @cached_property
    def similar_have(self) -> np.ndarray:
        return self.among(self.similar, self.shelf.labels)

    @cached_property
    def titled_alike_have(self) -> np.ndarray:
        return self.among(self.titled_alike, self.shelf.labels)

    @cached_property
    def tagged_alike_have(self) -> np.ndarray:
        return self.among(self.tagged_alike, self.shelf.labels)

    def shrink(self) -> None:
        """Forgets the largest arrays, which are quick to work out again."""
        for name in ("similar_have", "titled_alike_have"):
            vars(self).pop(name, None)

    @cached_property
    def totals(self) -> Signals:
        """On how many other books each candidate is, by use and in "any"."""
        grid = self.candidates
        totals = {"any": grid.of_terms(self.shelf.totals["any"]) - grid.own}
        for use, matrix in self.shelf.uses.items():
            totals[use] = grid.of_terms(self.shelf.totals[use])
            if matrix.nnz:
                totals[use] -= grid.read(self.batch.stored(matrix)) > 0
        return totals

    @cached_property
    def readers_words(self) -> np.ndarray:
        """Which candidates readers use, for this book or any other."""
        own = self.candidates.read(self.current["search"]) + self.candidates.read(self.current["review"])
        return self.totals["search"] + self.totals["review"] + own > 0

    @cached_property
    def group_counts(self) -> Signals:
        """For each kind, memberships × places: on how many other books of the group each candidate is."""
        counts = {}
        for kind, usage in self.shelf.usage.items():
            member = self.batch.memberships(kind)
            own = member.own[:, None] * self.candidates.own[member.book]
            counts[kind] = usage.counts.at(member.group[:, None], self.candidates.terms[member.book]) - own
        return counts

    def company(self, anchors: np.ndarray, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """books × anchors × terms: the share of the anchor's other books that have the term, and the reverse."""
        rows = np.arange(len(anchors))[:, None]
        own_anchors, own_terms = self.batch.has_stored(rows, anchors), self.batch.has_stored(rows, terms)
        both = (
            self.shelf.together.at(anchors[:, :, None], terms[:, None]) - own_anchors[:, :, None] * own_terms[:, None]
        )
        both *= anchors[:, :, None] != terms[:, None]
        uses = self.shelf.totals["any"]
        of_anchors, of_terms = sparse.pick(uses, anchors) - own_anchors, sparse.pick(uses, terms) - own_terms
        return both / (of_anchors[:, :, None] + 2), both / (of_terms[:, None] + 2)
