"""Books to suggest for, read against a shelf. Whatever the shelf knows of these very books is left out."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from recommenders import sparse
from recommenders.tags.books import Book
from recommenders.tags.ranking import Ranking
from recommenders.tags.shelves.reading import Reading, damped
from recommenders.tags.shelves.shelf import Shelf, idf, weighted
from recommenders.tags.shelves.terms import Mentions


@dataclass
class Memberships:
    """The groups of one kind that a batch's books are in. `book`, `group`, `own` and `size` run in step."""

    matrix: csr_array
    book: np.ndarray
    group: np.ndarray
    #: 1 where the shelf counted the book's own terms in the group.
    own: np.ndarray
    #: How many other books with terms the group has.
    size: np.ndarray


class Batch:
    def __init__(self, shelf: Shelf, books: Sequence[Book]) -> None:
        self.shelf, self.books = shelf, books
        #: Each book's row on the shelf, or -1 for an unseen book.
        self.own = np.array([shelf.rows.get(book.id, -1) for book in books])
        #: How many other books have terms.
        self.others = shelf.size - sparse.pick(shelf.labelled, self.own).astype(np.float32)
        #: What the algorithms have made of this batch so far.
        self.rankings: dict[Hashable, Ranking] = {}
        self._memberships: dict[str, Memberships] = {}

    def __len__(self) -> int:
        return len(self.books)

    def stored(self, matrix: csr_array) -> csr_array:
        """The books' own rows of one of the shelf's matrices, as they were at training."""
        return sparse.take_rows(matrix, self.own)

    @cached_property
    def reading(self) -> Reading:
        return Reading(self.books, self.shelf.analyser)

    @cached_property
    def columns(self) -> np.ndarray:
        """The shelf's column for each column of the reading's bags, or -1."""
        return sparse.find(self.shelf.codes, self.reading.bags.codes)

    def on_shelf(self, bag: csr_array) -> csr_array:
        return sparse.move_columns(bag, self.columns, len(self.shelf.codes))

    def tf_idf(self, field: str) -> csr_array:
        """Unit vectors of the "title" or the "description"."""
        return weighted(damped(self.on_shelf(getattr(self.reading.bags, field))), self.shelf.idf[field])

    @cached_property
    def profiles(self) -> csr_array:
        """Unit vectors, less the words that no other book has, so that stored and unseen books look the same."""
        bag = self.reading.bags.profile
        rows, columns = sparse.row_numbers(bag), self.columns[bag.indices]
        frequency = sparse.pick(self.shelf.frequency, columns)
        if (self.own >= 0).any():
            frequency -= sparse.Lookup(self.stored(self.shelf.profiles), bool).at(rows, columns)
        vectors = sparse.unit_rows(sparse.with_values(bag, bag.data * idf(frequency + 1, len(self.shelf.ids) + 1)))
        return self.on_shelf(sparse.with_values(vectors, vectors.data * (frequency > 0)))

    @cached_property
    def mentions(self) -> Mentions:
        return self.shelf.finder.find(self.reading)

    @cached_property
    def own_terms(self) -> csr_array:
        """batch × terms: 1 where the shelf counted the term for the book itself."""
        return sparse.with_values(self.stored(self.shelf.labels), 1)

    @cached_property
    def _own_terms(self) -> sparse.Lookup:
        return sparse.Lookup(self.own_terms, bool)

    def has_stored(self, rows: np.ndarray, terms: np.ndarray) -> np.ndarray:
        """Cells of `own_terms`."""
        return self._own_terms.at(rows, terms)

    def others_have(self, rows: np.ndarray, terms: np.ndarray) -> np.ndarray:
        """A term that only the book itself brought to the shelf is as unknown as any new phrase."""
        return self.shelf.totals["any"][terms] > self.has_stored(rows, terms)

    def mention_record(self, field: str, rows: np.ndarray, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How many other books mention each term in the "title" or "description", and how many of those have it."""
        mentioned, right = (sparse.pick(self.shelf.totals[total], terms) for total in (field, f"{field}/right"))
        if (self.own < 0).all():
            return mentioned, right
        counted = sparse.Lookup(self.stored(self.shelf.mentioned[field]), bool).at(rows, terms)
        return mentioned - counted, right - (counted & self.has_stored(rows, terms))

    def memberships(self, kind: str) -> Memberships:
        if kind not in self._memberships:
            members = self.shelf.members[kind]
            matrix = members.matrix(*self.reading.facets[kind], len(self))
            book, group = sparse.row_numbers(matrix), matrix.indices
            own = np.zeros(len(book), np.float32)
            if self.own_terms.nnz and len(book):
                own = sparse.Lookup(self.stored(members.of_book)).at(book, group)
                own *= sparse.pick(self.shelf.labelled, self.own)[book]
            self._memberships[kind] = Memberships(matrix, book, group, own, self.shelf.usage[kind].sizes[group] - own)
        return self._memberships[kind]
