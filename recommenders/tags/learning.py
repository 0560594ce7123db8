"""Teaching the ranker. Each book of the catalogue is a lesson, as its own terms are left out of its evidence."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields, replace
from itertools import islice

import numpy as np

from recommenders.tags.batch import Batch
from recommenders.tags.books import Book, Settings
from recommenders.tags.candidates import Candidates
from recommenders.tags.evidence import Evidence
from recommenders.tags.library import Library
from recommenders.tags.network import Examples, fit_network
from recommenders.tags.ranker import EDITORS, READERS, Ranker, as_table, feedback_table, first_guess
from recommenders.text.keys import key
from recommenders.training import Progress

#: A rejection is a verdict, while a missing tag may be an oversight.
_REJECTION_WEIGHT = 3
_FEEDBACK_BOOKS = 1500


def learn_ranker(library: Library, books: Sequence[Book], settings: Settings, progress: Progress) -> Ranker:
    """`books` are stored in the library, and none of them is in the validation slice."""
    rng = np.random.default_rng(settings.seed)
    lessons = _choose(books, settings.training_books, rng)
    posed = [_pose(book, rng) for book in lessons]
    best_guesses: dict[str, list[str]] = {}

    def first_examples(positions: list[int], batch: Batch) -> Examples:
        evidence = Evidence(batch)
        grid, signals = evidence.candidates, evidence.signals()
        table = as_table(signals, grid.shape)
        guess = first_guess(table, list(signals))
        for row, places in enumerate(
            np.argsort(-np.where(grid.filled, guess[:, EDITORS].reshape(grid.shape), -np.inf))[:, :8].tolist()
        ):
            best_guesses[batch.books[row].id] = [
                grid.spelling(row, place) for place in places if grid.filled[row, place]
            ]
        return _examples(table, guess, *_answers(grid, [lessons[position] for position in positions]))

    def step(start: float, length: float, name: str) -> Callable[[float], None]:
        return lambda share: progress(start + length * share, name)

    examples = _joined(library.map(first_examples, posed, step(0, 0.55, "Gathering evidence")))
    network = fit_network(examples, (64, 32), settings.epochs, rng, step(0.55, 0.25, "Fitting the ranker"))
    del examples
    ranker = Ranker(network, network, [1.0, 0.0], _search_rate(books))

    tagged = [position for position, book in enumerate(lessons) if book.chosen_tags][:_FEEDBACK_BOOKS]
    begun = [_begin(posed[position], lessons[position], best_guesses[posed[position].id], rng) for position in tagged]

    def feedback_examples(positions: list[int], batch: Batch) -> Examples:
        evidence = Evidence(batch)
        grid, signals = evidence.candidates, evidence.signals()
        table = as_table(signals, grid.shape)
        odds = ranker.log_odds(table, list(signals))[:, [EDITORS]]
        answers, weights = _answers(grid, [lessons[tagged[position]] for position in positions])
        weights *= ~_among(grid, (book.tags + book.rejected_tags for book in batch.books))[:, :, None]
        inputs, _ = feedback_table(evidence, table, list(signals), odds.reshape(grid.shape))
        return _examples(inputs, odds, answers[:, :, [EDITORS]], weights[:, :, [EDITORS]])

    examples = _joined(library.map(feedback_examples, begun, step(0.8, 0.15, "Replaying decisions")))
    ranker.feedback = fit_network(examples, (32, 16), settings.epochs, rng, step(0.95, 0.05, "Replaying decisions"))
    return ranker


def _choose(books: Sequence[Book], count: int, rng: np.random.Generator) -> list[Book]:
    """Books with rejections or review keywords are few and tell much, so they may take up to half the places."""
    shuffled = [books[index] for index in rng.permutation(len(books)).tolist()]
    telling = list(islice((book for book in shuffled if book.rejected_tags or book.review_keywords), count // 2))
    taken = {book.id for book in telling}
    rest = (
        book
        for book in shuffled
        if book.id not in taken and any((book.chosen_tags, book.search_terms, book.review_keywords, book.rejected_tags))
    )
    chosen = telling + list(islice(rest, count - len(telling)))
    return [chosen[index] for index in rng.permutation(len(chosen)).tolist()]


def _pose(book: Book, rng: np.random.Generator) -> Book:
    """The book without its answers. Its search terms are either evidence or the readers' answer, never both."""
    as_evidence = book.review_keywords or (book.chosen_tags and rng.random() < 0.5)
    return replace(book.undecided(), review_keywords=(), search_terms=book.search_terms if as_evidence else {})


