from dataclasses import replace

import numpy as np
import pytest
import torch

from recommenders.queries.mcrbm.fitting import fit
from recommenders.queries.mcrbm.inputs import encode
from recommenders.queries.settings import QuerySettings
from recommenders.queries.snapshot import Snapshot
from recommenders.queries.training import model_around
from recommenders.training import TrainingError

SMALL = QuerySettings(hidden_units=32, batch_size=4)


def history(inputs, settings):
    epochs = []
    fit(inputs, settings, lambda epoch, _: epochs.append(epoch))
    return epochs


def test_frequencies_scale_by_item_and_a_lone_query_is_one():
    inputs = encode(Snapshot(clicks=[("a", "1", 3), ("A", "1", 1), ("b", "1", 1), ("b", "2", 7)]), SMALL)
    assert inputs.visible.toarray().tolist() == [[1, 0.25], [0, 1]]


@pytest.mark.parametrize("fields", [(), ("artist",), ("artist", "series", "title")])
def test_each_chosen_field_is_a_layer(prints, fields):
    assert tuple(encode(prints, replace(SMALL, conditional_fields=fields)).layers) == fields


def test_a_field_that_no_item_has_is_refused(prints):
    with pytest.raises(TrainingError, match=r"colour.*title, series, artist"):
        encode(prints, replace(SMALL, conditional_fields=("colour",)))


@pytest.mark.parametrize("change", [{}, {"gibbs_steps": 3}, {"conventional": True}, {"conditional_fields": ()}])
def test_the_error_falls_as_it_trains(prints, change):
    settings = replace(SMALL, **change)
    first, *_, last = history(encode(prints, settings), settings)
    assert last.mse < 0.7 * first.mse


def test_the_seed_decides_the_weights(prints):
    first, again, other = (fit(encode(prints, SMALL), replace(SMALL, seed=seed, epochs=2)) for seed in (1, 1, 2))
    assert torch.equal(first.weights, again.weights)
    assert not torch.equal(first.weights, other.weights)


def test_it_stops_once_the_error_no_longer_falls(prints):
    stuck = replace(SMALL, learning_rate=1e-6, epochs=8, patience=2)
    assert len(history(encode(prints, SMALL), stuck)) == 3
    assert len(history(encode(prints, SMALL), replace(stuck, patience=0))) == 8


def test_weights_that_are_not_numbers_end_the_run(prints):
    with pytest.raises(TrainingError, match="overflowed in epoch 2"):
        fit(encode(prints, SMALL), SMALL, lambda _, machine: machine.visible_bias[:1].fill_(torch.nan))


def test_a_size_that_cannot_fit_is_refused_before_it_is_allocated():
    inputs = encode(Snapshot(clicks=[("a", "1", 1)]), SMALL)
    inputs.visible.resize((1, 10_000_000))
    with pytest.raises(TrainingError, match="1,000,000,000,000 weights needs"):
        fit(inputs, replace(SMALL, hidden_units=100_000))


@pytest.mark.parametrize("change", [{"epochs": 0}, {"learning_rate": float("nan")}, {"seed": -1}])
def test_settings_out_of_range_are_refused(change):
    with pytest.raises(TrainingError, match="must be between"):
        QuerySettings(**change)


@pytest.mark.parametrize("conventional", [False, True])
def test_serving_in_numpy_agrees_with_torch(prints, conventional):
    settings = replace(SMALL, conventional=conventional, epochs=2)
    inputs = encode(prints, settings)
    machine = fit(inputs, settings)
    evidence = model_around(prints, settings, machine, inputs.queries).evidence
    row = inputs.rows(np.array([inputs.item_ids.index("18")]))
    item = np.array([evidence.graph.catalogue.item_ids]) == "18"
    served = evidence.mcrbm.probabilities(row.visible, type(row.visible)(item.astype(np.float32)))
    np.testing.assert_allclose(served, machine.reconstruct(row), atol=1e-5)
