"""Teaching the ranker. Each book of the catalogue is a lesson, as its own terms are left out of its evidence."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from recommenders.tags.books import Book, Settings
from recommenders.tags.learned import lessons
from recommenders.tags.learned.calibration import fit_calibrated
from recommenders.tags.learned.evidence import Evidence
from recommenders.tags.learned.feedback import feedback_table
from recommenders.tags.learned.network import Examples
from recommenders.tags.learned.ranker import EDITORS, USUAL_SEARCH_RATE, Ranker, guess
from recommenders.tags.learned.shortlist import Shortlist
from recommenders.tags.learned.signals import Table, signal_table
from recommenders.tags.shelves.batch import Batch
from recommenders.tags.shelves.library import Library
from recommenders.text.keys import key
from recommenders.text.words import codes
from recommenders.training import Progress

_FIRST_LESSONS, _FEEDBACK_LESSONS = 1536, 1280
#: With fewer lessons, the second look would only learn them by heart.
_LEAST_SECOND_LESSONS = 1000
_FIRST_LAYERS, _SECOND_LAYERS, _FEEDBACK_LAYERS = (48, 16), (96, 48), (32, 16)


class _Marked(NamedTuple):
    evidence: Evidence
    table: Table
    answers: np.ndarray
    weights: np.ndarray


def learn_ranker(library: Library, books: Sequence[Book], settings: Settings, progress: Progress) -> Ranker:
    """`books` are stored in the library, and none of them is in the validation slice."""
    rng = np.random.default_rng(settings.seed)
    answered = {book.id: book for book in lessons.choose(books, settings.training_books, rng)}
    posed = [lessons.pose(book, rng) for book in answered.values()]
    ranker = Ranker(search_rate=_search_rate(books))

    def step(start: float, end: float, name: str) -> Callable[[float], None]:
        return lambda share: progress(start + (end - start) * share, name)

    def marked(batch: Batch) -> _Marked:
        evidence = Evidence(batch)
        answers, weights = lessons.mark(evidence.candidates, [answered[book.id] for book in batch.books])
        return _Marked(evidence, signal_table(evidence), answers, weights)

    def kept(batch: Batch) -> _Marked:
        lesson = marked(batch)
        lesson.evidence.shrink()
        return lesson

    first = library.map(kept, posed[:_FIRST_LESSONS], step(0, 0.1, "Gathering evidence"))
    examples = [
        _examples(evidence, table.rows, guess(table.rows, table.names), *marks) for evidence, table, *marks in first
    ]
    ranker.first = fit_calibrated(examples, _FIRST_LAYERS, settings.epochs, rng, step(0.1, 0.15, "Fitting the ranker"))
    suggested = {book: tags for lesson in first for book, tags in _suggested(ranker, lesson).items()}

    if len(posed) >= _LEAST_SECOND_LESSONS:
        examples = [_second_examples(ranker, first.pop()) for _ in range(len(first))]
        examples += library.map(
            lambda batch: _second_examples(ranker, marked(batch)),
            posed[_FIRST_LESSONS:],
            step(0.15, 0.65, "Gathering evidence"),
        )
        epochs = settings.epochs * 3 // 2  # the largest network takes the longest to settle
        ranker.second = fit_calibrated(examples, _SECOND_LAYERS, epochs, rng, step(0.65, 0.85, "Fitting the ranker"))

    tagged = [book for book in posed[:_FIRST_LESSONS] if answered[book.id].chosen_tags]
    # A small catalogue's books are begun several times over, each time differently.
    tagged = (tagged * 4)[:_FEEDBACK_LESSONS]
    begun = [lessons.begin(book, answered[book.id], suggested[book.id], rng) for book in tagged]
    replaying = step(0.85, 0.97, "Replaying decisions")
    examples = library.map(lambda batch: _feedback_examples(ranker, marked(batch)), begun, replaying)
    ranker.feedback = fit_calibrated(
        examples, _FEEDBACK_LAYERS, settings.epochs, rng, step(0.97, 1, "Replaying decisions")
    )
    return ranker


def _examples(evidence: Evidence, rows: np.ndarray, *grids: np.ndarray) -> Examples:
    """Those that have an answer. `grids` are the guesses, the answers and their weights."""
    guesses, answers, weights = (grid.reshape(len(rows), -1) for grid in grids)
    books = evidence.batch.books
    lists = np.repeat(np.arange(len(books)), len(rows) // len(books))
    numbers = codes(book.id for book in books).view(np.int64)
    return Examples(rows, guesses, answers, weights, numbers[lists], lists).where(weights.sum(1) > 0)


def _first_odds(ranker: Ranker, table: Table) -> np.ndarray:
    return ranker.first_look(table.rows, table.names).reshape(*table.shape, -1)


def _suggested(ranker: Ranker, lesson: _Marked) -> dict[str, list[str]]:
    grid = lesson.evidence.candidates
    odds = np.where(grid.filled, _first_odds(ranker, lesson.table)[:, :, EDITORS], -np.inf)
    return {
        grid.batch.books[row].id: [grid.spelling(row, place) for place in places if grid.filled[row, place]]
        for row, places in enumerate(np.argsort(-odds)[:, :6].tolist())
    }


def _second_examples(ranker: Ranker, lesson: _Marked) -> Examples:
    odds = _first_odds(ranker, lesson.table)
    shortlist = Shortlist(lesson.evidence, lesson.table, odds)
    return _examples(
        lesson.evidence, shortlist.rows, *(array[shortlist.cells] for array in (odds, lesson.answers, lesson.weights))
    )


def _feedback_examples(ranker: Ranker, lesson: _Marked) -> Examples:
    evidence, table, answers, weights = lesson
    odds = ranker.before_decisions(evidence, table)
    weights[lessons.among(evidence.candidates, (book.tags + book.rejected_tags for book in evidence.batch.books))] = 0
    rows = feedback_table(evidence, table, odds[:, :, EDITORS]).rows
    return _examples(evidence, rows, *(array[:, :, [EDITORS]] for array in (odds, answers, weights)))


def _search_rate(books: Sequence[Book]) -> float:
    hits = [
        key(max(book.search_terms, key=book.search_terms.__getitem__)) in map(key, book.review_keywords)
        for book in books
        if book.search_terms and book.review_keywords
    ]
    return min(USUAL_SEARCH_RATE, (sum(hits) + USUAL_SEARCH_RATE * 50) / (len(hits) + 50))
