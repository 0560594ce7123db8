"""The phrases of a book's own text that could become new tags."""

from dataclasses import dataclass

import numpy as np

from recommenders import sparse
from recommenders.tags.shelves.batch import Batch
from recommenders.tags.shelves.reading import AUTHORS, FIELDS, TITLE
from recommenders.tags.shelves.shelf import idf
from recommenders.text.phrases import Phrases, find_phrases

#: How likely a phrase is to be a tag, by its number of words.
_BY_LENGTH = np.array([0, 1, 1.2, 0.8])
#: Past this point, a rarer word is no better a tag.
_RARE_ENOUGH = 0.7
#: A phrase that editors rejected this often, and never accepted, is not offered again.
_REJECTIONS = 3


@dataclass
class KeyPhrases:
    found: Phrases
    #: batch × places: an index into `found`, or -1.
    chosen: np.ndarray
    #: For each of `found`.
    salience: np.ndarray
    rarity: np.ndarray


def key_phrases(batch: Batch, count: int) -> KeyPhrases:
    reading = batch.reading
    book, field = np.divmod(np.arange(len(reading.words.texts)), len(FIELDS))
    found = find_phrases(reading.words, np.where(field == AUTHORS, -1, book))
    rarity = _rarity(batch, found)
    in_title = reading.field[found.first] == TITLE
    early = 1 / (1 + reading.words.token[found.first] / 60)
    salience = np.log1p(found.occurrences) * np.minimum(rarity, _RARE_ENOUGH) * _BY_LENGTH[found.length]
    salience *= (0.3 + found.whole) * (0.7 + found.capitalised) * (1 + in_title) * (1 + early)
    offered = salience * _is_new(batch, found)
    by_book = sparse.from_pairs(found.document, np.arange(len(offered)), offered, (len(batch), len(offered)))
    return KeyPhrases(found, sparse.best_per_row(by_book, count)[0], salience, rarity)


def _rarity(batch: Batch, found: Phrases) -> np.ndarray:
    """The mean over each phrase's words, where 1 is a word that no other book has."""
    shelf, words = batch.shelf, batch.reading.words
    frequency = sparse.pick(shelf.frequency, sparse.find(shelf.codes, words.distinct_stems))[words.word]
    frequency = np.maximum(frequency + (batch.own < 0)[batch.reading.book], 1)
    books = len(shelf.ids) + 1
    running = np.append(0, np.cumsum(idf(frequency, books) / idf(np.ones(1), books), dtype=float))
    return (running[found.first + found.length] - running[found.first]) / found.length


def _is_new(batch: Batch, found: Phrases) -> np.ndarray:
    shelf, terms = batch.shelf, batch.mentions.term
    books = batch.reading.book[batch.mentions.first]
    known = batch.others_have(books, terms) | (shelf.totals["rejected"][terms] >= _REJECTIONS)
    taken = np.sort(shelf.term_codes[terms[known]] + books[known].astype(np.uint64))
    return sparse.find(taken, found.code + found.document.astype(np.uint64)) < 0
