"""A trained machine's prediction for typed queries, in NumPy, so that serving needs no torch."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommenders.sparse import row_numbers, shares_of_rows


@dataclass(frozen=True)
class Scorer:
    units: np.ndarray  # The log's number for each visible unit's query.
    conditions: csr_array  # items × conditional units
    weights: np.ndarray
    conditional_weights: np.ndarray
    hidden_bias: np.ndarray
    visible_bias: np.ndarray
    direct_weights: np.ndarray | None = None

    def probabilities(self, typed: csr_array, items: csr_array) -> np.ndarray:
        """One pass forward and back (batch × logged queries).

        A visitor types a query (`typed`: batch × logged queries) but no metadata, so the conditional layers are set
        to the mean metadata of the items that the query leads to (`items`: batch × items).
        """
        conditions = shares_of_rows(items) @ self.conditions
        logits = self.visible_bias + self._hidden(conditions, typed[:, self.units] @ self.weights) @ self.weights.T
        if self.direct_weights is not None:
            logits += conditions @ self.direct_weights
        scores = np.zeros(typed.shape, np.float32)
        scores[:, self.units] = _sigmoid(logits)
        return scores

    def _hidden(self, conditions: csr_array, from_visible: np.ndarray | int = 0) -> np.ndarray:
        return _sigmoid(self.hidden_bias + from_visible + conditions @ self.conditional_weights)

    def pair_probabilities(self, typed: csr_array, pairs: csr_array) -> np.ndarray:
        """For each cell of `pairs` (batch × items), the query's probability given the item's metadata alone.

        Next to 0 where the query has no visible unit.
        """
        items, places = np.unique(pairs.indices, return_inverse=True)
        hidden, own = self._hidden(self.conditions[items]), typed[:, self.units]
        odds = np.full(pairs.nnz, -np.inf, np.float32)
        for row, unit in zip(row_numbers(own), own.indices, strict=True):
            cells = slice(*pairs.indptr[row : row + 2])
            odds[cells] = self.visible_bias[unit] + hidden[places[cells]] @ self.weights[unit]
        return _sigmoid(odds)


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-logits.clip(-50, 50)))
