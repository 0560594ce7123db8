"""The terms and key phrases that the ranker looks at for each book."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from recommenders import sparse
from recommenders.tags.shelves.batch import Batch
from recommenders.tags.shelves.reading import AUTHORS, FIELDS, TITLE
from recommenders.tags.shelves.shelf import idf
from recommenders.text.phrases import Phrases, find_phrases, spell

_TERMS, _PHRASES, _MANY_PHRASES = 100, 4, 20
#: On a shelf with fewer books than this, key phrases must carry more of the list.
_SMALL_SHELF = 1000


@dataclass
class KeyPhrases:
    found: Phrases
    #: batch × places: an index into `found`, or -1.
    chosen: np.ndarray
    #: For each of `found`.
    salience: np.ndarray
    rarity: np.ndarray


class Candidates:
    """A grid of books × places. The first places hold terms of the shelf, the last ones key phrases."""

    def __init__(self, batch: Batch, promise: csr_array) -> None:
        """`promise` is batch × terms: a rough score, by which the terms are chosen."""
        self.batch = batch
        shelf = batch.shelf
        rows = sparse.row_numbers(promise)
        promise = sparse.with_values(promise, promise.data * self._is_known(rows, promise.indices))
        terms = np.sort(sparse.best_per_row(promise, min(_TERMS, len(shelf.terms)))[0], axis=1)
        self.key_phrases = self._key_phrases(_PHRASES if shelf.size >= _SMALL_SHELF else _MANY_PHRASES)
        #: The term in each place, or -1 for a key phrase or an empty place.
        self.terms = np.hstack([terms, np.full(self.key_phrases.chosen.shape, -1, np.int32)])
        #: The key phrase in each place, or -1.
        self.phrases = np.hstack([np.full(terms.shape, -1), self.key_phrases.chosen])
        self.filled = (self.terms >= 0) | (self.phrases >= 0)
        self.shape = self.terms.shape
        places = np.broadcast_to(np.arange(1, self.shape[1] + 1), self.shape)
        self._places = sparse.Lookup(sparse.from_padded(self.terms, places, len(shelf.terms)), np.int16)

    def _is_known(self, rows: np.ndarray, terms: np.ndarray) -> np.ndarray:
        """A term that only the book itself brought to the shelf is as unknown as any new phrase."""
        return self.batch.shelf.totals["any"][terms] > self.batch.has_stored(rows, terms)

    def _key_phrases(self, count: int) -> KeyPhrases:
        batch, reading = self.batch, self.batch.reading
        book, field = np.divmod(np.arange(len(reading.words.texts)), len(FIELDS))
        found = find_phrases(reading.words, np.where(field == AUTHORS, -1, book))
        columns = sparse.find(batch.shelf.codes, reading.words.distinct_stems)
        frequency = sparse.pick(batch.shelf.frequency, columns)[reading.words.word] + (batch.own < 0)[reading.book]
        # Past a point, a rarer word is no better a tag.
        books = len(batch.shelf.ids) + 1
        word_rarity = idf(np.maximum(frequency, 1), books) / idf(np.float32(1), books)
        running = np.append(0, np.cumsum(word_rarity))
        rarity = (running[found.first + found.length] - running[found.first]) / found.length
        in_title = reading.field[found.first] == TITLE
        early = 1 / (1 + reading.words.token[found.first] / 60)
        salience = (
            np.log1p(found.occurrences) * (0.3 + found.whole) * (1 + in_title) * (0.7 + found.capitalised)
            * (1 + early) * np.minimum(rarity, 0.7) * np.array([0, 1, 1.2, 0.8])[found.length]
        )  # fmt: skip
        mentions = batch.mentions
        mentioner = reading.book[mentions.first]
        known = self._is_known(mentioner, mentions.term)
        taken = np.sort(batch.shelf.term_codes[mentions.term[known]] + mentioner[known].astype(np.uint64))
        fresh = sparse.find(taken, found.code + found.document.astype(np.uint64)) < 0
        ranked = sparse.from_pairs(
            found.document, np.arange(len(salience)), salience * fresh, (len(batch), len(salience))
        )
        return KeyPhrases(found, sparse.best_per_row(ranked, count)[0], salience, rarity)

    def places(self, rows: np.ndarray, terms: np.ndarray) -> np.ndarray:
        """The place of each term among the candidates of its book, or -1."""
        return self._places.at(rows, terms) - 1

    def read(self, matrix: csr_array) -> np.ndarray:
        """A batch × terms matrix, on the grid."""
        return self.read_each(matrix, 1)[:, 0]

    def read_each(self, matrix: csr_array, rows_per_book: int) -> np.ndarray:
        """A matrix with several rows for each book, as books × rows × places."""
        books, width = self.shape
        grid = np.zeros((books, rows_per_book, width + 1), np.float32)
        if matrix.nnz:
            rows = sparse.row_numbers(matrix)
            grid.ravel()[rows * (width + 1) + self._places.at(rows // rows_per_book, matrix.indices)] = matrix.data
        return grid[:, :, 1:]

    def of_terms(self, values: np.ndarray) -> np.ndarray:
        return sparse.pick(values, self.terms)

    def of_phrases(self, values: np.ndarray) -> np.ndarray:
        return sparse.pick(values.astype(np.float32), self.phrases)

    @cached_property
    def own(self) -> np.ndarray:
        """1 where the shelf counted the term for the book itself."""
        return self.read(self.batch.own_terms)

    @cached_property
    def words(self) -> csr_array:
        """A row of `Shelf.term_words` for each cell of the grid."""
        return sparse.take_rows(self.batch.shelf.term_words, self.terms.ravel())

    def word_overlap(self, weights: sparse.Lookup) -> np.ndarray:
        """The mean over each candidate's words of `weights`, which is books × words."""
        found = weights.at(sparse.row_numbers(self.words) // self.shape[1], self.words.indices)
        return sparse.sum_rows(self.words, self.words.data * found).reshape(self.shape)

    def spelling(self, row: int, place: int) -> str:
        if (term := self.terms.item(row, place)) >= 0:
            return self.batch.shelf.terms.spellings[term]
        found, phrase = self.key_phrases.found, self.phrases[row, place]
        return spell(self.batch.reading.words, found.first[phrase], found.length[phrase])
