"""The terms and key phrases that the ranker looks at for each book."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from recommenders import sparse
from recommenders.tags.learned.key_phrases import key_phrases
from recommenders.tags.shelves.batch import Batch
from recommenders.text.phrases import spell

_TERMS, _PHRASES, _MANY_PHRASES = 100, 4, 20
#: On a shelf with fewer books than this, key phrases must carry more of the list.
_SMALL_SHELF = 1000


class Candidates:
    """A grid of books × places. The first places hold terms of the shelf, the last ones key phrases."""

    def __init__(self, batch: Batch, promise: csr_array) -> None:
        """`promise` is batch × terms: a rough score, by which the terms are chosen."""
        self.batch = batch
        shelf = batch.shelf
        rows = sparse.row_numbers(promise)
        promise = sparse.with_values(promise, promise.data * batch.others_have(rows, promise.indices))
        terms = np.sort(sparse.best_per_row(promise, min(_TERMS, len(shelf.terms)))[0], axis=1)
        self.key_phrases = key_phrases(batch, _PHRASES if shelf.size >= _SMALL_SHELF else _MANY_PHRASES)
        #: The term in each place, or -1 for a key phrase or an empty place.
        self.terms = np.hstack([terms, np.full(self.key_phrases.chosen.shape, -1, np.int32)])
        #: The key phrase in each place, or -1.
        self.phrases = np.hstack([np.full(terms.shape, -1), self.key_phrases.chosen])
        self.filled = (self.terms >= 0) | (self.phrases >= 0)
        self.shape = self.terms.shape
        places = np.broadcast_to(np.arange(1, self.shape[1] + 1), self.shape)
        self._places = sparse.Lookup(sparse.from_padded(self.terms, places, len(shelf.terms)), np.int16)

    def places(self, rows: np.ndarray, terms: np.ndarray) -> np.ndarray:
        """The place of each term among the candidates of its book, or -1."""
        return self._places.at(rows, terms) - 1

    def read(self, matrix: csr_array) -> np.ndarray:
        """A batch × terms matrix, on the grid."""
        return self.read_each(matrix, 1)[:, 0]

    def read_each(self, matrix: csr_array, rows_per_book: int) -> np.ndarray:
        """A matrix with several rows for each book, as books × rows × places."""
        books, width = self.shape
        grid = np.zeros((books, rows_per_book, width + 1), np.float32)
        if matrix.nnz:
            rows = sparse.row_numbers(matrix)
            grid.ravel()[rows * (width + 1) + self._places.at(rows // rows_per_book, matrix.indices)] = matrix.data
        return grid[:, :, 1:]

    def of_terms(self, values: np.ndarray) -> np.ndarray:
        return sparse.pick(values, self.terms)

    def of_phrases(self, values: np.ndarray) -> np.ndarray:
        return sparse.pick(values.astype(np.float32), self.phrases)

    @cached_property
    def own(self) -> np.ndarray:
        """1 where the shelf counted the term for the book itself."""
        return self.read(self.batch.own_terms)

    @cached_property
    def words(self) -> csr_array:
        """A row of `Shelf.term_words` for each cell of the grid."""
        return sparse.take_rows(self.batch.shelf.term_words, self.terms.ravel())

    def word_overlap(self, weights: sparse.Lookup) -> np.ndarray:
        """The mean over each candidate's words of `weights`, which is books × words."""
        found = weights.at(sparse.row_numbers(self.words) // self.shape[1], self.words.indices)
        return sparse.sum_rows(self.words, self.words.data * found).reshape(self.shape)

    def spelling(self, row: int, place: int) -> str:
        if (term := self.terms.item(row, place)) >= 0:
            return self.batch.shelf.terms.spellings[term]
        found, phrase = self.key_phrases.found, self.phrases[row, place]
        return spell(self.batch.reading.words, found.first[phrase], found.length[phrase])
