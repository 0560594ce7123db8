"""A second look at each book's best candidates, each in the company of the others."""

import numpy as np
from scipy.special import expit

from recommenders import sparse
from recommenders.tags.learned.evidence import Evidence, Signals
from recommenders.tags.learned.signals import Table

_LENGTH = 36
#: This many of the best stand for what the book is about.
_ANCHORS = 8


class Shortlist:
    def __init__(self, evidence: Evidence, table: Table, odds: np.ndarray) -> None:
        """`odds` is books × places × outputs, from the first look."""
        grid = evidence.candidates
        either = np.maximum(odds[:, :, 0], np.where(evidence.readers_words, odds[:, :, 1], -20))
        either = np.where(grid.filled, either, -20).clip(-20)
        #: An index of the grid that gives books × shortlist, best first.
        self.cells = np.arange(len(either))[:, None], np.argsort(-either, axis=1, kind="stable")[:, :_LENGTH]
        best = either[self.cells].clip(-9)
        chances = expit(either) * (grid.terms >= 0)
        signals = {
            "first.editors": odds[self.cells][:, :, 0].clip(-9) / 3,
            "first.gap": (best - best[:, :1]) / 3,
            "first.rank": np.log1p(np.arange(best.shape[1])),
            "book.expected": np.log1p(chances.sum(1, keepdims=True)),
            "book.best": expit(best[:, :1]),
        }
        signals |= (
            self._company(evidence, chances) | self._agreement(evidence, chances) | self._words(evidence, chances)
        )
        rows = table.rows[(self.cells[0] * grid.shape[1] + self.cells[1]).ravel()]
        self.rows = np.hstack([rows, Table(signals, best.shape).rows])

    def _company(self, evidence: Evidence, chances: np.ndarray) -> Signals:
        """How often the shelf's books have the candidate together with the leading ones."""
        terms = evidence.candidates.terms[self.cells]
        follows, leads = evidence.company(terms[:, :_ANCHORS], terms)
        weights = chances[self.cells][:, :_ANCHORS, None]
        follows *= weights
        leads *= weights
        total = weights.sum(1) + 1e-6
        return {
            "company.follows": np.sqrt(follows.sum(1) / total),
            "company.follows_one": np.sqrt(follows.max(1)),
            "company.leads": np.sqrt(leads.sum(1) / total),
            "company.leads_one": np.sqrt(leads.max(1)),
            "company.mutual": np.sqrt((follows * leads).max(1)),
        }

    def _agreement(self, evidence: Evidence, chances: np.ndarray) -> Signals:
        """The similar books vote again, each as far as its other terms look right."""
        similar, have = evidence.similar, evidence.similar_have
        right = have @ chances[:, :, None]
        have = have.swapaxes(1, 2)[self.cells].swapaxes(1, 2)
        lengths = np.sqrt(sparse.pick(evidence.shelf.lengths, similar.books).clip(1))[:, :, None]
        scale = lengths * (np.linalg.norm(chances, axis=1)[:, None, None] + 1e-6)
        agreement = (right - have * chances[self.cells][:, None]).clip(0) / scale
        squared = agreement * agreement
        likeness, ones = similar.likeness[:, None] ** 2, np.ones_like(similar.likeness[:, None])

        def vote(of_book: np.ndarray, of_pair: np.ndarray) -> np.ndarray:
            return np.sqrt((of_book @ (of_pair * have)) / (of_book @ of_pair + 1e-9))[:, 0]

        return {
            "agreement.close": vote(likeness, squared),
            "agreement.sharp": vote(ones, squared * squared),
            "agreement.mean": (ones @ (agreement * have) / (ones @ have + 0.5))[:, 0],
        }

    def _words(self, evidence: Evidence, chances: np.ndarray) -> Signals:
        """Words that the candidate shares with other likely ones."""
        terms = evidence.candidates.terms[self.cells]
        words = sparse.unit_rows(sparse.take_rows(evidence.shelf.term_words, terms.ravel()))
        cell = sparse.row_numbers(words)
        weights = words.data * chances[self.cells].ravel()[cell]
        _, same = np.unique(cell // terms.shape[1] * np.int64(words.shape[1]) + words.indices, return_inverse=True)
        others = (np.bincount(same, weights)[same] - weights).clip(0)
        return {
            "words.shared": np.log1p(sparse.sum_rows(words, words.data * others)).reshape(terms.shape),
            "words.covered": sparse.sum_rows(words, words.data**2 * np.sqrt(others.clip(0, 1))).reshape(terms.shape),
        }
