"""The ranker's log-odds as suggestions with reasons."""

from collections import Counter
from collections.abc import Iterator
from heapq import merge, nlargest
from math import log1p

import numpy as np
from scipy.special import expit

from recommenders.tags.books import Book
from recommenders.tags.learned.evidence import Evidence
from recommenders.tags.learned.ranker import EDITORS, READERS, Ranker
from recommenders.tags.learned.reasons import KIND_OF_SOURCE, Witness
from recommenders.tags.learned.signals import signal_table
from recommenders.tags.shelves.batch import Batch
from recommenders.tags.suggestions import Reason, ReasonKind, Source, Suggestion
from recommenders.text.keys import key

#: A further reason must have raised the log-odds by this much, and no more than so many are given.
_LEAST_EFFECT, _MOST_REASONS = 0.2, 3
_OWN_REVIEW_KEYWORD = 0.5


class LearnedRanking:
    def __init__(self, ranker: Ranker, batch: Batch, readers: float) -> None:
        self.ranker, self.books = ranker, batch.books
        self.evidence = evidence = Evidence(batch)
        self.table = signal_table(evidence)
        odds = ranker.before_decisions(evidence, self.table)
        self.effect_of_decisions = ranker.effect_of_decisions(evidence, self.table, odds)
        odds[:, :, EDITORS] += self.effect_of_decisions
        chances = expit(odds) * evidence.candidates.filled[:, :, None]

        # In the middle both vocabularies count in full. Towards an end the other fades, unless it is all there is.
        has_readers = [
            [batch.shelf.has_readers or bool(book.search_terms or book.review_keywords)] for book in self.books
        ]
        editors_weight = np.where(has_readers, min(1, 2 * (1 - readers)), 1)
        self.readers_weight = min(1, 2 * readers)
        readers_only = evidence.readers_words & (evidence.totals["editor"] == 0)
        by_editors = chances[:, :, EDITORS] * np.where(readers_only, self.readers_weight, editors_weight)
        by_readers = chances[:, :, READERS] * self.readers_weight * evidence.readers_words

        self.scores = np.maximum(by_editors, by_readers)
        self.output = np.where(by_readers > by_editors, READERS, EDITORS)
        self.from_readers = readers_only | (by_readers > by_editors)
        self.order = np.argsort(-self.scores, axis=1, kind="stable")
        self._places: list[dict[str, int]] = [{} for _ in self.books]

    def suggestions(self, row: int) -> Iterator[Suggestion]:
        own = self._readers_own(self.books[row])
        return merge(self._learnt(row), own, key=lambda suggestion: -suggestion.score) if own else self._learnt(row)

    def _learnt(self, row: int) -> Iterator[Suggestion]:
        grid = self.evidence.candidates
        for place in self.order[row].tolist():
            if not (score := self.scores.item(row, place)):
                return
            tag = grid.spelling(row, place)
            self._places[row].setdefault(tag, place)
            source = Source.READERS if self.from_readers.item(row, place) else Source.EDITORS
            yield Suggestion(tag, score, Source.TEXT if grid.terms.item(row, place) < 0 else source)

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
        chances |= {term: max(chances.get(term, 0), _OWN_REVIEW_KEYWORD) for term in book.review_keywords}
        terms = self.evidence.shelf.terms
        return [
            Suggestion(terms.usual_spelling(term), chances[term] * self.readers_weight, Source.READERS)
            for term in nlargest(100, chances, key=chances.__getitem__)
        ]

    def reasons(self, tags: list[list[str]]) -> list[list[tuple[Reason, ...]]]:
        cells = [(row, self._places[row].get(tag, -1)) for row, of_book in enumerate(tags) for tag in of_book]
        rows, places = np.array(cells, int).reshape(-1, 2).T
        kinds, effects = self._effects(rows, places)
        strongest = zip(places.tolist(), np.argsort(-effects, axis=1).tolist(), effects.tolist(), strict=True)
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

        by_readers = [_readers_reasons(book) for book in self.books]
        return [[explain(row, tag, by_readers[row]) for tag in of_book] for row, of_book in enumerate(tags)]

    def _effects(self, rows: np.ndarray, places: np.ndarray) -> tuple[list[ReasonKind], np.ndarray]:
        """candidates × kinds: how far the log-odds of the first look fall without each kind of evidence."""
        names = self.table.names
        kinds = list(dict.fromkeys(KIND_OF_SOURCE.values()))
        kind_of_signal = [KIND_OF_SOURCE.get(name.partition(".")[0]) for name in names]
        kept = np.array([[True] * len(names), *([own is not kind for own in kind_of_signal] for kind in kinds)])
        signals = self.table.rows[rows * self.scores.shape[1] + places]
        odds = self.ranker.first_look((signals[:, None] * kept).reshape(-1, len(names)), names)
        odds = odds.reshape(len(rows), len(kept), 2)[np.arange(len(rows)), :, self.output[rows, places]]
        effects = np.hstack([odds[:, :1] - odds[:, 1:], self.effect_of_decisions[rows, places, None]])
        return [*kinds, ReasonKind.WITH_TAGS], effects


def _readers_reasons(book: Book) -> dict[str, list[Reason]]:
    searches: Counter[str] = Counter()
    for term, count in book.search_terms.items():
        searches[key(term)] += count
    reasons = {term: [Reason(ReasonKind.SEARCHED, count)] for term, count in searches.items() if count > 0}
    for term in set(map(key, book.review_keywords)):
        reasons.setdefault(term, []).append(Reason(ReasonKind.IN_REVIEWS))
    return reasons
