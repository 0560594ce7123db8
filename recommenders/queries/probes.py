"""What the text of a query says, before any click is counted."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from recommenders.queries.catalogue import Catalogue
from recommenders.queries.matrices import from_rows
from recommenders.queries.vocabulary import Vocabulary
from recommenders.text.folding import fold
from recommenders.text.japanese import JAPANESE_RUN, bigrams

#: A query that finds more items is judged by an even sample of them.
MOST_FOUND = 1000


def character_grams(query: str) -> list[str]:
    """Runs of three letters, or of one and two Japanese characters, each of which says about as much."""
    grams = []
    for word in fold(query).split():
        if JAPANESE_RUN.search(word):
            grams += [*word, *bigrams(f" {word} ")]
        else:
            grams += [f" {word} "[start : start + 3] for start in range(len(word))]
    return list(dict.fromkeys(grams))


@dataclass(frozen=True)
class Probes:
    """One row for each query."""

    grams: csr_array  # Unit vectors of `character_grams`.
    tokens: csr_array  # Unit vectors of the catalogue's tokens.
    found: csr_array  # Ones for the items that the query finds.
    results: np.ndarray  # How many those are.
    words: np.ndarray
    characters: np.ndarray

    @classmethod
    def build(cls, queries: Sequence[str], catalogue: Catalogue, spelling: Vocabulary) -> Self:
        found, results = [], []
        for query in queries:
            items = catalogue.index.find(query)
            results.append(len(items))
            found.append(items[:: len(items) // MOST_FOUND + 1].copy())
        return cls(
            grams=spelling.vectors(map(character_grams, queries)),
            tokens=catalogue.vectorise(queries),
            found=from_rows(found, len(catalogue.item_ids)),
            results=np.array(results, np.float32),
            words=np.array([len(query.split()) for query in queries], np.float32),
            characters=np.array([len(query) for query in queries], np.float32),
        )

    def rows(self, numbers: np.ndarray) -> "Probes":
        return Probes(*(getattr(self, field.name)[numbers] for field in fields(self)))
