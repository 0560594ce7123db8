"""Honest probabilities on a small catalogue.

A network fitted to thousands of books is calibrated as it stands. One fitted to a few hundred is too sure of
itself, so its log-odds are rescaled by how networks like it do on books that they were not fitted to.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.special import expit

from recommenders.tags.learned.network import Examples, Network, fit_network

_FOLDS = 4
_FEW_BOOKS = 1000
#: Scores must be right where they are read: at the top of the list.
_TOP = 10
#: How many examples' worth of faith there is in leaving the log-odds as they are.
_PRIOR = 2


def fit_calibrated(
    parts: list[Examples],
    hidden: tuple[int, ...],
    epochs: int,
    rng: np.random.Generator,
    progress: Callable[[float], None],
) -> Network:
    """Like `fit_network`."""
    books = np.unique(np.concatenate([np.zeros(0, np.int64), *(part.books for part in parts)]))
    if not _FOLDS <= len(books) < _FEW_BOOKS:
        return fit_network(parts, hidden, epochs, rng, progress)
    unseen = [part.guesses.copy() for part in parts]
    folds = [np.searchsorted(books, part.books) % _FOLDS for part in parts]
    for fold in range(_FOLDS):
        progress(fold / _FOLDS)
        others = [part.where(of_part != fold) for part, of_part in zip(parts, folds, strict=True)]
        network = fit_network(others, hidden, epochs, rng, lambda share: None)
        for part, of_part, odds in zip(parts, folds, unseen, strict=True):
            odds[of_part == fold] = network.correct(part.signals[of_part == fold], odds[of_part == fold])
    lines = []
    for output in range(parts[0].answers.shape[1]):
        tops = [_top(part, odds, output) for part, odds in zip(parts, unseen, strict=True)]
        lines.append(_fit_line(*map(np.concatenate, zip(*tops, strict=True))))
    slopes, shifts = np.array(lines, np.float32).T.copy()
    return replace(fit_network(parts, hidden, epochs, rng, lambda share: None), slopes=slopes, shifts=shifts)


def _top(part: Examples, odds: np.ndarray, output: int) -> tuple[np.ndarray, np.ndarray]:
    """The log-odds and the answers of the best candidates in each list."""
    known = np.flatnonzero(part.weights[:, output])
    known = known[np.lexsort((-odds[known, output], part.lists[known]))]
    top = known[np.arange(len(known)) - np.searchsorted(part.lists[known], part.lists[known]) < _TOP]
    return odds[top, output], part.answers[top, output]


def _fit_line(odds: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """Platt scaling by damped Newton steps. The slope stays positive, so that the order holds."""
    inputs = np.stack([odds, np.ones_like(odds)], 1).astype(float)
    line = unchanged = np.array([1.0, 0.0])
    for _ in range(30):
        chances = expit(inputs @ line)
        gradient = inputs.T @ (chances - answers) + _PRIOR * (line - unchanged)
        curvature = (inputs.T * (chances * (1 - chances))) @ inputs + _PRIOR * np.eye(2)
        step = np.linalg.solve(curvature, gradient)
        line = line - step / max(1, 4 * np.abs(step).max())
        line[0] = max(line[0], 0.2)
    return line
