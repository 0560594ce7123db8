"""Equations 13 to 16 of the archive paper, and their contrastive-divergence gradient.

Visible and conditional vectors are nearly all zeros, so they stay sparse. A step then has one dense product (hidden to
visible) and touches only the rows of the weights whose units were on.
"""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array, vstack
from torch import Tensor
from torch.nn.functional import embedding_bag, softplus

from recommenders.queries.matrices import kept, transposed
from recommenders.queries.mcrbm.inputs import Inputs

INITIAL_SPREAD = 0.01
NOISE_SIZE = 1 << 21


@dataclass(frozen=True)
class Gradient:
    """The rows of a parameter's gradient that are not zero."""

    rows: Tensor
    values: Tensor


Gradients = dict[str, Gradient]


class Machine:
    """An M-CRBM; an RBM if `inputs` has no layers; section 3.3's CRBM if `conventional`."""

    def __init__(
        self, inputs: Inputs, hidden_units: int, *, conventional: bool = False, seed: int = 0, device: str = "cpu"
    ) -> None:
        self.device = torch.device(device)
        self.generator = torch.Generator(self.device).manual_seed(seed)
        self.chance = np.random.default_rng(seed)
        items, visible_units = inputs.visible.shape
        conditional_units = inputs.conditions.shape[1]
        self.weights = self._normal(visible_units, hidden_units)  # W
        self.conditional_weights = self._normal(conditional_units, hidden_units)  # D₁, D₂… stacked
        self.direct_weights = self._normal(conditional_units, visible_units) if conventional else None  # W_uv
        self.hidden_bias = torch.zeros(hidden_units, device=self.device)
        # At each query's log-odds, so that the chain's first samples are as sparse as the data.
        share = (inputs.visible.sum(axis=0) + 0.1) / (items + 0.2)
        self.visible_bias = self._tensor(np.log(share / (1 - share)).astype(np.float32))
        self.renew_noise()

    @property
    def parameters(self) -> dict[str, Tensor]:
        names = ("weights", "conditional_weights", "direct_weights", "hidden_bias", "visible_bias")
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}

    def hidden_input(self, visible: csr_array, conditions: csr_array) -> Tensor:
        """b_h + vᵀW + Σ rᵀD (batch × hidden)."""
        conditioned = self.hidden_bias + self._product(conditions, self.conditional_weights)
        return conditioned + self._product(visible, self.weights)

    def visible_input(self, hidden: Tensor, conditions: csr_array) -> Tensor:
        """The log-odds of equation 8 (batch × visible)."""
        logits = _inner_products(self.weights, hidden).add_(self.visible_bias[:, None]).T
        return logits if self.direct_weights is None else logits.add_(self._product(conditions, self.direct_weights))

    def free_energy(self, visible: csr_array, conditions: csr_array) -> Tensor:
        """Equation 16, or 14 for the conventional CRBM, for each row."""
        energy = -softplus(self.hidden_input(visible, conditions)).sum(dim=1)
        energy -= self._product(visible, self.visible_bias[:, None])[:, 0]
        if self.direct_weights is not None:
            energy -= (self._product(conditions, self.direct_weights) * self._tensor(visible.toarray())).sum(dim=1)
        return energy

    def reconstruct(self, inputs: Inputs) -> np.ndarray:
        """The paper's prediction: one pass forward and back, giving each query's probability (items × queries)."""
        hidden = self.hidden_input(inputs.visible, inputs.conditions).sigmoid_()
        return self.visible_input(hidden, inputs.conditions).sigmoid_().cpu().numpy()

    def binarise(self, visible: csr_array) -> csr_array:
        """A Bernoulli sample of scaled frequencies."""
        sample = kept(visible, self.chance.random(visible.nnz) < visible.data)
        sample.data[:] = 1
        return sample

    def gibbs(self, visible: csr_array, conditions: csr_array, steps: int = 1) -> csr_array:
        """The visible sample after `steps` of Algorithm 1."""
        for _ in range(steps):
            hidden = self.hidden_input(visible, conditions).sigmoid_().bernoulli(generator=self.generator)
            visible = self._sample(self.visible_input(hidden, conditions))
        return visible

    def gradients(self, data: csr_array, sample: csr_array, conditions: csr_array) -> tuple[Gradients, Tensor]:
        """The gradient of the batch's mean of F(data) − F(sample), with the sample held fixed.

        Also gives the mean of the hidden layer on the data.
        """
        size = data.shape[0]
        on_data = self.hidden_input(data, conditions).sigmoid_() / size
        on_sample = self.hidden_input(sample, conditions).sigmoid_() / size
        hidden_change = on_sample - on_data
        both = vstack([sample, -data], format="csr")
        gradients = {
            "weights": self._outer(both, torch.cat([on_sample, on_data])),
            "conditional_weights": self._outer(conditions, hidden_change),
            "hidden_bias": Gradient(torch.arange(len(self.hidden_bias), device=self.device), hidden_change.sum(dim=0)),
        }
        changed = gradients["weights"].rows
        gradients["visible_bias"] = Gradient(changed, self._tensor(both.sum(axis=0) / size)[changed])
        if self.direct_weights is not None:
            gradients["direct_weights"] = self._outer(conditions, self._tensor((sample - data).toarray()) / size)
        return gradients, on_data.sum(dim=0)

    def renew_noise(self) -> None:
        """Draw the logistic noise that visible samples are cut from."""
        size = min(NOISE_SIZE, 1024 * len(self.visible_bias))
        self._noise = torch.rand(size, generator=self.generator, device=self.device).logit_(eps=1e-8)

    def _sample(self, logits: Tensor) -> csr_array:
        """A unit is on when its log-odds exceed logistic noise, which is a Bernoulli draw.

        Fresh noise for every unit would cost more than the rest of the step, so a random stretch is reused.
        """
        cells, stretch = [], len(self._noise) // 2
        for number, part in enumerate(logits.T.flatten().split(stretch)):
            start = self.chance.integers(len(self._noise) - len(part))
            on = (part > self._noise[start : start + len(part)]).cpu().numpy()
            cells.append(np.flatnonzero(on) + number * stretch)
        columns, rows = np.divmod(np.concatenate(cells), len(logits))
        return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=tuple(logits.shape))

    def _product(self, sparse: csr_array, dense: Tensor) -> Tensor:
        if not sparse.nnz:
            return dense.new_zeros(sparse.shape[0], dense.shape[1])
        columns, starts = self._tensor(sparse.indices).long(), self._tensor(sparse.indptr[:-1]).long()
        return embedding_bag(columns, dense, starts, mode="sum", per_sample_weights=self._tensor(sparse.data))

    def _outer(self, sparse: csr_array, dense: Tensor) -> Gradient:
        """sparseᵀ × dense."""
        rows, columns = np.unique(sparse.indices, return_inverse=True)
        compact = csr_array((sparse.data, columns, sparse.indptr), shape=(sparse.shape[0], len(rows)))
        return Gradient(self._tensor(rows).long(), self._product(transposed(compact), dense))

    def _normal(self, rows: int, columns: int) -> Tensor:
        return torch.empty(rows, columns, device=self.device).normal_(0, INITIAL_SPREAD, generator=self.generator)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)


def _inner_products(left: Tensor, right: Tensor) -> Tensor:
    """left × rightᵀ. On AMD processors oneDNN does this over twice as fast as MKL, which torch would choose."""
    if left.is_cpu and torch.backends.mkldnn.is_available():
        return torch.ops.mkldnn._linear_pointwise(left, right, None, "none", [], "")
    return left @ right.T
