"""Books as lessons: what the ranker is shown, and what it should have answered."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from recommenders.tags.books import Book
from recommenders.tags.learned.candidates import Candidates
from recommenders.tags.learned.ranker import EDITORS, READERS
from recommenders.tags.shelves.library import language_of
from recommenders.text.keys import key

#: A rejection is a verdict, while a missing tag may be an oversight.
_REJECTION_WEIGHT = 3
#: Richly tagged books teach more each, so lessons stop at this many tags per book allowed.
_TAGS_PER_LESSON = 9
#: New books often come with little metadata, so these shares of the lessons do too.
_TITLE_ALONE, _NO_DESCRIPTION = 0.04, 0.02


def choose(books: Sequence[Book], most: int, rng: np.random.Generator) -> list[Book]:
    """In random order. Books with rejections or review keywords are few and tell much, so they come in first."""
    shuffled = [books[index] for index in rng.permutation(len(books)).tolist()]
    chosen = list(islice((book for book in shuffled if book.rejected_tags or book.review_keywords), most // 4))
    taken, tags = {book.id for book in chosen}, 0
    for book in shuffled:
        if len(chosen) >= most or tags >= most * _TAGS_PER_LESSON:
            break
        if book.id not in taken and (book.has_terms or book.rejected_tags):
            chosen.append(book)
            tags += min(len(book.tags) + len(book.search_terms), 30)
    return [chosen[index] for index in rng.permutation(len(chosen)).tolist()]


def pose(book: Book, rng: np.random.Generator) -> Book:
    """The book without its answers. Its search terms are either evidence or the readers' answer, never both."""
    if (chance := rng.random()) < _TITLE_ALONE:
        return Book(book.id, book.title, language=language_of(book))
    if chance < _TITLE_ALONE + _NO_DESCRIPTION:
        book = replace(book, description="", language=language_of(book))
    as_evidence = book.review_keywords or (book.chosen_tags and rng.random() < 0.5)
    return replace(book.undecided(), review_keywords=(), search_terms=book.search_terms if as_evidence else {})


def begin(posed: Book, book: Book, suggested: list[str], rng: np.random.Generator) -> Book:
    """The book partly tagged: with some of its tags, or with a few suggestions decided, or both."""
    way = rng.random()
    tags = [book.chosen_tags[index] for index in rng.permutation(len(book.chosen_tags))]
    given = tags[: 1 + int(rng.random() ** 2 * len(tags))] if way < 0.5 else []
    right = set(map(key, tags))
    decided = suggested[: rng.integers(1, 7)] if way > 0.35 else []
    return replace(
        posed,
        tags=tuple(dict.fromkeys(given + [tag for tag in decided if key(tag) in right])),
        rejected_tags=tuple(tag for tag in decided if key(tag) not in right),
    )


def among(grid: Candidates, terms: Iterable[Iterable[str]]) -> np.ndarray:
    """Whether each candidate is among its book's `terms`."""
    by_book = [dict.fromkeys(of_book, 1) for of_book in terms]
    if not any(by_book):
        return np.zeros(grid.shape, bool)
    found = grid.read(grid.batch.shelf.terms.matrix(by_book)) > 0
    keys = [set(map(key, of_book)) for of_book in by_book]
    for row, place in np.argwhere(grid.phrases >= 0).tolist():
        found[row, place] = key(grid.spelling(row, place)) in keys[row]
    return found


def mark(grid: Candidates, books: list[Book]) -> tuple[np.ndarray, np.ndarray]:
    """books × places × outputs: the right answers, and their weights. `books` are those of the grid, unposed."""
    answers, weights = np.zeros((2, *grid.shape, 2), np.float32)
    answers[:, :, EDITORS] = among(grid, (book.chosen_tags for book in books))
    weights[:, :, EDITORS] = [[bool(book.chosen_tags)] for book in books]
    weights[:, :, EDITORS][among(grid, (book.rejected_tags for book in books))] = _REJECTION_WEIGHT
    weights[:, :, EDITORS][among(grid, (book.unreviewed_tags for book in books))] = 0
    readers = [
        book.review_keywords or (() if posed.search_terms else tuple(book.search_terms))
        for book, posed in zip(books, grid.batch.books, strict=True)
    ]
    answers[:, :, READERS] = among(grid, readers)
    weights[:, :, READERS] = [[bool(terms)] for terms in readers]
    return answers, weights * grid.filled[:, :, None]
