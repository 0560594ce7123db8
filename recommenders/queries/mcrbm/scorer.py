"""A trained machine's prediction for typed queries, in NumPy, so that serving needs no torch."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommenders.queries.matrices import normalised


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
        conditions = normalised(items) @ self.conditions
        hidden = self.hidden_bias + typed[:, self.units] @ self.weights + conditions @ self.conditional_weights
        logits = self.visible_bias + _sigmoid(hidden) @ self.weights.T
        if self.direct_weights is not None:
            logits += conditions @ self.direct_weights
        scores = np.zeros(typed.shape, np.float32)
        scores[:, self.units] = _sigmoid(logits)
        return scores


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-logits.clip(-50, 50)))
