import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.sparse import csr_array

from recommenders import sparse

matrices = arrays(
    np.float32, array_shapes(min_dims=2, max_dims=2, max_side=7), elements=st.sampled_from([0, 0, 1, 2, 3])
)


@given(matrices, st.integers(1, 9))
def test_the_best_of_each_row_are_those_that_sorting_finds(dense, count):
    columns, values = sparse.best_per_row_in_order(csr_array(dense), count)
    for row, found, best, unordered in zip(dense, columns, values, sparse.best_of_dense(dense, count), strict=True):
        expected = [column for column in np.argsort(-row, kind="stable")[:count] if row[column]]
        assert found[found >= 0].tolist() == expected
        assert best[found >= 0].tolist() == row[expected].tolist() == sorted(row[unordered[unordered >= 0]])[::-1]


@given(matrices)
def test_shortcuts_agree_with_dense_arithmetic(dense):
    matrix = csr_array(dense)
    rows, columns = np.indices(dense.shape)
    assert (sparse.Lookup(matrix).at(rows, columns) == dense).all()
    assert not sparse.Lookup(matrix).at(rows, np.full_like(columns, -1)).any()
    assert (sparse.dense_product(matrix, matrix.T.tocsr()) == dense @ dense.T).all()
    assert (sparse.add_up([matrix, matrix]).toarray() == 2 * dense).all()
    assert (sparse.take_rows(matrix, np.array([-1, 0])).toarray() == [0 * dense[0], dense[0]]).all()
