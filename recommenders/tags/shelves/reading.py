"""A batch of books read into stems, phrases and facets. Training and suggesting read books the same way."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.sparse import csr_array

from recommenders import sparse
from recommenders.tags.books import Book
from recommenders.text.keys import key
from recommenders.text.variants import plain_words
from recommenders.text.words import Analyser, Words, codes

#: The texts of one book, in the order in which they are read.
TITLE, SERIES, AUTHORS, DESCRIPTION = FIELDS = range(4)
#: Weights in a book's profile, where a word of the description is 1.
_TITLE_WORD, _TITLE_PAIR, _COMPOUND_PART = 1.6, 1.3, 0.5
_SERIES_IN_TITLE = re.compile(r"\(([^()#]{1,80}?),? (?:#|Book |Band |Vol\. |Volume )\d")
_SUBTITLE = re.compile(r"[:(]| [-–] ")


@lru_cache(maxsize=20_000)
def name_key(name: str) -> str:
    """The same for "King, Stephen" and "Stephen King"."""
    return " ".join(sorted(plain_words(name)))


def series_of(book: Book) -> str:
    """Catalogues without a column for the series put it in the title: Red Dragon (Hannibal Lecter, #1)."""
    return book.series or (match[1] if (match := _SERIES_IN_TITLE.search(book.title)) else "")


def main_title(book: Book) -> str:
    """The title, less any subtitle or series that was typed into it."""
    return _SUBTITLE.split(book.title)[0]


def _surname(name: str) -> str:
    return "".join(plain_words(name.partition(",")[0])[-1:])


def facet_codes(kind: str, groups: Iterable[str]) -> np.ndarray:
    return codes(f"{kind}:{group}" for group in groups)


def _period(book: Book) -> int:
    return (book.year or 0) // 4


#: The groups that a book belongs to, of each kind.
FACETS: dict[str, Callable[[Book], Iterable[str]]] = {
    "author": lambda book: map(name_key, book.authors),
    "series": lambda book: [key(series_of(book))],
    "category": lambda book: map(key, book.categories),
    "publisher": lambda book: [key(book.publisher)],
    "period": lambda book: [f"{_period(book)}"] if book.year else [],
    # An ISBN's first digits tell the imprint, however its name was typed.
    "imprint": lambda book: [f"{book.isbn[:7] or key(book.publisher)} {_period(book)}"],
    "list": lambda book: [f"{book.isbn[:6] or key(book.publisher)} {key(name)}" for name in book.categories],
}
#: Groups that only the retailers' rules ask about.
NAMES: dict[str, Callable[[Book], Iterable[str]]] = {
    "surname": lambda book: map(_surname, book.authors),
    "title": lambda book: [" ".join(plain_words(name)) for name in (main_title(book), series_of(book))],
}


@dataclass
class Bags:
    """Counts for each book. Column `i` of every matrix is the stem, word pair or facet with code `codes[i]`."""

    codes: np.ndarray
    title: csr_array
    description: csr_array
    #: Everything that the ranker compares books by, weighted.
    profile: csr_array


class Reading:
    def __init__(self, books: Sequence[Book], analyser: Analyser) -> None:
        self.books = books
        texts = [
            text
            for book in books
            for text in (f"{book.title}\n{book.subtitle}", book.series, "\n".join(book.authors), book.description)
        ]
        self.words = Words(texts, analyser)
        #: The book and the field of each of `words`.
        self.book, self.field = np.divmod(self.words.text, len(FIELDS))

    @cached_property
    def facets(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """For each kind of group, the books and the codes of their groups. A title's words count as groups too."""
        rows, stems = self.bags.title.nonzero()
        return self.memberships(FACETS) | {"word": (rows, self.bags.codes[stems])}

    def memberships(
        self, kinds: dict[str, Callable[[Book], Iterable[str]]]
    ) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        found = {}
        for kind, groups in kinds.items():
            pairs = [(row, group) for row, book in enumerate(self.books) for group in groups(book) if group]
            found[kind] = np.array([row for row, _ in pairs], np.int32), facet_codes(kind, (name for _, name in pairs))
        return found

    @cached_property
    def bags(self) -> Bags:
        words = self.words
        whole, part_stems = words.parts
        pair_starts, pair_codes = words.runs(2)
        in_title = self.field[pair_starts] == TITLE
        labels = [(row, *label) for row, book in enumerate(self.books) for label in _labels(book)]
        word = np.concatenate([np.arange(len(words.stem)), whole, pair_starts[in_title]])
        stems = len(words.stem) + len(whole)

        every_code = [words.stem, part_stems, pair_codes[in_title], codes(label for _, label, _ in labels)]
        distinct, columns = np.unique(np.concatenate(every_code), return_inverse=True)
        shape = len(self.books), len(distinct)
        weight = np.ones(len(word), np.float32)
        weight[len(words.stem) : stems] = _COMPOUND_PART

        def counts(field: int, among: slice) -> csr_array:
            chosen = np.flatnonzero(self.field[word[among]] == field) + (among.start or 0)
            return sparse.from_pairs(self.book[word[chosen]], columns[chosen], weight[chosen], shape)

        title, description = counts(TITLE, slice(stems)), counts(DESCRIPTION, slice(stems))
        others = sparse.from_pairs(
            np.array([row for row, _, _ in labels]), columns[len(word) :], np.array([w for _, _, w in labels]), shape
        )
        profile = (
            damped(description) + _TITLE_WORD * damped(title) + _TITLE_PAIR * counts(TITLE, slice(stems, None)) + others
        )
        return Bags(distinct, title, description, profile)


def _labels(book: Book) -> list[tuple[str, float]]:
    """What besides its text makes a book like another, with weights in which a word of the blurb is 1."""
    labels = [(f"author:{name_key(name)}", 2 / len(book.authors) ** 0.5) for name in book.authors]
    labels += [(f"category:{key(name)}", 2.5) for name in book.categories]
    if series := series_of(book):
        labels.append((f"series:{key(series)}", 1.0))
    if book.publisher:
        labels.append((f"publisher:{key(book.publisher)}", 1.5))
    if book.isbn:
        labels.append((f"imprint:{book.isbn[:7]}", 1.5))
    if book.year:
        labels += [(f"year:{book.year}", 0.9), (f"period:{_period(book)}", 1.5)]
    return labels


def damped(counts: csr_array) -> csr_array:
    """1 + log(count): the tenth mention of a word says less than the first."""
    return sparse.with_values(counts, np.minimum(counts.data, 1) + np.log(np.maximum(counts.data, 1)))
