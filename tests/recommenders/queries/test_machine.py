from itertools import product

import numpy as np
import pytest
import torch
from scipy.sparse import csr_array

from recommenders.queries.mcrbm.inputs import Inputs
from recommenders.queries.mcrbm.machine import Machine

ITEMS, VISIBLE, HIDDEN = 6, 5, 4
SHAPES = {"RBM": ((), False), "M-CRBM": ((3, 2, 4), False), "conventional CRBM": ((3,), True)}


def ones(seed, width):
    return csr_array((np.random.default_rng(seed).random((ITEMS, width)) < 0.5).astype(np.float32))


def dense(matrix):
    return torch.from_numpy(matrix.toarray())


@pytest.fixture(params=SHAPES)
def case(request):
    sizes, conventional = SHAPES[request.param]
    layers = {str(size): ones(size, size) for size in sizes}
    inputs = Inputs(list("abcdef"), list("vwxyz"), ones(0, VISIBLE), layers)
    machine = Machine(inputs, HIDDEN, conventional=conventional)
    for parameter in machine.parameters.values():
        parameter.normal_(generator=machine.generator)
    return machine, inputs


def energy(parameters, inputs, v, h):
    """Equations 13 and 15 as printed, with a matrix of its own for each layer."""
    total = -v @ parameters["visible_bias"] - h @ parameters["hidden_bias"] - v @ parameters["weights"] @ h
    matrices = parameters["conditional_weights"].split([layer.shape[1] for layer in inputs.layers.values()] or [0])
    for layer, matrix in zip(inputs.layers.values(), matrices, strict=False):
        total = total - dense(layer) @ matrix @ h
    if "direct_weights" in parameters:
        total = total - (dense(inputs.conditions) @ parameters["direct_weights"] * v).sum(dim=1)
    return total


def states(size):
    return torch.tensor(list(product([0.0, 1.0], repeat=size)))


def enumerated_free_energy(parameters, inputs, v):
    return -torch.stack([-energy(parameters, inputs, v, h) for h in states(HIDDEN)]).logsumexp(dim=0)


def test_free_energy_equals_the_sum_over_every_hidden_state(case):
    machine, inputs = case
    expected = enumerated_free_energy(machine.parameters, inputs, dense(inputs.visible))
    torch.testing.assert_close(machine.free_energy(inputs.visible, inputs.conditions), expected)


def test_the_sparse_gradient_equals_autograd(case):
    machine, inputs = case
    sample = ones(9, VISIBLE)
    leaves = {name: tensor.clone().requires_grad_() for name, tensor in machine.parameters.items()}
    on_data, on_sample = (enumerated_free_energy(leaves, inputs, dense(v)) for v in (inputs.visible, sample))
    expected = torch.autograd.grad((on_data - on_sample).mean(), list(leaves.values()), materialize_grads=True)
    gradients, _ = machine.gradients(inputs.visible, sample, inputs.conditions)
    for (name, leaf), wanted in zip(leaves.items(), expected, strict=True):
        whole = torch.zeros_like(leaf).index_add_(0, gradients[name].rows, gradients[name].values)
        torch.testing.assert_close(whole, wanted)


def test_a_long_gibbs_chain_samples_the_models_distribution(case):
    machine, inputs = case
    every = states(VISIBLE)
    energies = [enumerated_free_energy(machine.parameters, inputs, v.expand(ITEMS, -1))[0] for v in every]
    copies = inputs.rows(np.zeros(500, int))
    means = []
    for _ in range(10):
        machine.renew_noise()
        means.append(machine.gibbs(copies.visible, copies.conditions, steps=12).mean(axis=0))
    np.testing.assert_allclose(np.mean(means, axis=0), (-torch.stack(energies)).softmax(dim=0) @ every, atol=0.03)


def test_free_energy_stays_finite_where_the_exponential_overflows(case):
    machine, inputs = case
    machine.hidden_bias += 1000
    assert machine.free_energy(inputs.visible, inputs.conditions).isfinite().all()


def test_scaled_frequencies_are_sampled_as_probabilities(case):
    machine, _ = case
    sample = machine.binarise(csr_array(np.tile(np.float32([1, 0.25, 0]), (4000, 1))))
    np.testing.assert_allclose(sample.mean(axis=0), [1, 0.25, 0], atol=0.02)
