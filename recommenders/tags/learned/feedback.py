"""What a book's own tags and rejections say about its other candidates."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from recommenders import sparse
from recommenders.tags.learned.evidence import Evidence, Signals, shares
from recommenders.tags.learned.signals import Table
from recommenders.tags.shelves.shelf import idf

_ANCHORS = 6
_KEPT = (
    "similar.ridge",
    "similar.all",
    "popular.count",
    "title.precision",
    "description.overlap",
    "term.new",
    "book.tags",
)


def feedback_table(evidence: Evidence, table: Table, odds: np.ndarray) -> Table:
    """`odds` are the candidates' log-odds for editors, before the decisions are taken into account."""
    grid = evidence.candidates
    chances = expit(odds) * grid.filled
    accepted, rejected = grid.read(evidence.current["editor"]), grid.read(evidence.current["rejected"])

    def per_book(values: np.ndarray) -> np.ndarray:
        return np.log1p(values.sum(1, keepdims=True))

    signals = {
        "first.odds": odds.clip(-9) / 3,
        "book.tags_now": np.log1p([[len(book.chosen_tags)] for book in evidence.batch.books]),
        "book.rejections": per_book(rejected),
        "book.expected": per_book(chances),
        "book.confirmed": per_book(accepted * chances),
        "book.surprises": per_book(accepted * (1 - chances)),
        "book.disappointments": per_book(rejected * chances),
        **{name: table[name] for name in _KEPT},
        **_votes(evidence, accepted, rejected, chances),
        **_company(evidence, "tags", evidence.current["editor"]),
        **_company(evidence, "rejections", evidence.current["rejected"]),
    }
    return Table(signals, grid.shape)


def _votes(evidence: Evidence, accepted: np.ndarray, rejected: np.ndarray, chances: np.ndarray) -> Signals:
    """The similar books vote again, each as far as it agrees with the decisions."""
    have, likeness, alike = evidence.similar_have, evidence.similar.likeness, evidence.tagged_alike.likeness
    rare = accepted * idf(evidence.totals["any"], evidence.shelf.size)
    agreement = (have @ rare[:, :, None])[:, :, 0] / (rare.sum(1, keepdims=True) + 1)
    disagreement = (have @ shares(rejected)[:, :, None])[:, :, 0]
    factors = (np.exp(4 * agreement - 2 * disagreement), agreement**2, disagreement, 1)
    agreeing, sharing, mistaken, plain = (np.stack([shares(likeness**2 * f) for f in factors], 1) @ have).swapaxes(0, 1)
    by_tags = np.stack([shares(alike**2), shares(alike**6)], 1) @ evidence.tagged_alike_have

    # How each candidate varies, among the similar books, with the decisions that came as a surprise.
    weights = shares(likeness)[:, None]
    centred = have - weights @ have
    spread = (weights @ centred**2)[:, 0] + 0.02
    surprise = (accepted * (1 - chances) - rejected * chances) / spread
    together = ((weights * (centred @ surprise[:, :, None]).swapaxes(1, 2)) @ centred)[:, 0]
    return {
        "tags.agreeing": np.sqrt(agreeing),
        "tags.shift": agreeing - plain,
        "tags.sharing": np.sqrt(sharing),
        "tags.alike": np.sqrt(by_tags[:, 0]),
        "tags.most_alike": np.sqrt(by_tags[:, 1]),
        "tags.together": np.arcsinh(together),
        "tags.correlation": np.arcsinh(together / np.sqrt(spread)),
        "rejections.sharing": np.sqrt(mistaken),
        "book.most_alike": alike[:, :1],
    }


def _company(evidence: Evidence, name: str, decided: csr_array) -> Signals:
    """How often the shelf's books have the candidate together with the most telling of the decided terms."""
    grid, shelf = evidence.candidates, evidence.shelf
    uses = shelf.totals["any"][decided.indices] - evidence.batch.has_stored(
        sparse.row_numbers(decided), decided.indices
    )
    anchors, _ = sparse.best_per_row(sparse.with_values(decided, uses / (uses + 3) ** 2), _ANCHORS)
    follows, leads = evidence.company(anchors, grid.terms)
    return {
        f"{name}.follows": np.sqrt(follows.sum(1) / (anchors >= 0).sum(1, keepdims=True).clip(1)),
        f"{name}.follows_one": np.sqrt(follows.max(1)),
        f"{name}.leads_one": np.sqrt(leads.max(1)),
        f"{name}.words": grid.word_overlap(sparse.Lookup(decided @ shelf.term_words, bool)),
    }
