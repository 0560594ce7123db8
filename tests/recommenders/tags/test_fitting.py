"""The arithmetic under the ranker, against slower ways to the same numbers."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge

from recommenders.tags.learned.calibration import fit_calibrated
from recommenders.tags.learned.network import Examples, Network
from recommenders.tags.shelves.regression import Regression


def test_leaving_a_book_out_of_the_regression_equals_fitting_without_it():
    rng = np.random.default_rng(0)
    words, labels = rng.random((20, 6), np.float32), (rng.random((20, 3)) < 0.5).astype(np.float32)
    labels[:, 0] = 1
    edited = words[:1] + 0.3
    regression = Regression.fit(csr_array(words), csr_array(labels))
    found = regression.predict(csr_array(edited), csr_array(words[:1]), csr_array(labels[:1]), np.array([[0, 1, 2]]))

    def with_constant(rows):
        return np.pad(rows, ((0, 0), (0, 1)), constant_values=0.5)

    refitted = Ridge(alpha=1.5, fit_intercept=False).fit(with_constant(words[1:]), labels[1:])
    assert found == pytest.approx(refitted.predict(with_constant(edited)), abs=1e-4)


def test_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    network = Network(-np.inf, np.inf, [rng.normal(size=(3, 4)), rng.normal(size=(4, 2))], [np.ones(4), np.zeros(2)])
    signals, guesses, answers, weights = rng.normal(size=(9, 3)), *rng.random((3, 9, 2))

    def loss():
        odds = network.correct(signals, guesses)
        return (weights * (np.logaddexp(0, odds) - answers * odds)).sum() / 9

    gradients = network.gradients(Examples(signals, guesses, answers, weights, np.arange(9), np.arange(9)))
    for parameter, gradient in zip(network.weights + network.biases, gradients, strict=True):
        before = loss()
        parameter.flat[1] += 1e-6
        assert (loss() - before) / 1e-6 == pytest.approx(gradient.flat[1], abs=1e-4)


def test_signals_that_are_only_noise_earn_no_confidence():
    rng = np.random.default_rng(0)
    signals, unseen = rng.normal(size=(2, 1000, 60)).astype(np.float32)
    answers = (rng.random((1000, 1)) < 0.3).astype(np.float32)
    books = np.arange(1000) // 10
    examples = Examples(signals, np.zeros_like(answers), answers, np.ones_like(answers), books, books)
    network = fit_calibrated([examples], (32,), 4, rng, lambda share: None)
    chances = 1 / (1 + np.exp(-network.correct(unseen, examples.guesses)))
    assert np.abs(chances - 0.3).mean() < 0.08
