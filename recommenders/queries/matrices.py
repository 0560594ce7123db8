"""Row-wise operations on sparse matrices. All take and give float32 CSR arrays."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from sparse_dot_topn import sp_matmul_topn


def from_rows(rows: Sequence[Sequence[int]] | Sequence[np.ndarray], width: int) -> csr_array:
    """Ones at the listed columns of each row."""
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.concatenate([np.empty(0), *rows], dtype=np.int32, casting="unsafe")
    return csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), width))


def with_values(matrix: csr_array, values: np.ndarray) -> csr_array:
    """The same cells holding other values. The structure is copied, since SciPy sorts it in place."""
    cells = (values.astype(np.float32, copy=False), matrix.indices.copy(), matrix.indptr.copy())
    return csr_array(cells, shape=matrix.shape)


def binary(matrix: csr_array) -> csr_array:
    return with_values(matrix, np.ones(matrix.nnz))


def lengths(matrix: csr_array) -> np.ndarray:
    """The number of cells in each row."""
    return np.diff(matrix.indptr)


def row_numbers(matrix: csr_array) -> np.ndarray:
    """The row of each cell."""
    return np.repeat(np.arange(matrix.shape[0]), lengths(matrix))


def columns_of(matrix: csr_array, row: int) -> np.ndarray:
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def row_maxima(matrix: csr_array) -> np.ndarray:
    maxima = np.zeros(matrix.shape[0], np.float32)
    np.maximum.at(maxima, row_numbers(matrix), matrix.data)
    return maxima


def scale_rows(matrix: csr_array, factors: np.ndarray) -> csr_array:
    return with_values(matrix, matrix.data * np.repeat(factors, lengths(matrix)))


def normalised(matrix: csr_array, power: int = 1) -> csr_array:
    """Rows that sum to one, or with `power` 2 have unit length."""
    totals = np.bincount(row_numbers(matrix), matrix.data**power, matrix.shape[0]) ** (1 / power)
    return scale_rows(matrix, 1 / np.maximum(totals, 1e-12))


def kept(matrix: csr_array, keep: np.ndarray) -> csr_array:
    """Only the cells for which `keep` is true."""
    starts = np.concatenate([[0], np.cumsum(keep)])[matrix.indptr].astype(np.int32)
    return csr_array((matrix.data[keep], matrix.indices[keep], starts), shape=matrix.shape)


def largest(matrix: csr_array, count: int) -> csr_array:
    """The `count` largest cells of each row."""
    keep = np.ones(matrix.nnz, bool)
    for row in np.flatnonzero(lengths(matrix) > count):
        start, end = matrix.indptr[row : row + 2]
        keep[start + np.argpartition(matrix.data[start:end], -count)[:-count]] = False
    return kept(matrix, keep)


def transposed(matrix: csr_array) -> csr_array:
    return matrix.T.tocsr()


def best_columns(scores: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's `count` highest scores in a dense array, best first."""
    count = min(count, scores.shape[1])
    best = np.sort(np.argpartition(-scores, count - 1, axis=1)[:, :count], axis=1)
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1), axis=1, kind="stable"), 1)


def largest_products(left: csr_array, right: csr_array, count: int) -> csr_array:
    """`largest(left @ right, count)`, without ever holding the whole product."""
    if not (left.nnz and right.nnz):
        return csr_array((left.shape[0], right.shape[1]), dtype=np.float32)
    return csr_array(sp_matmul_topn(csr_matrix(left), csr_matrix(right), top_n=count, threshold=0))


def values_at(matrix: csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return matrix.sorted_indices()[rows, columns] if len(rows) else np.zeros(0, np.float32)
