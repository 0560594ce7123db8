"""The learned ranker. It looks at the candidates three times, and each look corrects the log-odds of the last."""

from dataclasses import dataclass, field

import numpy as np

from recommenders.tags.learned.evidence import Evidence
from recommenders.tags.learned.feedback import feedback_table
from recommenders.tags.learned.network import Network
from recommenders.tags.learned.shortlist import Shortlist
from recommenders.tags.learned.signals import Table

#: The outputs: the log-odds that an editor gives the book the term, and that readers use it for the book.
EDITORS, READERS = range(2)
#: The log-odds before anything is learnt, which is all there is on day one.
_GUESS = {
    "similar.ridge": 2.0,
    "similar.sharp": 1.5,
    "author.best": 1.5,
    "series.best": 1.5,
    "category.mean": 1.0,
    "word.mean": 1.0,
    "popular.share": 2.5,
    "title.mentioned": 1.0,
    "title.overlap": 0.5,
    "title.salience": 0.7,
    "description.mentioned": 0.5,
    "description.overlap": 0.7,
    "description.salience": 1.0,
    "searched.weight": 1.5,
    "rejected.share": -3.0,
}
_GUESS_BIAS = -5.0
#: Until reviews show otherwise, a book's top search term is likely, but short of what one would accept unseen.
USUAL_SEARCH_RATE = 0.75


def guess(rows: np.ndarray, names: list[str]) -> np.ndarray:
    """rows × outputs"""
    odds = rows @ np.array([_GUESS.get(name, 0) for name in names], np.float32) + _GUESS_BIAS
    return np.stack([odds, odds], 1)


@dataclass
class Ranker:
    #: Weighs the signals of every candidate.
    first: Network = field(default_factory=Network.idle)
    #: Weighs the best candidates again, in each other's company.
    second: Network = field(default_factory=Network.idle)
    #: Adds what the book's tags and rejections say.
    feedback: Network = field(default_factory=Network.idle)
    #: How often a book's most searched term is among its review keywords.
    search_rate: float = USUAL_SEARCH_RATE

    def first_look(self, rows: np.ndarray, names: list[str]) -> np.ndarray:
        return self.first.correct(rows, guess(rows, names))

    def before_decisions(self, evidence: Evidence, table: Table) -> np.ndarray:
        """books × places × outputs"""
        odds = self.first_look(table.rows, table.names).reshape(*table.shape, -1)
        if self.second.weights:
            shortlist = Shortlist(evidence, table, odds)
            first = odds[shortlist.cells]
            odds[shortlist.cells] = self.second.correct(shortlist.rows, first.reshape(-1, 2)).reshape(first.shape)
        return odds

    def effect_of_decisions(self, evidence: Evidence, table: Table, odds: np.ndarray) -> np.ndarray:
        """books × places: what to add to the log-odds for editors."""
        decided = np.array([[bool(book.chosen_tags or book.rejected_tags)] for book in evidence.batch.books])
        if not (decided.any() and self.feedback.weights):
            return np.zeros(table.shape, np.float32)
        rows = feedback_table(evidence, table, odds[:, :, EDITORS]).rows
        before = odds[:, :, EDITORS].reshape(-1, 1)
        return (self.feedback.correct(rows, before) - before).reshape(table.shape) * decided
