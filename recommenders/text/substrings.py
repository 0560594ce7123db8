"""The rule of `matching.finds` for a whole catalogue at once, without reading every item."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from recommenders.sparse import take_rows
from recommenders.text.matching import search_words

DEPTH = 3  # Three code points of 21 bits fill one integer.
BITS = 21
CACHED_WORDS = 4096


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)


def _grams(codes: np.ndarray) -> np.ndarray:
    """The `DEPTH` characters that start at each position, as integers that sort as the text does."""
    padded = np.concatenate([codes, np.zeros(DEPTH - 1, np.int64)])
    return padded[:-2] << 2 * BITS | padded[1:-1] << BITS | padded[2:]


@dataclass(frozen=True)
class SubstringIndex:
    """A suffix array, sorted three characters deep, over the distinct space-separated chunks of the texts."""

    codes: np.ndarray  # The chunks, each followed by a space.
    starts: np.ndarray  # Where each chunk begins.
    positions: np.ndarray  # Every position, in the order of `grams`.
    grams: np.ndarray
    owners: csr_array  # chunks × texts

    @classmethod
    def build(cls, texts: Sequence[str]) -> Self:
        """`texts` are already folded."""
        numbers: dict[str, int] = {}
        chunks = [[numbers.setdefault(chunk, len(numbers)) for chunk in text.split()] for text in texts]
        rows = np.array([number for row in chunks for number in row], np.int32)
        columns = np.repeat(np.arange(len(texts), dtype=np.int32), list(map(len, chunks)))
        owners = csr_array((np.ones(len(rows), bool), (rows, columns)), shape=(len(numbers), len(texts)))
        codes = _code_points("".join(f"{chunk} " for chunk in numbers))
        grams = _grams(codes)
        positions = np.argsort(grams, kind="stable").astype(np.int32)
        return cls(codes, np.cumsum([0, *(len(chunk) + 1 for chunk in numbers)]), positions, grams[positions], owners)

    def find(self, query: str) -> np.ndarray:
        """The numbers of the texts that the query finds, in order. The array is shared: do not change it."""
        found, *others = sorted(map(self._containing, search_words(query)), key=len) or [np.empty(0, np.int32)]
        for other in others:
            found = common(found, other)
        return found

    @cached_property
    def _containing(self) -> Callable[[str], np.ndarray]:
        return lru_cache(CACHED_WORDS)(self._look_up)

    def _look_up(self, word: str) -> np.ndarray:
        codes = _code_points(word)
        grams = _grams(codes)[: max(1, len(codes) - DEPTH + 1)]
        any_ending = (1 << BITS * max(0, DEPTH - len(codes))) - 1
        first, last = self.grams.searchsorted(grams), self.grams.searchsorted(grams | any_ending, "right")
        rarest = np.argmin(last - first)
        places = self.positions[first[rarest] : last[rarest]] - rarest
        if len(codes) > DEPTH:
            places = places[(places >= 0) & (places + len(codes) <= len(self.codes))]
            places = places[(self.codes[places[:, None] + np.arange(len(codes))] == codes).all(axis=1)]
        chunks = self.starts.searchsorted(places, "right") - 1
        texts = np.sort(take_rows(self.owners, chunks).indices)
        return texts[np.diff(texts, prepend=-1) > 0]


def common(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The numbers in both sorted arrays, in time that depends on the shorter one."""
    short, long = (first, second) if len(first) <= len(second) else (second, first)
    return short[long.take(long.searchsorted(short), mode="clip") == short]
