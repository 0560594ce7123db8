"""Scoring a new model on its validation slice, which also chooses the members of the hybrids."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from heapq import nsmallest
from itertools import islice
from statistics import fmean
from typing import Any

import numpy as np

from recommenders.evaluation.metrics import Hits
from recommenders.tags.algorithms import ALGORITHMS, DEFAULT_ALGORITHM, HYBRID_DEPTH, rank
from recommenders.tags.books import Book
from recommenders.tags.model import TagModel
from recommenders.tags.ranking import Request
from recommenders.tags.shelves.batch import Batch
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

    def hits(books: Sequence[Book], lists: Iterable[Iterable[Suggestion]]) -> Hits:
        keys = [[key(suggestion.tag) for suggestion in islice(suggestions, 10)] for suggestions in lists]
        return Hits.of(keys, [expected[book.id] for book in books])

    scores, right = [], []
    for readers in (0, 1):
        chosen = [blank for blank, book in zip(posed, cases, strict=True) if bool(book.review_keywords) == readers]
        lists = model.suggest(chosen, readers=readers, clean=False, reasons=False)
        found = hits(chosen, lists)
        model.validation |= zip((book.id for book in chosen), found.ndcg().tolist(), strict=True)
        scores += [suggestion.score for suggestions in lists for suggestion in suggestions]
        right += [hit for row, suggestions in zip(found.right, lists, strict=True) for hit in row[: len(suggestions)]]
    progress(0.5)

    def score_on(names: list[str]) -> dict[str, float | None]:
        def on_batch(batch: Batch) -> dict[str, list[float]]:
            rankings = {name: rank(name, model, batch, Request(HYBRID_DEPTH, 0.5)) for name in names}
            batch.rankings.clear()
            return {
                name: hits(batch.books, map(ranking.suggestions, range(len(batch)))).ndcg().tolist()
                for name, ranking in rankings.items()
            }

        found = model.library.map(on_batch, posed[:_BOOKS_FOR_HYBRIDS])
        return {name: _mean([value for of_batch in found for value in of_batch[name]]) for name in names}

    hybrids = [name for name, algorithm in ALGORITHMS.items() if algorithm.choices]
    by_algorithm = {DEFAULT_ALGORITHM: _mean([model.validation[book.id] for book in posed[:_BOOKS_FOR_HYBRIDS]])}
    by_algorithm |= score_on([name for name in ALGORITHMS if name not in (DEFAULT_ALGORITHM, *hybrids)])
    for name in hybrids:
        # On a tie, as when there is nothing to score on, the last and so the combined variant wins.
        model.members[name] = [
            max(reversed(names), key=lambda member: by_algorithm[member] or 0) for names in ALGORITHMS[name].choices
        ]
    by_algorithm |= score_on(hybrids)

    model.metrics = _catalogue(model, books) | {
        "validation_books": len(cases),
        "ndcg": _mean(list(model.validation.values())),
        "calibration_error": calibration_error(scores, right) if scores else None,
        "algorithms": by_algorithm,
        "hybrids": model.members,
    }


def calibration_error(scores: Sequence[float], right: Sequence[bool], bins: int = 10) -> float:
    """The expected calibration error: the mean gap between score and hit rate, over bins of equal width."""
    values = np.asarray(scores, float)
    gaps = np.bincount(np.minimum((values * bins).astype(int), bins - 1), values - np.asarray(right, float))
    return float(np.abs(gaps).sum() / len(values))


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
