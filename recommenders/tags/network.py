"""A small neural network that corrects a given guess at the log-odds of each candidate.

It is NumPy alone because it runs on every request. On these signals it is as accurate as boosted trees,
and many times faster both to fit and to apply.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import expit

from recommenders.training import TrainingError


@dataclass
class Examples:
    #: examples × signals
    signals: np.ndarray
    #: examples × outputs: the log-odds to correct, the answers (0 or 1), and their weights (0 where unknown).
    guesses: np.ndarray
    answers: np.ndarray
    weights: np.ndarray


@dataclass
class Network:
    #: The range of each signal in training. Values are clipped to it, so a signal that never varied has no effect.
    low: np.ndarray
    high: np.ndarray
    weights: list[np.ndarray]
    biases: list[np.ndarray]

    def corrections(self, signals: np.ndarray) -> np.ndarray:
        """examples × outputs"""
        if not self.weights:  # there was nothing to learn from
            return np.zeros((len(signals), 1), np.float32)
        return self._layers(signals.clip(self.low, self.high))[-1]

    def _layers(self, signals: np.ndarray) -> list[np.ndarray]:
        layers = [signals]
        for weight, bias in zip(self.weights, self.biases, strict=True):
            if len(layers) > 1:
                np.maximum(layers[-1], 0, out=layers[-1])
            layers.append(layers[-1] @ weight)
            layers[-1] += bias
        return layers

    def _gradients(
        self, signals: np.ndarray, guesses: np.ndarray, answers: np.ndarray, weights: np.ndarray
    ) -> list[np.ndarray]:
        """Of the weighted cross-entropy, for each of `weights` and then each of `biases`."""
        layers = self._layers(signals)
        error = (expit(layers[-1] + guesses) - answers) * weights / len(signals)
        of_weights, of_biases = [], []
        ones = np.ones(len(signals), np.float32)
        for depth in reversed(range(len(self.weights))):
            of_weights.append(layers[depth].T @ error)
            of_biases.append(ones @ error)
            if depth:
                error = error @ self.weights[depth].T
                error *= layers[depth] > 0
        return of_weights[::-1] + of_biases[::-1]


def fit_network(
    examples: Examples | None,
    hidden: tuple[int, ...],
    epochs: int,
    rng: np.random.Generator,
    progress: Callable[[float], None],
    rate: float = 0.006,
    decay: float = 0.1,
    batch: int = 512,
) -> Network:
    """AdamW with a falling rate. The last layer starts at zero, so few examples move the guess but little."""
    if examples is None or not len(examples.signals):
        return Network(np.zeros(0), np.zeros(0), [], [])
    signals = examples.signals
    sizes = [signals.shape[1], *hidden, examples.answers.shape[1]]
    weights = [
        rng.normal(0, (1 / inputs) ** 0.5, (inputs, outputs)).astype(np.float32) for inputs, outputs in pairwise(sizes)
    ]
    weights[-1][:] = 0
    biases = [np.zeros(outputs, np.float32) for outputs in sizes[1:]]
    network = Network(signals.min(0), signals.max(0), weights, biases)
    sample = signals[:: len(signals) // 20_000 + 1]
    centre, scale = sample.mean(0), 1 / (sample.std(0) + 0.1)

    parameters = weights + biases
    momenta, energies = ([np.zeros_like(parameter) for parameter in parameters] for _ in range(2))
    batches = [
        part for _ in range(epochs) for part in np.array_split(rng.permutation(len(signals)), len(signals) // batch + 1)
    ]
    for step, chosen in enumerate(batches, 1):
        if step % 200 == 0:
            progress(step / len(batches))
        inputs = signals.take(chosen, 0)
        inputs -= centre
        inputs *= scale
        gradients = network._gradients(
            inputs, *(array.take(chosen, 0) for array in (examples.guesses, examples.answers, examples.weights))
        )
        pace = rate * min(step / 30, 1) * (1 - (step - 1) / len(batches))
        unbiased = pace * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for parameter, gradient, momentum, energy in zip(parameters, gradients, momenta, energies, strict=True):
            momentum += 0.1 * (gradient - momentum)
            energy += 0.01 * (gradient * gradient - energy)
            parameter -= unbiased * momentum / (np.sqrt(energy) + 1e-8)
        for weight in weights:
            weight *= 1 - pace * decay

    # Fold the standardisation into the first layer.
    weights[0] *= scale[:, None]
    biases[0] -= centre @ weights[0]
    if not all(np.isfinite(parameter).all() for parameter in parameters):
        raise TrainingError("The ranker's weights are not finite numbers.")
    return network
