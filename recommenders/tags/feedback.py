"""What a book's own tags and rejections say about its other candidates."""

import numpy as np

from recommenders.tags import sparse
from recommenders.tags.evidence import Evidence, Signals, shares
from recommenders.tags.shelf import idf


def feedback_signals(evidence: Evidence, chances: np.ndarray) -> Signals:
    """`chances` are the candidates' probabilities before the decisions are taken into account."""
    shelf, grid = evidence.shelf, evidence.candidates
    tags, rejections = evidence.current["editor"], evidence.current["rejected"]
    accepted, rejected = grid.read(tags), grid.read(rejections)
    have = np.concatenate([evidence.similar_have, evidence.tagged_alike_have], 1)
    likeness = evidence.similar.likeness
    alike = evidence.tagged_alike.likeness
    near = slice(likeness.shape[1])

    rarity = idf(evidence.totals["any"], shelf.size)
    surprise = (accepted * (1 - chances) - rejected * chances)[:, :, None]
    agreement = (have[:, near] @ (accepted * rarity)[:, :, None])[:, :, 0] / (
        (accepted * rarity).sum(1, keepdims=True) + 1
    )
    disagreement = (have[:, near] @ rejected[:, :, None])[:, :, 0] / (rejected.sum(1, keepdims=True) + 1e-6)
    base = likeness**2
    weights = [
        shares(base * np.exp(4 * agreement - 2 * disagreement)),
        shares(base * agreement**2),
        shares(base * disagreement),
        shares(base),
    ]
    votes = np.stack(weights, 1) @ have[:, near]
    by_tags = np.stack([shares(alike**2), shares(alike**6)], 1) @ evidence.tagged_alike_have

    # How each candidate varies with the decided ones among the similar books.
    weight = shares(likeness)[:, :, None]
    centred = have[:, near] - (weight * have[:, near]).sum(1, keepdims=True)
    spread = (weight * centred**2).sum(1) + 0.02
    together = ((weight * (centred @ (surprise / spread[:, :, None]))).transpose(0, 2, 1) @ centred)[:, 0]

    words = sparse.take_rows(shelf.term_words, grid.terms.ravel())
    cell = sparse.row_numbers(words)

    def shared_words(terms: sparse.csr_array) -> np.ndarray:
        known = sparse.Lookup(terms @ shelf.term_words, bool).at(cell // grid.shape[1], words.indices)
        return np.bincount(cell, words.data * known, grid.terms.size).reshape(grid.shape)

    def per_book(values: np.ndarray) -> np.ndarray:
        return np.log1p(values.sum(1, keepdims=True))

    return {
        "tags.agreeing": np.sqrt(votes[:, 0]),
        "tags.shift": votes[:, 0] - votes[:, 3],
        "tags.sharing": np.sqrt(votes[:, 1]),
        "tags.alike": np.sqrt(by_tags[:, 0]),
        "tags.most_alike": np.sqrt(by_tags[:, 1]),
        "tags.together": np.arcsinh(together),
        "tags.correlation": np.arcsinh(together / np.sqrt(spread)),
        "tags.words": shared_words(tags),
        "rejections.sharing": np.sqrt(votes[:, 2]),
        "rejections.words": shared_words(rejections),
        "book.tags_now": np.log1p([[len(book.chosen_tags)] for book in evidence.batch.books]),
        "book.rejections": per_book(rejected),
        "book.expected": per_book(chances),
        "book.confirmed": per_book(accepted * chances),
        "book.surprises": per_book(accepted * (1 - chances)),
        "book.disappointments": per_book(rejected * chances),
        "book.most_alike": alike[:, :1],
    }
