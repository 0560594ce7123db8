"""Ridge regression from a shelf's common words to its common terms.

Similar books are found mostly by rare words. This catches what many common words say together, such as a
genre or a tone. Its closed form lets a book be left out without fitting again.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommenders import sparse

_WORDS, _TERMS = 2500, 1500
_LEAST_USES = 3
_PENALTY = 1.5


@dataclass
class Regression:
    #: For each of the shelf's words and terms, its place among the common ones, or -1.
    word_places: np.ndarray
    term_places: np.ndarray
    #: The terms that are on at least this many books are the common ones.
    least_uses: int
    #: (XᵀX + λI)⁻¹, and the weights: common words (and an intercept) × common terms.
    inverse: np.ndarray
    weights: np.ndarray

    @classmethod
    def fit(cls, profiles: csr_array, labels: csr_array) -> "Regression":
        from scipy.linalg import inv  # serving does without

        labelled = np.flatnonzero(sparse.row_lengths(labels))
        if len(labelled) < labels.shape[0]:
            profiles, labels = profiles[labelled], labels[labelled]
        word_places, _ = _common(sparse.column_counts(profiles), _WORDS)
        term_places, least_uses = _common(sparse.column_counts(labels), _TERMS)
        inputs = _inputs(profiles, word_places, word_places.max(initial=-1) + 1)
        outputs = sparse.move_columns(labels, term_places, term_places.max(initial=-1) + 1)
        by_word = inputs.T.tocsr()
        gram = (by_word @ inputs).toarray()
        gram[np.diag_indices_from(gram)] += _PENALTY
        inverse = np.ascontiguousarray(inv(gram, overwrite_a=True, check_finite=False))
        return cls(word_places, term_places, least_uses, inverse, inverse @ (by_word @ outputs).toarray())

    def predict(
        self, profiles: csr_array, own_profiles: csr_array, own_labels: csr_array, terms: np.ndarray
    ) -> np.ndarray:
        """The predictions for books × `terms`, as if the rows `own_profiles` and `own_labels` had not been fitted."""
        if not self.weights.size:
            return np.zeros(terms.shape, np.float32)
        inputs = _inputs(profiles, self.word_places, len(self.inverse) - 1)
        predicted = inputs @ self.weights
        if own_labels.nnz:
            own = sparse.scale_rows(
                _inputs(own_profiles, self.word_places, len(self.inverse) - 1), sparse.row_lengths(own_labels) > 0
            )
            answers = sparse.move_columns(own_labels, self.term_places, self.weights.shape[1]).toarray()
            # Sherman and Morrison's formula for taking one row out of a fit.
            solved = own @ self.inverse
            pull, leverage = ((rows.toarray() * solved).sum(1, keepdims=True) for rows in (inputs, own))
            predicted -= pull / (1 - leverage) * (answers - own @ self.weights)
        places = self.term_places[terms]
        return np.take_along_axis(predicted, places, 1) * ((places >= 0) & (terms >= 0))


def _common(counts: np.ndarray, most: int) -> tuple[np.ndarray, int]:
    least = max(_LEAST_USES, int(np.sort(counts)[-most - 1]) + 1 if len(counts) > most else 0)
    return np.where(counts >= least, np.cumsum(counts >= least) - 1, -1).astype(np.int32), least


def _inputs(profiles: csr_array, word_places: np.ndarray, intercept: int) -> csr_array:
    """The common words, and a constant in the column after them."""
    common = sparse.move_columns(profiles, word_places, intercept + 1)
    return common + sparse.from_padded(
        np.full((common.shape[0], 1), intercept), np.full((common.shape[0], 1), 0.5), intercept + 1
    )
