"""Teaching the ranker. Each book of the catalogue is a lesson, as its own terms are left out of its evidence."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from recommenders.tags.books import Book, Settings
from recommenders.tags.learned import lessons
from recommenders.tags.learned.evidence import Evidence
from recommenders.tags.learned.feedback import feedback_table
from recommenders.tags.learned.network import Examples, fit_network
from recommenders.tags.learned.ranker import EDITORS, USUAL_SEARCH_RATE, Ranker, guess
from recommenders.tags.learned.shortlist import Shortlist
from recommenders.tags.learned.signals import Table, signal_table
from recommenders.tags.shelves.batch import Batch
from recommenders.tags.shelves.library import Library
from recommenders.text.keys import key
from recommenders.training import Progress

_FIRST_LESSONS, _FEEDBACK_LESSONS = 1536, 1280
#: With fewer lessons, the second look would only learn them by heart.
_LEAST_SECOND_LESSONS = 1000
H = dict(first=(48, 16), second=(96, 48), feedback=(32, 16))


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

    first = library.map(marked, posed[:_FIRST_LESSONS], step(0, 0.1, "Gathering evidence"))
    examples = [Examples.known(table.rows, guess(table.rows, table.names), *marks) for _, table, *marks in first]
    ranker.first = fit_network(examples, H["first"], settings.epochs, rng, step(0.1, 0.15, "Fitting the ranker"))
    suggested = {book: tags for lesson in first for book, tags in _suggested(ranker, lesson).items()}

    if len(posed) >= _LEAST_SECOND_LESSONS:
        examples = [_second_examples(ranker, first.pop()) for _ in range(len(first))]
        examples += library.map(
            lambda batch: _second_examples(ranker, marked(batch)),
            posed[_FIRST_LESSONS:],
            step(0.15, 0.65, "Gathering evidence"),
        )
        ranker.second = fit_network(examples, H["second"], settings.epochs, rng, step(0.65, 0.85, "Fitting the ranker"))

    tagged = [book for book in posed[:_FIRST_LESSONS] if answered[book.id].chosen_tags]
    # A small catalogue's books are begun several times over, each time differently.
    tagged = (tagged * 4)[:_FEEDBACK_LESSONS]
    begun = [lessons.begin(book, answered[book.id], suggested[book.id], rng) for book in tagged]
    replaying = step(0.85, 0.97, "Replaying decisions")
    examples = library.map(lambda batch: _feedback_examples(ranker, marked(batch)), begun, replaying)
    ranker.feedback = fit_network(examples, H["feedback"], settings.epochs, rng, step(0.97, 1, "Replaying decisions"))
    return ranker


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
    return Examples.known(shortlist.rows, *(array[shortlist.cells] for array in (odds, lesson.answers, lesson.weights)))


def _feedback_examples(ranker: Ranker, lesson: _Marked) -> Examples:
    evidence, table, answers, weights = lesson
    odds = ranker.before_decisions(evidence, table)
    weights[lessons.among(evidence.candidates, (book.tags + book.rejected_tags for book in evidence.batch.books))] = 0
    rows = feedback_table(evidence, table, odds[:, :, EDITORS]).rows
    return Examples.known(rows, *(array[:, :, [EDITORS]] for array in (odds, answers, weights)))


def _search_rate(books: Sequence[Book]) -> float:
    hits = [
        key(max(book.search_terms, key=book.search_terms.__getitem__)) in map(key, book.review_keywords)
        for book in books
        if book.search_terms and book.review_keywords
    ]
    return min(USUAL_SEARCH_RATE, (sum(hits) + USUAL_SEARCH_RATE * 50) / (len(hits) + 50))
