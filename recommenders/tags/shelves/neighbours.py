"""The books that are most like a batch's books, and the weights with which they vote for terms."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommenders import sparse
from recommenders.tags.shelves.batch import Batch

_BY_PROFILE, _BY_TITLE = 80, 30
#: Common words cost the most to search for and say the least, so a search uses only this many.
_WORDS_SEARCHED = 60
_PENALTY, _STEPS = 0.6, 3
_BLOCK = 8192


@dataclass
class Neighbours:
    #: batch × neighbours, closest first: rows on the shelf (padded with -1) and cosines.
    books: np.ndarray
    likeness: np.ndarray

    def votes(self, weights: np.ndarray, labels: csr_array) -> csr_array:
        """batch × terms: the sum of `weights` over the neighbours that have the term."""
        return sparse.from_padded(self.books, weights, labels.shape[0]) @ labels


def likeness_to_all(batch: Batch) -> np.ndarray:
    """batch × shelf: roughly the cosine of the profiles, and 0 for a book with itself."""
    telling = sparse.best_of_rows(batch.profiles, _WORDS_SEARCHED)
    likeness = sparse.dense_product(telling, batch.shelf.postings["profile"])
    stored = np.flatnonzero(batch.own >= 0)
    likeness[stored, batch.own[stored]] = 0
    return likeness


def similar_books(batch: Batch, to_all: np.ndarray) -> tuple[Neighbours, np.ndarray]:
    """The closest books by profile, and their ridge weights.

    Ridge regression writes the book as a mix of its neighbours. Ten near copies of one book then share
    one vote, and a neighbour that alone covers a second topic gets its due.
    """
    books = sparse.best_of_dense(to_all, _BY_PROFILE)
    vectors = _side_by_side(sparse.take_rows(batch.shelf.profiles, books.ravel()), _BY_PROFILE)
    queries = _side_by_side(batch.profiles, 1).T @ np.ones(len(batch), np.float32)
    likeness = (vectors @ queries).reshape(books.shape)
    weights = _solve_ridge(vectors, likeness)
    order = np.argsort(np.where(books >= 0, -likeness, 1), axis=1, kind="stable")
    books, likeness, weights = (np.take_along_axis(array, order, 1) for array in (books, likeness, weights))
    return Neighbours(books, np.maximum(likeness, 0)), weights


def _side_by_side(vectors: csr_array, rows_per_book: int) -> csr_array:
    """Gives each book's rows a block of columns, so that one product serves the whole batch.

    Words share the few columns of a block, with random signs so that the errors cancel.
    """
    books = vectors.shape[0] // rows_per_book
    block = np.repeat(np.arange(books, dtype=np.int32) * _BLOCK, np.diff(vectors.indptr[::rows_per_book]))
    sign = 1 - (vectors.indices & _BLOCK).astype(np.float32) * np.float32(2 / _BLOCK)
    columns = (vectors.indices & (_BLOCK - 1)) + block
    return sparse.build(vectors.data * sign, columns, vectors.indptr, (vectors.shape[0], books * _BLOCK))


def _solve_ridge(vectors: csr_array, likeness: np.ndarray) -> np.ndarray:
    """A few steps of conjugate gradients on (X Xᵀ + λ I) w = X q, for all books at once."""
    transposed = vectors.T
    weights, residual, direction = np.zeros_like(likeness), likeness.copy(), likeness.copy()
    error = (residual**2).sum(1, keepdims=True)
    for _ in range(_STEPS):
        image = (vectors @ (transposed @ direction.ravel())).reshape(direction.shape) + _PENALTY * direction
        step = error / ((direction * image).sum(1, keepdims=True) + 1e-20)
        weights += step * direction
        residual -= step * image
        previous, error = error, (residual**2).sum(1, keepdims=True)
        direction = residual + error / (previous + 1e-20) * direction
    return weights


def similar_titles(batch: Batch) -> Neighbours:
    return Neighbours(*sparse.nearest(batch.tf_idf("title"), batch.shelf.postings["title"], batch.own, _BY_TITLE))
