"""Bags of tokens as sparse vectors."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from recommenders.queries.matrices import from_rows
from recommenders.sparse import unit_rows, with_values


@dataclass(frozen=True)
class Vocabulary:
    tokens: list[str]
    rarity: np.ndarray  # Inverse document frequency.

    @classmethod
    def fit(cls, bags: Sequence[Iterable[str]], least: int = 1, most: int | None = None) -> Self:
        """The `most` frequent tokens that are in `least` bags or more. A bag holds each token once."""
        counts = [pair for pair in Counter(t for bag in bags for t in bag).most_common(most) if pair[1] >= least]
        frequencies = np.array([count for _, count in counts], np.float32)
        return cls([token for token, _ in counts], np.log1p(len(bags) / frequencies))

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self.tokens)}

    def ones(self, bags: Iterable[Iterable[str]]) -> csr_array:
        numbers = self.numbers
        return from_rows([sorted(numbers[t] for t in bag if t in numbers) for bag in bags], len(self.tokens))

    def vectors(self, bags: Iterable[Iterable[str]]) -> csr_array:
        """Unit vectors in which rare tokens weigh most."""
        ones = self.ones(bags)
        return unit_rows(with_values(ones, self.rarity[ones.indices]))
