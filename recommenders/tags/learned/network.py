"""A small neural network that corrects a given guess at the log-odds of each candidate.

It is NumPy alone because it runs on every request. On these signals it is more accurate than boosted
trees, and many times faster both to fit and to apply.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from recommenders.training import TrainingError

_RATE, _BATCH, _LEAST_STEPS = 0.005, 512, 250


class Examples(NamedTuple):
    #: examples × signals
    signals: np.ndarray
    #: examples × outputs: the log-odds to correct, the answers (0 or 1), and their weights (0 where unknown).
    guesses: np.ndarray
    answers: np.ndarray
    weights: np.ndarray
    #: For each example, a number for its book and one for its list of candidates.
    books: np.ndarray
    lists: np.ndarray

    def where(self, chosen: np.ndarray) -> "Examples":
        return Examples(*(array[chosen] for array in self))


@dataclass
class Network:
    #: The range of each signal in training. Values are clipped to it, so a signal that never varied has no effect.
    low: np.ndarray
    high: np.ndarray
    weights: list[np.ndarray]
    biases: list[np.ndarray]
    #: For each output, the line that calibrates it.
    slopes: np.ndarray = field(default_factory=lambda: np.ones(1, np.float32))
    shifts: np.ndarray = field(default_factory=lambda: np.zeros(1, np.float32))

    @classmethod
    def idle(cls) -> "Network":
        """One that had nothing to learn from, and corrects nothing."""
        return cls(np.zeros(0), np.zeros(0), [], [])

    def correct(self, signals: np.ndarray, guesses: np.ndarray) -> np.ndarray:
        """Log-odds of examples × outputs, like `guesses`."""
        if not self.weights:
            return guesses
        corrections = self._layers(np.minimum(np.maximum(signals, self.low), self.high))[-1]
        return (guesses + corrections) * self.slopes + self.shifts

    def _layers(self, signals: np.ndarray) -> list[np.ndarray]:
        layers = [signals]
        for weight, bias in zip(self.weights, self.biases, strict=True):
            if len(layers) > 1:
                np.maximum(layers[-1], 0, out=layers[-1])
            layers.append(layers[-1] @ weight)
            layers[-1] += bias
        return layers

    def gradients(self, examples: Examples) -> list[np.ndarray]:
        """Of the mean weighted cross-entropy, for each of `weights` and then each of `biases`."""
        layers = self._layers(examples.signals)
        error = (expit(layers[-1] + examples.guesses) - examples.answers) * examples.weights / len(examples.signals)
        of_weights, of_biases = [], []
        ones = np.ones(len(error), np.float32)
        for depth in reversed(range(len(self.weights))):
            of_weights.append(layers[depth].T @ error)
            of_biases.append(ones @ error)
            if depth:
                error = error @ self.weights[depth].T
                error *= layers[depth] > 0
        return of_weights[::-1] + of_biases[::-1]


def fit_network(
    parts: list[Examples],
    hidden: tuple[int, ...],
    epochs: int,
    rng: np.random.Generator,
    progress: Callable[[float], None],
) -> Network:
    """The last layer starts at zero, so that few examples move the guess but little. `parts` is used up."""
    if not any(len(part.signals) for part in parts):
        return Network.idle()
    examples = _join(parts)
    signals = examples.signals
    sizes = [signals.shape[1], *hidden, examples.answers.shape[1]]
    weights = [rng.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in pairwise(sizes)]
    weights[-1][:] = 0
    network = Network(signals.min(0), signals.max(0), weights, [np.zeros(size, np.float32) for size in sizes[1:]])

    sample = signals[:: len(signals) // 20_000 + 1]
    centre, scale = sample.mean(0), 1 / (sample.std(0) + 0.1)
    signals -= centre
    signals *= scale
    _descend(network, examples, epochs, rng, progress)
    # Fold the standardisation into the first layer.
    weights[0] *= scale[:, None]
    network.biases[0] -= centre @ weights[0]
    if not all(np.isfinite(parameter).all() for parameter in weights + network.biases):
        raise TrainingError("The ranker's weights are not finite numbers.")
    return network


def _join(parts: list[Examples]) -> Examples:
    """Frees each part once it is copied, so that the examples are never in memory twice."""
    end = sum(len(part.signals) for part in parts)
    joined = Examples(*(np.empty((end, *array.shape[1:]), array.dtype) for array in parts[0]))
    while parts:
        part = parts.pop()
        for whole, array in zip(joined, part, strict=True):
            whole[end - len(array) : end] = array
        end -= len(part.signals)
    return joined


def _descend(
    network: Network, examples: Examples, epochs: int, rng: np.random.Generator, progress: Callable[[float], None]
) -> None:
    """AdamW with a falling rate. The fewer right answers there are, the faster the weights decay."""
    count = len(examples.signals)
    per_epoch = count // _BATCH + 1
    epochs = max(epochs, min(_LEAST_STEPS // per_epoch, 50))
    decay = 0.1 + 20 / (1 + (examples.answers.sum() / 300) ** 2)
    batches = [part for _ in range(epochs) for part in np.array_split(rng.permutation(count), per_epoch)]
    parameters = network.weights + network.biases
    momenta, energies = ([np.zeros_like(parameter) for parameter in parameters] for _ in range(2))
    for step, chosen in enumerate(batches, 1):
        if step % 200 == 0:
            progress(step / len(batches))
        gradients = network.gradients(Examples(*(array.take(chosen, 0) for array in examples)))
        rate = _RATE * min(step / 20, 1) * (1 - (step - 1) / len(batches))
        unbiased = rate * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for parameter, gradient, momentum, energy in zip(parameters, gradients, momenta, energies, strict=True):
            gradient += 1e-15  # keeps idle weights' averages from sinking to subnormal numbers, which are slow
            momentum += 0.1 * (gradient - momentum)
            energy += 0.01 * (gradient * gradient - energy)
            parameter -= unbiased * momentum / (np.sqrt(energy) + 1e-8)
        for weight in network.weights:
            weight *= 1 - rate * decay
