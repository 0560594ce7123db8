"""Algorithm 3: contrastive divergence on free energy."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import psutil
import torch
from scipy.sparse import csr_array

from recommenders.queries.mcrbm.epoch import Epoch
from recommenders.queries.mcrbm.inputs import Inputs
from recommenders.queries.mcrbm.machine import Gradient, Machine
from recommenders.queries.settings import QuerySettings
from recommenders.training import TrainingError

CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
MONITORED_ITEMS = 512
LEAST_IMPROVEMENT = 0.005
#: The metadata learns faster than the queries, or the hidden layer would merely copy the visible one.
CONDITIONAL_BOOST = 4
#: A query's log-odds sum over the hidden layer, so in a wider one than this each weight must move less.
USUAL_WIDTH = 256


def fit(inputs: Inputs, settings: QuerySettings, on_epoch: Callable[[Epoch, Machine], None] | None = None) -> Machine:
    """Train a new machine. `on_epoch` may use it, say to reconstruct test items, and may raise to cancel."""
    trainer = Trainer(inputs, settings)
    for epoch in trainer.run(inputs, settings.epochs):
        if on_epoch:
            on_epoch(epoch, trainer.machine)
    return trainer.machine


class Trainer:
    """A machine and its optimiser: Adagrad with one accumulator for each row, which costs no memory to speak of."""

    def __init__(self, inputs: Inputs, settings: QuerySettings) -> None:
        if not inputs.visible.nnz:
            raise TrainingError("There are no clicks to train the M-CRBM on.")
        device = "cuda" if torch.cuda.is_available() else "cpu"
        _refuse_if_too_large(inputs, settings, device)
        self.settings = settings
        self.machine = Machine(
            inputs, settings.hidden_units, conventional=settings.conventional, seed=settings.seed, device=device
        )
        self.history: list[Epoch] = []
        self._boosts = {
            "conditional_weights": CONDITIONAL_BOOST,
            "weights": min(1, USUAL_WIDTH / settings.hidden_units),
        }
        self._mean_hidden = self.machine.hidden_bias.sigmoid()
        self._squares = {name: tensor.new_zeros(len(tensor)) for name, tensor in self.machine.parameters.items()}

    def run(self, inputs: Inputs, epochs: int) -> Iterator[Epoch]:
        """Train for up to `epochs` more epochs, stopping early once the MSE no longer falls."""
        chance, size = self.machine.chance, self.settings.batch_size
        monitored = inputs.rows(chance.permutation(len(inputs.item_ids))[:MONITORED_ITEMS])
        best, stale = math.inf, 0
        for _ in range(epochs):
            self.machine.renew_noise()
            order = chance.permutation(len(inputs.item_ids))
            visible, conditions = inputs.visible[order], inputs.conditions[order]
            for start in range(0, len(order), size):
                self.step(visible[start : start + size], conditions[start : start + size])
            epoch = self._measure(monitored)
            self.history.append(epoch)
            yield epoch
            best, stale = (epoch.mse, 0) if epoch.mse < best * (1 - LEAST_IMPROVEMENT) else (best, stale + 1)
            if 0 < self.settings.patience <= stale:
                return

    def step(self, visible: csr_array, conditions: csr_array) -> None:
        """One CD-k update from a batch of scaled frequencies."""
        data = self.machine.binarise(visible)
        sample = self.machine.gibbs(data, conditions, self.settings.gibbs_steps)
        gradients, hidden = self.machine.gradients(data, sample, conditions)
        # Centring: step as if the hidden layer's mean were zero, and let the visible bias make up the difference.
        # Otherwise all of a query's weights act as one huge bias, and a wide hidden layer learns slowly or diverges.
        self._mean_hidden.lerp_(hidden, 0.1)
        weights = gradients["weights"]
        weights.values.addr_(gradients["visible_bias"].values, self._mean_hidden, alpha=-1)
        for name, gradient in gradients.items():
            self._descend(name, gradient)
        self.machine.visible_bias.index_add_(0, weights.rows, weights.values @ self._mean_hidden, alpha=-1)

    def _descend(self, name: str, gradient: Gradient) -> None:
        """Move a parameter, leaving the change made in `gradient.values`."""
        rows, values = gradient.rows, gradient.values
        table = values[:, None] if values.dim() == 1 else values
        squares = self._squares[name][rows] + table.norm(dim=1).square_() / table.shape[1]
        self._squares[name][rows] = squares
        rate = self.settings.learning_rate * self._boosts.get(name, 1)
        table.mul_((-rate / (squares.sqrt() + 1e-6))[:, None])
        self.machine.parameters[name].index_add_(0, rows, values)

    def _measure(self, monitored: Inputs) -> Epoch:
        machine, conditions = self.machine, monitored.conditions
        number = len(self.history) + 1
        # A sum is finite only if every term is, and needs no copy of the weights.
        if not all(tensor.sum().isfinite() for tensor in machine.parameters.values()):
            raise TrainingError(f"The M-CRBM's weights overflowed in epoch {number}. Lower the learning rate.")
        data = machine.binarise(monitored.visible)
        sample = machine.gibbs(data, conditions, self.settings.gibbs_steps)
        loss = (machine.free_energy(data, conditions) - machine.free_energy(sample, conditions)).mean()
        errors = machine.reconstruct(monitored) - monitored.visible.toarray()
        return Epoch(number, float(loss), float(np.square(errors).mean()))


def _free_memory() -> float:
    """What the machine has free, or less inside a container with a limit."""
    limit = CONTAINER_LIMIT.read_text().strip() if CONTAINER_LIMIT.exists() else ""
    left = int(limit) - psutil.Process().memory_info().rss if limit.isdigit() else math.inf
    return min(psutil.virtual_memory().available, left)


def _refuse_if_too_large(inputs: Inputs, settings: QuerySettings, device: str) -> None:
    visible, conditional, hidden = inputs.visible.shape[1], inputs.conditions.shape[1], settings.hidden_units
    weights = (visible + conditional) * hidden + (conditional * visible if settings.conventional else 0)
    activations = 4 * max(settings.batch_size, MONITORED_ITEMS) * (visible + hidden)
    needed = 4 * (2 * weights + activations)  # The weights are held twice while they are saved.
    free = torch.cuda.mem_get_info()[0] if device == "cuda" else _free_memory()
    if needed > free:
        raise TrainingError(
            f"An M-CRBM of {weights:,} weights needs {needed / 1e9:.1f} GB of memory and {free / 1e9:.1f} GB is free. "
            "Choose fewer hidden units, visible units or conditional fields."
        )
