"""The few sparse-matrix operations that the recommenders are made of."""

from copy import copy
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array, csr_matrix, vstack
from sparse_dot_topn import sp_matmul_topn

#: Below this, NumPy has gathered the rows before SciPy has checked its arguments.
_FEW_CELLS = 10_000
_FEW_ROWS = 200


def _ends(lengths: np.ndarray) -> np.ndarray:
    ends = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=ends[1:])
    return ends


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The concatenation of `range(start, start + length)` for each pair."""
    return np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())


def find(ordered: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The index of each wanted value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(wanted.shape, -1)
    index = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return np.where(ordered[index] == wanted, index, -1)


def pick(values: np.ndarray, index: np.ndarray) -> np.ndarray:
    """`values[index]`, with zero for each -1."""
    return values[index] * (index >= 0) if len(values) else np.zeros(index.shape, values.dtype)


def build(values: np.ndarray, columns: np.ndarray, ends: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """A matrix from its three arrays."""
    cells = (
        values.astype(np.float32, copy=False),
        columns.astype(np.int32, copy=False),
        ends.astype(np.int32, copy=False),
    )
    if shape[0] > _FEW_ROWS:
        return csr_array(cells, shape=shape)
    # One request makes over a hundred small matrices, and the constructor's checks would be a third of its time.
    matrix = copy(_blank(shape))
    matrix.data, matrix.indices, matrix.indptr = cells
    return matrix


@lru_cache(maxsize=256)
def _blank(shape: tuple[int, int]) -> csr_array:
    return csr_array(shape, dtype=np.float32)


def empty(shape: tuple[int, int]) -> csr_array:
    return build(np.zeros(0), np.zeros(0), np.zeros(shape[0] + 1), shape)


def from_pairs(rows: np.ndarray, columns: np.ndarray, values: np.ndarray | float, shape: tuple[int, int]) -> csr_array:
    """A float32 matrix in which repeated (row, column) pairs add up."""
    data = np.full(len(rows), values, np.float32)
    if len(rows) < _FEW_CELLS // 10:
        cells, cell = np.unique(
            np.asarray(rows, np.int64) * shape[1] + np.asarray(columns, np.int64), return_inverse=True
        )
        ends = np.searchsorted(cells, np.arange(shape[0] + 1) * shape[1])
        return build(np.bincount(cell, data), cells % max(shape[1], 1), ends, shape)
    return csr_array((data, (np.asarray(rows, np.int32), np.asarray(columns, np.int32))), shape=shape)


def from_padded(columns: np.ndarray, values: np.ndarray, width: int) -> csr_array:
    """The inverse of `best_per_row`."""
    filled = columns >= 0
    return build(values[filled], columns[filled], _ends(filled.sum(1)), (len(columns), width))


def row_lengths(matrix: csr_array) -> np.ndarray:
    return matrix.indptr[1:] - matrix.indptr[:-1]


def row_numbers(matrix: csr_array) -> np.ndarray:
    """The row of each stored value."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), row_lengths(matrix))


def columns_of(matrix: csr_array, row: int) -> np.ndarray:
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def column_sums(matrix: csr_array) -> np.ndarray:
    return np.bincount(matrix.indices, matrix.data, matrix.shape[1]).astype(np.float32)


def column_counts(matrix: csr_array) -> np.ndarray:
    return np.bincount(matrix.indices, minlength=matrix.shape[1]).astype(np.float32)


def sum_rows(matrix: csr_array, values: np.ndarray) -> np.ndarray:
    """The sum over each row of `values`, which stand in for the matrix's own."""
    sums = np.zeros(matrix.shape[0], np.float32)
    filled = np.flatnonzero(row_lengths(matrix))
    sums[filled] = np.add.reduceat(values, matrix.indptr[filled])
    return sums


def with_values(matrix: csr_array, values: np.ndarray | float) -> csr_array:
    """The same cells with other values, less the zeros. Nothing is shared, since SciPy may sort a matrix in place."""
    data = np.empty(matrix.nnz, np.float32)
    data[:] = values
    result = build(data, matrix.indices.copy(), matrix.indptr.copy(), matrix.shape)
    if not data.all():
        result.eliminate_zeros()
    return result


def scale_rows(matrix: csr_array, factors: np.ndarray) -> csr_array:
    return with_values(matrix, matrix.data * np.repeat(factors.astype(np.float32), row_lengths(matrix)))


def shares_of_rows(matrix: csr_array) -> csr_array:
    return scale_rows(matrix, 1 / np.maximum(sum_rows(matrix, matrix.data), 1e-9))


def unit_rows(matrix: csr_array) -> csr_array:
    return scale_rows(matrix, 1 / np.sqrt(np.maximum(sum_rows(matrix, matrix.data**2), 1e-12)))


def take_rows(matrix: csr_array, rows: np.ndarray) -> csr_array:
    """The given rows, and an empty one for each -1."""
    starts = matrix.indptr[rows]
    lengths = (matrix.indptr[rows + 1] - starts) * (rows >= 0)
    ends = _ends(lengths)
    if ends[-1] < _FEW_CELLS:
        cells = ranges(starts, lengths)
        data, columns = matrix.data[cells], matrix.indices[cells]
    else:
        taken = matrix[rows[rows >= 0]]
        data, columns = taken.data, taken.indices
    return build(data, columns, ends, (len(rows), matrix.shape[1]))


