"""The matrix operations that the query models need beyond `recommenders.sparse`."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from recommenders.sparse import row_numbers, with_values


def from_rows(rows: Sequence[Sequence[int]] | Sequence[np.ndarray], width: int) -> csr_array:
    """Ones at the listed columns of each row."""
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.concatenate([np.empty(0), *rows], dtype=np.int32, casting="unsafe")
    return csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), width))


def binary(matrix: csr_array) -> csr_array:
    return with_values(matrix, 1)


def row_maxima(matrix: csr_array) -> np.ndarray:
    maxima = np.zeros(matrix.shape[0], np.float32)
    np.maximum.at(maxima, row_numbers(matrix), matrix.data)
    return maxima


def kept(matrix: csr_array, keep: np.ndarray) -> csr_array:
    """Only the cells for which `keep` is true."""
    starts = np.concatenate([[0], np.cumsum(keep)])[matrix.indptr].astype(np.int32)
    return csr_array((matrix.data[keep], matrix.indices[keep], starts), shape=matrix.shape)


def transposed(matrix: csr_array) -> csr_array:
    return matrix.T.tocsr()


def best_columns(scores: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's `count` highest scores in a dense array, best first."""
    count = min(count, scores.shape[1])
    best = np.sort(np.argpartition(-scores, count - 1, axis=1)[:, :count], axis=1)
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1), axis=1, kind="stable"), 1)


def values_at(matrix: csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return matrix.sorted_indices()[rows, columns] if len(rows) else np.zeros(0, np.float32)
