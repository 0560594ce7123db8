"""The few sparse-matrix operations that the recommenders are made of."""

import numpy as np
from scipy.sparse import csr_array, csr_matrix, eye_array
from sparse_dot_topn import sp_matmul_topn


def from_pairs(rows: np.ndarray, columns: np.ndarray, values: np.ndarray | float, shape: tuple[int, int]) -> csr_array:
    """A float32 matrix in which repeated (row, column) pairs add up."""
    data = np.broadcast_to(np.asarray(values, np.float32), len(rows))
    return csr_array((data, (np.asarray(rows, np.int32), np.asarray(columns, np.int32))), shape=shape)


def from_padded(columns: np.ndarray, values: np.ndarray, width: int) -> csr_array:
    """The inverse of `best_per_row`."""
    rows, places = np.nonzero(columns >= 0)
    return from_pairs(rows, columns[rows, places], values[rows, places], (len(columns), width))


def row_numbers(matrix: csr_array) -> np.ndarray:
    """The row of each stored value."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def with_values(matrix: csr_array, values: np.ndarray | float) -> csr_array:
    """The same pattern with other values. Zeros are dropped."""
    data = np.empty(matrix.nnz, np.float32)
    data[:] = values
    if data.all():
        return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)
    result = csr_array((data, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)
    result.eliminate_zeros()
    return result


def scale_rows(matrix: csr_array, factors: np.ndarray) -> csr_array:
    return with_values(matrix, matrix.data * np.repeat(factors.astype(np.float32), np.diff(matrix.indptr)))


def row_sums(matrix: csr_array) -> np.ndarray:
    return matrix @ np.ones(matrix.shape[1], np.float32) if matrix.nnz > matrix.shape[1] else matrix.sum(axis=1)


def unit_rows(matrix: csr_array) -> csr_array:
    return scale_rows(matrix, 1 / np.sqrt(np.maximum(row_sums(with_values(matrix, matrix.data**2)), 1e-12)))


def take_rows(matrix: csr_array, rows: np.ndarray) -> csr_array:
    """The given rows, and an empty one for each -1."""
    present = rows >= 0
    taken = matrix[rows[present]]
    ends = taken.indptr[np.append(0, np.cumsum(present))]
    return csr_array((taken.data, taken.indices, ends), shape=(len(rows), matrix.shape[1]))


def find(ordered: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The index of each wanted value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(wanted.shape, -1)
    index = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return np.where(ordered[index] == wanted, index, -1)


def pick(values: np.ndarray, index: np.ndarray) -> np.ndarray:
    """`values[index]`, with zero for each -1."""
    return values[index] * (index >= 0) if len(values) else np.zeros(index.shape, values.dtype)


def best_products(left: csr_array, right: csr_array, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The `count` highest positive values in each row of `left @ right`, best first.

    Returns columns (padded with -1) and values (padded with 0), both of shape (rows, count).
    """
    columns = np.full((left.shape[0], count), -1, np.int32)
    values = np.zeros(columns.shape, np.float32)
    if left.nnz and right.nnz:
        if left.nnz < right.shape[0]:  # the library copies all of `right`, so hand it only the rows in use
            used, place = np.unique(left.indices, return_inverse=True)
            left = csr_array((left.data, place.astype(np.int32), left.indptr), shape=(left.shape[0], len(used)))
            right = right[used]
        best = sp_matmul_topn(csr_matrix(left), csr_matrix(right), top_n=count, threshold=1e-9, sort=True)
        filled = np.arange(count) < np.diff(best.indptr)[:, None]
        columns[filled], values[filled] = best.indices[: best.indptr[-1]], best.data[: best.indptr[-1]]
    return columns, values


def best_per_row(matrix: csr_array, count: int) -> tuple[np.ndarray, np.ndarray]:
    return best_products(eye_array(matrix.shape[0], dtype=np.float32, format="csr"), matrix, count)