def move_columns(matrix: csr_array, columns: np.ndarray, width: int) -> csr_array:
    """The matrix with column `i` at `columns[i]`, or dropped where that is -1."""
    moved = columns.astype(np.int32)[matrix.indices]
    kept = moved >= 0
    return build(matrix.data[kept], moved[kept], _ends(kept)[matrix.indptr], (matrix.shape[0], width))


def add_up(parts: list[csr_array]) -> csr_array:
    """The sum of many matrices, in one pass."""
    parts = [part for part in parts if part.nnz] or parts[:1]
    return _sums(parts[0].shape[0], len(parts)) @ vstack(parts, "csr")


def _sums(rows: int, blocks: int) -> csr_array:
    """Identity matrices side by side."""
    return from_padded(np.arange(rows * blocks).reshape(blocks, rows).T, np.ones((rows, blocks)), rows * blocks)


def dense_product(left: csr_array, right: csr_array) -> np.ndarray:
    """`left @ right` where the result is mostly filled, which a sparse product is slow at."""
    product = np.zeros((left.shape[0], right.shape[1]), np.float32)
    for start in range(0, len(product), 4):  # a few rows at a time stay in the processor's cache
        ends = left.indptr[start : start + 5]
        cells = slice(ends[0], ends[-1])
        rows = right[left.indices[cells]]
        rows.data *= np.repeat(left.data[cells], np.diff(rows.indptr))
        part = product[start : start + 4]
        build(rows.data, rows.indices, rows.indptr[ends - ends[0]], part.shape).toarray(out=part)
    return product


def top_products(left: csr_array, right: csr_array, count: int) -> csr_array:
    """`left @ right` with only the `count` highest positive values of each row, best first."""
    if 4 * left.nnz < right.shape[0]:  # the library copies all of `right`, so hand it only the rows in use
        used, place = np.unique(left.indices, return_inverse=True)
        left = build(left.data, place, left.indptr, (left.shape[0], len(used)))
        right = take_rows(right, used)
    if not (left.nnz and right.nnz):
        return empty((left.shape[0], right.shape[1]))
    return csr_array(sp_matmul_topn(csr_matrix(left), csr_matrix(right), top_n=count, threshold=1e-9, sort=True))


def best_of_rows(matrix: csr_array, count: int) -> csr_array:
    """The matrix with only the `count` highest positive values of each row, best first."""
    # The library's scratch space is as wide as the matrix, so it gets each cell's place in its row for a column.
    lengths = row_lengths(matrix)
    places = np.arange(matrix.nnz, dtype=np.int32) - np.repeat(matrix.indptr[:-1], lengths)
    narrow = build(matrix.data, places, matrix.indptr, (len(lengths), int(lengths.max(initial=0))))
    best = top_products(_sums(len(lengths), 1), narrow, count)
    columns = matrix.indices[best.indices + np.repeat(matrix.indptr[:-1], row_lengths(best))]
    return build(best.data, columns, best.indptr, matrix.shape)


def _padded(matrix: csr_array, count: int) -> tuple[np.ndarray, np.ndarray]:
    columns = np.full((matrix.shape[0], count), -1, np.int32)
    values = np.zeros(columns.shape, np.float32)
    filled = np.arange(count) < row_lengths(matrix)[:, None]
    columns[filled], values[filled] = matrix.indices, matrix.data
    return columns, values


def best_per_row(matrix: csr_array, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The `count` highest positive values in each row, best first.

    Returns columns (padded with -1) and values (padded with 0), both of shape (rows, count).
    """
    return _padded(best_of_rows(matrix, count), count)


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


def nearest(queries: csr_array, postings: csr_array, own: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """`best_per_row(queries @ postings)`, except that a query never finds its `own` column."""
    books, likeness = _padded(top_products(queries, postings, count + 1), count + 1)
    order = np.argsort(books == own[:, None], axis=1, kind="stable")[:, :count]
    books, likeness = np.take_along_axis(books, order, 1), np.take_along_axis(likeness, order, 1)
    return books, likeness


def best_of_dense(values: np.ndarray, count: int) -> np.ndarray:
    """The columns of the `count` highest positive values in each row, in no order and padded with -1."""
    columns = np.full((len(values), count), -1, np.int32)
    # The best of a sample bound the best of all from below, which leaves few values to sort.
    sample = values[:, :: 8 if values.shape[1] > 64 * count else 1]
    least = np.partition(sample, -count)[:, -count] if sample.shape[1] > count else np.zeros(len(values))
    for row, found, bound in zip(values, columns, np.maximum(least, 1e-9).tolist(), strict=True):
        above = np.flatnonzero(row >= bound)
        if len(above) > count:
            above = above[np.argpartition(row[above], -count)[-count:]]
        found[: len(above)] = above
    return columns


class Lookup:
    """Reads single cells of a matrix of few rows, as fast as from a dense one."""

    def __init__(self, matrix: csr_array, dtype: type = np.float32) -> None:
        # Only the columns in use get a place. All others, and column -1, share place 0.
        self._place = np.zeros(matrix.shape[1] + 1, np.int32)
        cells = np.arange(1, matrix.nnz + 1, dtype=np.int32)
        self._place[matrix.indices] = cells
        used = matrix.indices[self._place[matrix.indices] == cells]
        self._place[used] = cells[: len(used)]
        self._width = len(used) + 1
        self._cells = np.zeros(matrix.shape[0] * self._width, dtype)
        self._cells[row_numbers(matrix) * self._width + self._place[matrix.indices]] = matrix.data

    def at(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return self._cells.take(rows * self._width + self._place.take(columns))
