"""Everything that the recommenders know about the books of one language."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from recommenders import sparse
from recommenders.tags.books import Book
from recommenders.tags.shelves.groups import Counts, Members, Usage
from recommenders.tags.shelves.regression import Regression
from recommenders.tags.shelves.terms import TermFinder, Terms
from recommenders.text.words import Analyser


@dataclass
class Shelf:
    """A book's row is its index in `ids`. A word's column is the index of its code in `codes`."""

    analyser: Analyser
    ids: list[str]
    terms: Terms
    #: books × terms, for each of `terms.USES`.
    uses: dict[str, csr_array]
    #: books × terms: the three vocabularies pooled, with search terms weighted by their counts.
    labels: csr_array
    #: terms × books, for finding the books that are tagged alike.
    label_postings: csr_array
    #: terms × terms: on how many books two terms are together.
    together: Counts
    #: By kind of group: see `reading.FACETS` and `reading.NAMES`.
    members: dict[str, Members]
    usage: dict[str, Usage]
    regression: Regression
    usual_year: int
    #: Numbers for each book, which `totals` sums over the books of each term.
    traits: dict[str, np.ndarray]

    codes: np.ndarray
    #: In how many books each word occurs.
    frequency: np.ndarray
    #: books × words: unit TF-IDF vectors of `Bags.profile`.
    profiles: csr_array
    #: words × books. "profile" and "title" hold the books with any terms, "title/editor" those with tags, and so on.
    postings: dict[str, csr_array]
    #: For the paper's algorithms, of "title" and "description".
    idf: dict[str, np.ndarray]

    finder: TermFinder
    term_codes: np.ndarray
    #: terms × words: each word's share in the term. And its transpose.
    term_words: csr_array
    word_terms: csr_array
    #: terms × runs of letters: each run's share in the term.
    term_letters: csr_array
    #: books × terms: which terms the "title" and the "description" mention.
    mentioned: dict[str, csr_array]
    #: For each term, how many books use it in each way or in "any", mention it in a field, and do so rightly.
    totals: dict[str, np.ndarray]

    def __post_init__(self) -> None:
        self.rows = {book: row for row, book in enumerate(self.ids)}

    @cached_property
    def labelled(self) -> np.ndarray:
        """Whether each book has any term."""
        return self.lengths > 0

    @cached_property
    def lengths(self) -> np.ndarray:
        """How many terms each book has."""
        return sparse.row_lengths(self.labels).astype(np.float32)

    @cached_property
    def size(self) -> int:
        return int(self.labelled.sum())

    @cached_property
    def most_used(self) -> np.ndarray:
        return np.argsort(-self.totals["any"], kind="stable")[:30]

    @cached_property
    def has_readers(self) -> bool:
        return bool(self.uses["search"].nnz or self.uses["review"].nnz)


def idf(frequency: np.ndarray, books: np.ndarray | int) -> np.ndarray:
    return (np.log((books + 1) / (frequency + 1)) + 1).astype(np.float32)


def weighted(counts: csr_array, weights: np.ndarray) -> csr_array:
    return sparse.unit_rows(sparse.with_values(counts, counts.data * weights[counts.indices]))


def traits(books: Sequence[Book], usual_year: int) -> dict[str, np.ndarray]:
    """Each book's year in decades from the usual one, and its square."""
    year = (np.array([book.year or usual_year for book in books], np.float32) - usual_year).clip(-100, 100) / 10
    return {"year": year, "year_squared": year**2}