def _begin(posed: Book, book: Book, guesses: list[str], rng: np.random.Generator) -> Book:
    """The book part of the way through its tagging: with some of its tags, or a few suggestions decided, or both."""
    way = rng.random()
    tags = [book.chosen_tags[index] for index in rng.permutation(len(book.chosen_tags))]
    given = tags[: 1 + int(rng.random() ** 2 * len(tags))] if way < 0.5 else []
    right = set(map(key, tags))
    decided = guesses[: rng.integers(1, 7)] if way > 0.35 else []
    return replace(
        posed,
        tags=tuple(dict.fromkeys(given + [tag for tag in decided if key(tag) in right])),
        rejected_tags=tuple(tag for tag in decided if key(tag) not in right),
    )


def _among(grid: Candidates, terms: Iterable[Iterable[str]]) -> np.ndarray:
    """Whether each candidate is among its book's `terms`."""
    by_book = [dict.fromkeys(of_book, 1) for of_book in terms]
    if not any(by_book):
        return np.zeros(grid.shape, bool)
    found = grid.read(grid.batch.shelf.terms.matrix(by_book)) > 0
    keys = [set(map(key, of_book)) for of_book in by_book]
    for row, place in np.argwhere(grid.phrases >= 0).tolist():
        found[row, place] = key(grid.spelling(row, place)) in keys[row]
    return found


def _answers(grid: Candidates, books: list[Book]) -> tuple[np.ndarray, np.ndarray]:
    """books × places × outputs: the right answers, and their weights."""
    answers, weights = np.zeros((2, *grid.shape, 2), np.float32)
    answers[:, :, EDITORS] = _among(grid, (book.chosen_tags for book in books))
    weights[:, :, EDITORS] = [[bool(book.chosen_tags)] for book in books]
    weights[:, :, EDITORS][_among(grid, (book.rejected_tags for book in books))] = _REJECTION_WEIGHT
    weights[:, :, EDITORS][_among(grid, (book.unreviewed_tags for book in books))] = 0
    readers = [
        book.review_keywords or (() if posed.search_terms else tuple(book.search_terms))
        for book, posed in zip(books, grid.batch.books, strict=True)
    ]
    answers[:, :, READERS] = _among(grid, readers)
    weights[:, :, READERS] = [[bool(terms)] for terms in readers]
    return answers, weights * grid.filled[:, :, None]


def _examples(table: np.ndarray, guesses: np.ndarray, answers: np.ndarray, weights: np.ndarray) -> Examples:
    answers, weights = answers.reshape(guesses.shape), weights.reshape(guesses.shape)
    known = weights.any(1)
    return Examples(np.ascontiguousarray(table[known]), guesses[known], answers[known], weights[known])


def _joined(parts: list[Examples]) -> Examples | None:
    if not parts:
        return None
    return Examples(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Examples)))


def _search_rate(books: Sequence[Book]) -> float:
    """Until reviews show otherwise, 3 in 4: likely, but short of what an editor would accept unseen."""
    hits = [
        key(max(book.search_terms, key=book.search_terms.__getitem__)) in map(key, book.review_keywords)
        for book in books
        if book.search_terms and book.review_keywords
    ]
    return min(0.75, (sum(hits) + 0.75 * 50) / (len(hits) + 50))
