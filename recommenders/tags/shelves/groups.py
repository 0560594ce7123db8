"""How often each term is used among the books of one author, series, category and so on."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommenders import sparse

_LEADERS = 40


@dataclass
class Counts:
    """A large sparse matrix of counts, kept so that single cells are quick to read."""

    width: int
    #: Sorted values of `row × width + column`.
    cells: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, matrix: csr_array) -> "Counts":
        matrix.sort_indices()
        return cls(
            matrix.shape[1], sparse.row_numbers(matrix) * np.int64(matrix.shape[1]) + matrix.indices, matrix.data
        )

    def at(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """The indexes broadcast, and -1 in either gives 0."""
        return sparse.pick(self.counts, sparse.find(self.cells, rows * np.int64(self.width) + columns)) * (columns >= 0)


@dataclass
class Members:
    """The books in each group of one kind."""

    #: Sorted. A group's number is the index of its code.
    codes: np.ndarray
    #: groups × books, all ones, and its transpose.
    books: csr_array
    of_book: csr_array

    @classmethod
    def of(cls, books: np.ndarray, codes: np.ndarray, shelf_size: int) -> "Members":
        distinct, groups = np.unique(codes, return_inverse=True)
        members = sparse.with_values(sparse.from_pairs(groups, books, 1, (len(distinct), shelf_size)), 1)
        return cls(distinct, members, members.T.tocsr())

    def matrix(self, books: np.ndarray, codes: np.ndarray, batch_size: int) -> csr_array:
        """batch × groups, all ones. Groups that the shelf lacks are dropped."""
        groups = sparse.find(self.codes, codes)
        known = groups >= 0
        return sparse.with_values(sparse.from_pairs(books[known], groups[known], 1, (batch_size, len(self.codes))), 1)


@dataclass
class Usage:
    """The terms of each group of one kind."""

    #: How many books of each group have terms.
    sizes: np.ndarray
    #: groups × terms: on how many of the group's books each term is. `leaders` keeps each group's most used only.
    counts: Counts
    leaders: csr_array

    @classmethod
    def of(cls, members: Members, used: csr_array) -> "Usage":
        """`used` is books × terms, all ones."""
        counts = (used.T.tocsr() @ members.of_book).T.tocsr()  # transposing is the quick way to sort each row
        sizes = members.books @ (sparse.row_lengths(used) > 0).astype(np.float32)
        return cls(sizes, Counts.of(counts), sparse.best_of_rows(counts, _LEADERS))
