"""The terms of one language: editors' tags, search terms and review keywords, and where texts mention them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from recommenders import sparse
from recommenders.tags.books import Book
from recommenders.tags.shelves.reading import FIELDS, Reading
from recommenders.text.keys import key, tidy

#: Each way in which a book can use terms, with how often it does.
USES: dict[str, Callable[[Book], Mapping[str, int]]] = {
    "editor": lambda book: dict.fromkeys(book.chosen_tags, 1),
    "search": lambda book: {term: count for term, count in book.search_terms.items() if count > 0},
    "review": lambda book: dict.fromkeys(book.review_keywords, 1),
    "rejected": lambda book: dict.fromkeys(book.rejected_tags, 1),
}
VOCABULARIES = ("editor", "search", "review")
_LONGEST_MENTION = 4
_SIEVE = np.uint64(2**21 - 1)


@dataclass
class Terms:
    """A term's number is its index in `keys`, which are sorted so that the order gives nothing away."""

    keys: list[str]
    spellings: list[str]

    def __post_init__(self) -> None:
        self.numbers = {term: number for number, term in enumerate(self.keys)}

    def __len__(self) -> int:
        return len(self.keys)

    @classmethod
    def collect(cls, books: Sequence[Book]) -> "Terms":
        """Editors' most usual spelling wins over readers'."""
        spellings: dict[str, str] = {}
        for use in USES.values():
            for spelling, _ in Counter(term for book in books for term in use(book)).most_common():
                spellings.setdefault(key(spelling), tidy(spelling))
        keys = sorted(spellings.keys() - {""})
        return cls(keys, [spellings[term] for term in keys])

    def usual_spelling(self, term: str) -> str:
        number = self.numbers.get(key(term))
        return tidy(term) if number is None else self.spellings[number]

    def matrix(self, uses: Iterable[Mapping[str, int]]) -> csr_array:
        """books × terms. Unknown terms are dropped."""
        by_book = list(uses)
        if not (written := [term for use in by_book for term in use]):
            return sparse.empty((len(by_book), len(self)))
        numbers = {term: self.numbers.get(key(term), -1) for term in set(written)}
        terms = np.fromiter(map(numbers.__getitem__, written), np.int32)
        rows = np.repeat(np.arange(len(by_book)), [len(use) for use in by_book])
        counts = np.fromiter((count for use in by_book for count in use.values()), np.float32)
        known = terms >= 0
        return sparse.from_pairs(rows[known], terms[known], counts[known], (len(by_book), len(self)))

    def used_by(self, books: Sequence[Book], use: str) -> csr_array:
        counts = self.matrix(map(USES[use], books))
        return counts if use == "search" or not counts.nnz else sparse.with_values(counts, 1)


def search_weights(counts: csr_array) -> csr_array:
    """Search counts on a scale up to 1, which is the book's most searched term."""
    if not counts.nnz:
        return counts
    top = np.maximum(counts.max(axis=1).toarray().ravel(), 1)
    return sparse.scale_rows(sparse.with_values(counts, np.log1p(counts.data)), 1 / np.log1p(top))


@dataclass
class Mentions:
    """Where a batch's texts mention terms, as arrays that run in step."""

    #: The index in `Reading.words` of the first word, and the number of words.
    first: np.ndarray
    length: np.ndarray
    term: np.ndarray

    def by_field(self, reading: Reading, terms: int) -> list[csr_array]:
        """For each field, books × terms: the number of mentions."""
        book, field = reading.book[self.first], reading.field[self.first]
        shape = len(reading.books), terms
        return [sparse.from_pairs(book[field == one], self.term[field == one], 1, shape) for one in FIELDS]


@dataclass
class TermFinder:
    #: The terms' phrase codes, sorted, and the term that each belongs to.
    codes: np.ndarray
    terms: np.ndarray

    @classmethod
    def of(cls, phrase_codes: np.ndarray) -> "TermFinder":
        order = np.argsort(phrase_codes, kind="stable")
        return cls(phrase_codes[order], order.astype(np.int32))

    @cached_property
    def _sieve(self) -> np.ndarray:
        """Rules out most phrases for the price of one memory read."""
        sieve = np.zeros(int(_SIEVE) + 1, bool)
        sieve[self.codes & _SIEVE] = True
        return sieve

    def find(self, reading: Reading) -> Mentions:
        words = reading.words
        found = [(*words.runs(length), length) for length in range(1, _LONGEST_MENTION + 1)]
        first = np.concatenate([starts for starts, _, _ in found])
        codes = np.concatenate([codes for _, codes, _ in found])
        length = np.concatenate([np.full(len(starts), length, np.int8) for starts, _, length in found])
        likely = np.flatnonzero(self._sieve[(codes & _SIEVE).view(np.int64)])
        distinct, which = np.unique(codes[likely], return_inverse=True)
        low = np.searchsorted(self.codes, distinct)
        matches = (np.searchsorted(self.codes, distinct, side="right") - low)[which]
        run = np.repeat(likely, matches)
        return Mentions(first[run], length[run], self.terms[sparse.ranges(low[which], matches)])
