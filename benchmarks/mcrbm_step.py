"""One training step at the paper's 269 million weights, against a dense autograd version of the same equations.

    python -m benchmarks.mcrbm_step

Both run CD-1 with Adagrad in float32 on the same simulated batches; the median step counts. It needs about 7 GB.
"""

import time
from collections.abc import Callable
from statistics import median

import numpy as np
import torch
from scipy.sparse import csr_array
from torch.nn.functional import softplus

from benchmarks.queries_data import exit_if_missed, print_header, print_row
from recommenders.queries.matrices import from_rows
from recommenders.queries.mcrbm.fitting import Trainer
from recommenders.queries.mcrbm.inputs import Inputs
from recommenders.queries.settings import QuerySettings

ITEMS, QUERIES, CONDITIONAL_UNITS = 20_000, 22_000, 11_650
SETTINGS = QuerySettings(hidden_units=8000, batch_size=64)
TARGET_RATIO = 25

Step = Callable[[csr_array, csr_array], None]


def simulated_inputs() -> Inputs:
    """Four queries for each item, as in ukiyoe, and six conditional units, both with Zipf's frequencies."""
    chance = np.random.default_rng(0)

    def layer(width: int, each: int) -> csr_array:
        weights = 1 / np.arange(1, width + 1)
        return from_rows(list(map(np.unique, chance.choice(width, (ITEMS, each), p=weights / weights.sum()))), width)

    return Inputs([""] * ITEMS, [""] * QUERIES, layer(QUERIES, 4), {"metadata": layer(CONDITIONAL_UNITS, 6)})


def dense_autograd(inputs: Inputs) -> Step:
    """The same initial weights, with equation 16 written out for autograd. The chain is not differentiated."""
    parameters = [tensor.requires_grad_() for tensor in Trainer(inputs, SETTINGS).machine.parameters.values()]
    weights, conditional_weights, hidden_bias, visible_bias = parameters
    optimiser = torch.optim.Adagrad(parameters, lr=SETTINGS.learning_rate)

    def free_energy(v: torch.Tensor, r: torch.Tensor) -> torch.Tensor:
        return -softplus(hidden_bias + v @ weights + r @ conditional_weights).sum(dim=1) - v @ visible_bias

    def step(visible: csr_array, conditions: csr_array) -> None:
        v, r = (torch.from_numpy(layer.toarray()).to(weights.device) for layer in (visible, conditions))
        with torch.no_grad():
            data = v.bernoulli()
            hidden = (hidden_bias + data @ weights + r @ conditional_weights).sigmoid().bernoulli()
            sample = (visible_bias + hidden @ weights.T).sigmoid().bernoulli()
        optimiser.zero_grad()
        (free_energy(data, r) - free_energy(sample, r)).mean().backward()
        optimiser.step()

    return step


def seconds(step: Step, inputs: Inputs, steps: int) -> float:
    times = []
    for rows in np.arange((steps + 1) * SETTINGS.batch_size).reshape(steps + 1, -1):
        batch = inputs.rows(rows)
        start = time.perf_counter()
        step(batch.visible, batch.conditions)
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return median(times[1:])


def main() -> None:
    inputs = simulated_inputs()
    ours = seconds(Trainer(inputs, SETTINGS).step, inputs, 20)
    dense = seconds(dense_autograd(inputs), inputs, 3)
    print_header(f"{(QUERIES + CONDITIONAL_UNITS) * SETTINGS.hidden_units:,} weights", "Seconds a step", "Times faster")
    print_row("Dense autograd", dense, 1)
    print_row("Headword", ours, f"{dense / ours:.1f}")
    exit_if_missed([(f"{TARGET_RATIO} times faster", dense / ours >= TARGET_RATIO)])


if __name__ == "__main__":
    main()
