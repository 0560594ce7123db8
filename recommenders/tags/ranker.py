"""The learned ranker: one network weighs the evidence, and a second one adds the decisions already taken."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import merge, nlargest
from math import log1p

import numpy as np
from scipy.special import expit

from recommenders.tags.batch import Batch
from recommenders.tags.books import Book
from recommenders.tags.evidence import Evidence, Signals
from recommenders.tags.feedback import feedback_signals
from recommenders.tags.network import Network
from recommenders.tags.ranking import Request
from recommenders.tags.reasons import KIND_OF_SOURCE, Witness
from recommenders.tags.suggestions import Reason, ReasonKind, Source, Suggestion
from recommenders.text.keys import key

#: The network's outputs: the log-odds that an editor gives the book the term, and that readers use it for the book.
EDITORS, READERS = range(2)
#: The log-odds before anything is learnt, which is all there is on day one.
_FIRST_GUESS = {
    "similar.ridge": 3.0,
    "similar.sharp": 2.0,
    "author.best": 1.5,
    "series.best": 1.5,
    "category.mean": 1.0,
    "popular.share": 1.5,
    "title.mentioned": 1.0,
    "title.overlap": 0.5,
    "description.mentioned": 0.5,
    "description.overlap": 0.7,
    "description.salience": 1.2,
    "searched.weight": 1.5,
    "rejected.share": -3.0,
    "term.new": -1.0,
}
_FIRST_BIAS = -5.5
#: A reason must have raised the log-odds by this much, and no more than so many are given.
_LEAST_EFFECT, _MOST_REASONS = 0.15, 3


def as_table(signals: Signals, shape: tuple[int, ...]) -> np.ndarray:
    """candidates × signals. It is column-major, which is the cheap way to fill it."""
    table = np.empty((len(signals), *shape), np.float32)
    for column, values in zip(table, signals.values(), strict=True):
        column[:] = values
    return table.reshape(len(signals), -1).T


def first_guess(table: np.ndarray, names: list[str]) -> np.ndarray:
    """candidates × outputs"""
    guess = table @ np.array([_FIRST_GUESS.get(name, 0) for name in names], np.float32) + _FIRST_BIAS
    return np.stack([guess, guess], 1)


def feedback_table(
    evidence: Evidence, table: np.ndarray, names: list[str], odds: np.ndarray
) -> tuple[np.ndarray, list[str]]:
    """The second network's input, given the first one's input and its log-odds for editors."""
    grid = evidence.candidates
    kept = (
        "similar.ridge",
        "similar.all",
        "popular.count",
        "title.precision",
        "description.overlap",
        "term.new",
        "book.tags",
    )
    signals = feedback_signals(evidence, expit(odds) * grid.filled) | {"first.odds": odds / 3}
    signals |= {name: table[:, names.index(name)].reshape(grid.shape) for name in kept}
    return as_table(signals, grid.shape), list(signals)


@dataclass
class Ranker:
    network: Network
    feedback: Network
    #: Slope and intercept that calibrate the log-odds for editors.
    calibration: list[float]
    #: How often a book's most searched terms are among its review keywords.
    search_rate: float

    def rank(self, batch: Batch, request: Request) -> "LearnedRanking":
        return LearnedRanking(self, Evidence(batch), request.readers)

    def log_odds(self, table: np.ndarray, names: list[str]) -> np.ndarray:
        odds = first_guess(table, names) + self.network.corrections(table)
        odds[:, EDITORS] = self.calibration[0] * odds[:, EDITORS] + self.calibration[1]
        return odds


class LearnedRanking:
    def __init__(self, ranker: Ranker, evidence: Evidence, readers: float) -> None:
        self.ranker, self.evidence = ranker, evidence
        grid, books = evidence.candidates, evidence.batch.books
        signals = evidence.signals()
        self.names, self.table = list(signals), as_table(signals, grid.shape)
        self.first_odds = ranker.log_odds(self.table, self.names).reshape(*grid.shape, 2)
        self.odds = self.first_odds.copy()
        decided = np.array([bool(book.chosen_tags or book.rejected_tags) for book in books])
        if decided.any():
            table, _ = feedback_table(evidence, self.table, self.names, self.odds[:, :, EDITORS])
            self.odds[decided, :, EDITORS] += ranker.feedback.corrections(table).reshape(grid.shape)[decided]

        totals = evidence.totals
        own_words = grid.read(evidence.current["search"] + evidence.current["review"]) > 0
        readers_word = (totals["search"] + totals["review"] > 0) | own_words
        has_readers = readers_word.any(1) | np.array(
            [bool(book.search_terms or book.review_keywords) for book in books]
        )
        # In the middle both vocabularies count in full. Towards either end, the other one fades.
        self.readers_weight = min(1, 2 * readers)
        editors_weight = np.where(has_readers, min(1, 2 * (1 - readers)), 1)[:, None]
        editors_word = ~readers_word | (totals["editor"] > 0) | (readers > 0)
        chances = expit(self.odds) * grid.filled[:, :, None]
        by_editors = chances[:, :, EDITORS] * editors_weight * editors_word
        by_readers = chances[:, :, READERS] * self.readers_weight * readers_word
        self.scores = np.maximum(by_editors, by_readers)
        self.output = (by_readers > by_editors).astype(int)
        self.from_readers = (by_readers > by_editors) | readers_word & (totals["editor"] == 0)
        self.order = np.argsort(-self.scores, axis=1, kind="stable")
        self._places: list[dict[str, int]] = [{} for _ in books]

    def suggestions(self, row: int) -> Iterator[Suggestion]:
        own = self._readers_own(self.evidence.batch.books[row])
        return merge(self._learnt(row), own, key=lambda suggestion: -suggestion.score) if own else self._learnt(row)

    def _learnt(self, row: int) -> Iterator[Suggestion]:
        grid = self.evidence.candidates
        for place in self.order[row].tolist():
            if not (score := self.scores.item(row, place)):
                return
            tag = grid.spelling(row, place)
            self._places[row][tag] = place
            source = Source.READERS if self.from_readers[row, place] else Source.EDITORS
            yield Suggestion(tag, score, Source.TEXT if grid.terms[row, place] < 0 else source)

    def _readers_own(self, book: Book) -> list[Suggestion]:
        """The words that readers are known to use for this very book, whether or not any other book has them."""
        if not self.readers_weight or not (book.search_terms or book.review_keywords):
            return []
        top = log1p(max([1, *book.search_terms.values()]))
        chances = {
            term: self.ranker.search_rate * log1p(count) / top * count / (count + 3)
            for term, count in book.search_terms.items()
            if count > 0
        }
        chances |= {term: max(chances.get(term, 0), 0.5) for term in book.review_keywords}
        terms = self.evidence.shelf.terms
        return [
            Suggestion(terms.usual_spelling(term), chances[term] * self.readers_weight, Source.READERS)
            for term in nlargest(100, chances, key=chances.__getitem__)
        ]

    def reasons(self, tags: list[list[str]]) -> list[list[tuple[Reason, ...]]]:
        cells = [(row, self._place(row, tag)) for row, of_book in enumerate(tags) for tag in of_book]
        rows, places = np.array(cells, int).reshape(-1, 2).T
        kinds, effects = self._effects(rows, places)
        strongest = iter(zip(places.tolist(), np.argsort(-effects, axis=1).tolist(), effects.tolist(), strict=True))
        witness = Witness(self.evidence)

        def explain(row: int, tag: str, own: dict[str, list[Reason]]) -> tuple[Reason, ...]:
            place, order, effect = next(strongest)
            reasons = list(own.get(key(tag), ())) if own else []
            for index in order if place >= 0 else ():
                if len(reasons) >= _MOST_REASONS or (reasons and effect[index] < _LEAST_EFFECT):
                    break
                if reason := witness.state(kinds[index], row, place):
                    reasons.append(reason)
            return tuple(reasons)

        owns = map(_readers_reasons, self.evidence.batch.books)
        return [
            [explain(row, tag, own) for tag in of_book]
            for row, (of_book, own) in enumerate(zip(tags, owns, strict=True))
        ]

    def _place(self, row: int, tag: str) -> int:
        return self._places[row].get(tag, -1)

    def _effects(self, rows: np.ndarray, places: np.ndarray) -> tuple[list[ReasonKind], np.ndarray]:
        """How far the log-odds of each candidate fall without each kind of evidence."""
        kinds = list(dict.fromkeys(KIND_OF_SOURCE.values()))
        kept = np.array([[KIND_OF_SOURCE.get(name.split(".")[0]) != kind for name in self.names] for kind in kinds])
        signals = self.table[rows * self.scores.shape[1] + places]
        without = self.ranker.log_odds((signals[:, None] * kept).reshape(-1, len(self.names)), self.names)
        output, each = self.output[rows, places], np.arange(len(rows))
        first = self.first_odds[rows, places, output][:, None]
        effects = first - without.reshape(len(rows), len(kinds), 2)[each, :, output]
        return [*kinds, ReasonKind.WITH_TAGS], np.hstack([effects, self.odds[rows, places, output][:, None] - first])


def _readers_reasons(book: Book) -> dict[str, list[Reason]]:
    searches: dict[str, int] = {}
    for term, count in book.search_terms.items():
        searches[key(term)] = searches.get(key(term), 0) + count
    reasons = {term: [Reason(ReasonKind.SEARCHED, count)] for term, count in searches.items() if count > 0}
    for term in set(map(key, book.review_keywords)):
        reasons.setdefault(term, []).append(Reason(ReasonKind.IN_REVIEWS))
    return reasons
