"""Accuracy of ranked lists. Each function gives one value for each case: a book, a query or an item."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Hits:
    #: cases × ranks: whether the suggestion at that rank is right.
    right: np.ndarray
    #: How many right answers each case has, whether or not they could have been suggested.
    answers: np.ndarray

    @classmethod
    def of(cls, lists: Sequence[Sequence[Hashable]], answers: Sequence[Collection[Hashable]], depth: int = 10) -> Self:
        """Lists are best first. A repeated suggestion counts once."""
        right = np.zeros((len(lists), depth), bool)
        for row, ranked, expected in zip(right, lists, answers, strict=True):
            found = [suggestion in expected for suggestion in dict.fromkeys(ranked)][:depth]
            row[: len(found)] = found
        return cls(right, np.array([len(expected) for expected in answers], int))

    def ndcg(self, k: int = 10) -> np.ndarray:
        """Equations 2 and 3 of the e-book paper."""
        discounts = 1 / np.log2(np.arange(k) + 2)
        ideal = discounts.cumsum()[self.answers.clip(1, k) - 1]
        return self.right[:, :k] @ discounts[: self.right.shape[1]] / ideal  # a tiny log has fewer than k to rank

    def precision(self, k: int) -> np.ndarray:
        """Equation 18 of the archive paper."""
        return self._count(k) / k

    def recall(self, k: int) -> np.ndarray:
        """Equation 19."""
        return self._count(k) / self.answers.clip(1)

    def f1(self, k: int) -> np.ndarray:
        """Equation 20, with equations 18 and 19 put in."""
        return 2 * self._count(k) / (k + self.answers)

    def _count(self, k: int) -> np.ndarray:
        return self.right[:, :k].sum(axis=1)