def nearest(queries: csr_array, postings: csr_array, own: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Like `best_products`, but a query never finds its `own` column."""
    books, likeness = best_products(queries, postings, count + 1)
    order = np.argsort(books == own[:, None], axis=1, kind="stable")[:, :count]
    books, likeness = np.take_along_axis(books, order, 1), np.take_along_axis(likeness, order, 1)
    return books, likeness


class Lookup:
    """Reads single cells of a matrix of few rows, as fast as from a dense one."""

    def __init__(self, matrix: csr_array, dtype: type = np.float32) -> None:
        # One spare place at the end answers for column -1.
        self._place = np.zeros(matrix.shape[1] + 1, np.int32)
        self._place[matrix.indices] = np.arange(1, matrix.nnz + 1, dtype=np.int32)
        used = matrix.indices[self._place[matrix.indices] == np.arange(1, matrix.nnz + 1)]
        self._place[used] = np.arange(1, len(used) + 1, dtype=np.int32)
        self._width = len(used) + 1
        self._cells = np.zeros(matrix.shape[0] * self._width, dtype)
        self._cells[row_numbers(matrix) * self._width + self._place[matrix.indices]] = matrix.data

    def at(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return self._cells.take(rows * self._width + self._place.take(columns))


def best_of_rows(matrix: csr_array, count: int) -> csr_array:
    """The matrix with only the `count` highest positive values of each row."""
    if not matrix.nnz:
        return matrix
    identity = eye_array(matrix.shape[0], dtype=np.float32, format="csr")
    return csr_array(sp_matmul_topn(csr_matrix(identity), csr_matrix(matrix), top_n=count, threshold=1e-9))


def move_columns(matrix: csr_array, columns: np.ndarray, width: int) -> csr_array:
    """The matrix with column `i` at `columns[i]`, or dropped where that is -1."""
    moved = columns.astype(np.int32)[matrix.indices]
    kept = moved >= 0
    ends = np.append(0, np.cumsum(kept)).astype(np.int32)[matrix.indptr]
    return csr_array((matrix.data[kept], moved[kept], ends), shape=(matrix.shape[0], width))


def column_sums(matrix: csr_array) -> np.ndarray:
    return np.bincount(matrix.indices, matrix.data, matrix.shape[1]).astype(np.float32)


def column_counts(matrix: csr_array) -> np.ndarray:
    return np.bincount(matrix.indices, minlength=matrix.shape[1]).astype(np.float32)


def add_up(rows: np.ndarray, columns: np.ndarray, values: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """Like `from_pairs`, but faster on long rows, which it leaves unsorted."""
    order = np.argsort(rows.astype(np.uint16), kind="stable")
    ends = np.append(0, np.cumsum(np.bincount(rows, minlength=shape[0]))).astype(np.int32)
    repeated = csr_array((values.astype(np.float32)[order], columns.astype(np.int32)[order], ends), shape=shape)
    return eye_array(shape[0], dtype=np.float32, format="csr") @ repeated


def best_per_row_in_order(matrix: csr_array, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Like `best_per_row`, but slower and with ties going to the lower column, whatever `count` is."""
    rows = row_numbers(matrix)
    least = best_per_row(matrix, count)[1][:, -1]
    kept = np.flatnonzero((matrix.data >= least[rows]) & (matrix.data > 0))
    kept = kept[np.lexsort((matrix.indices[kept], -matrix.data[kept], rows[kept]))]
    rank = np.arange(len(kept)) - np.searchsorted(rows[kept], rows[kept])
    kept, rank = kept[rank < count], rank[rank < count]
    columns = np.full((matrix.shape[0], count), -1, np.int32)
    values = np.zeros(columns.shape, np.float32)
    columns[rows[kept], rank], values[rows[kept], rank] = matrix.indices[kept], matrix.data[kept]
    return columns, values


def columns_of(matrix: csr_array, row: int) -> np.ndarray:
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]
