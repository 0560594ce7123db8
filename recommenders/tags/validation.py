"""Scoring a new model on its validation slice, which also chooses the members of the hybrids."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from heapq import nsmallest
from itertools import islice
from statistics import fmean
from typing import Any

from recommenders.tags.algorithms import ALGORITHMS, DEFAULT_ALGORITHM, HYBRID_DEPTH, rank
from recommenders.tags.batch import Batch
from recommenders.tags.books import Book
from recommenders.tags.cleaning import undecided
from recommenders.tags.metrics import calibration_error, ndcg
from recommenders.tags.model import TagModel
from recommenders.tags.ranking import Request
from recommenders.tags.suggestions import Suggestion
from recommenders.text.keys import key
from recommenders.training import in_validation_slice

#: This many books are enough to choose among the paper's algorithms, which lie far apart.
_BOOKS_FOR_HYBRIDS = 256


def validate(model: TagModel, books: Sequence[Book], progress: Callable[[float], None]) -> None:
    """Fills in the model's `members`, `validation` and `metrics`.

    A book is scored against its review keywords, as in the paper, or else against its tags.
    """
    scorable = (book for book in books if in_validation_slice(book.id) and (book.review_keywords or book.chosen_tags))
    cases = nsmallest(model.settings.validation_books, scorable, key=lambda book: zlib.crc32(book.id.encode()))
    expected = {book.id: set(map(key, book.review_keywords or book.chosen_tags)) for book in cases}
    posed = [replace(book.undecided(), review_keywords=()) for book in cases]

    def accuracy(book: Book, suggestions: Sequence[Suggestion]) -> float:
        return ndcg([key(suggestion.tag) for suggestion in suggestions], expected[book.id])

    scores, hits = [], []
    for readers in (0, 1):
        chosen = [blank for blank, book in zip(posed, cases, strict=True) if bool(book.review_keywords) == readers]
        for book, suggestions in zip(
            chosen, model.suggest(chosen, readers=readers, clean=False, reasons=False), strict=True
        ):
            model.validation[book.id] = accuracy(book, suggestions)
            scores += [suggestion.score for suggestion in suggestions]
            hits += [key(suggestion.tag) in expected[book.id] for suggestion in suggestions]
    progress(0.5)

    batches = [batch for _, batch in model.library.batches(posed[:_BOOKS_FOR_HYBRIDS])]

    def on_batch(name: str, batch: Batch) -> list[float]:
        ranking = rank(name, model, batch, Request(HYBRID_DEPTH, 0.5))
        return [
            accuracy(book, list(islice(undecided(ranking.suggestions(row), book, ()), 10)))
            for row, book in enumerate(batch.books)
        ]

    by_algorithm = {DEFAULT_ALGORITHM: _mean([model.validation[book.id] for book in posed[:_BOOKS_FOR_HYBRIDS]])}
    for name, algorithm in ALGORITHMS.items():
        if algorithm.choices:
            # On a tie, as when there is nothing to score on, the last and so the combined variant wins.
            model.members[name] = [
                max(reversed(names), key=lambda member: by_algorithm[member] or 0) for names in algorithm.choices
            ]
        if name not in by_algorithm:
            by_algorithm[name] = _mean([value for batch in batches for value in on_batch(name, batch)])

    model.metrics = _catalogue(model, books) | {
        "validation_books": len(cases),
        "ndcg": _mean(list(model.validation.values())),
        "calibration_error": calibration_error(scores, hits) if scores else None,
        "algorithms": by_algorithm,
        "hybrids": model.members,
    }


def _mean(values: list[float]) -> float | None:
    return fmean(values) if values else None


def _catalogue(model: TagModel, books: Sequence[Book]) -> dict[str, Any]:
    shelves = model.library.shelves
    return {
        "books": len(books),
        "tagged_books": sum(bool(book.chosen_tags) for book in books),
        "terms": sum(len(shelf.terms) for shelf in shelves.values()),
        "languages": {language: len(shelf.ids) for language, shelf in shelves.items() if shelf.ids},
    }
