from dataclasses import replace

import pytest
import torch
from sklearn.metrics import mean_squared_error

from recommenders.evaluation.europeana import evaluate_simulation, simulated_archive
from recommenders.evaluation.queries import evaluate_baselines, evaluate_machine
from recommenders.evaluation.reconstruction import Reconstruction
from recommenders.evaluation.splits import ClickSplit
from recommenders.queries.settings import QuerySettings
from recommenders.queries.snapshot import Decision, Item, Snapshot
from recommenders.training import TrainingError, silent

SETTINGS = QuerySettings(hidden_units=32, epochs=12, patience=0, batch_size=16, conditional_fields=("series",))


def test_a_fifth_of_the_clicked_items_is_held_out_whatever_the_order_of_the_clicks(snapshot):
    snapshot = replace(snapshot, decisions=[Decision("sea", "ship", approved=True)], blocked=["WHALE"])
    split = ClickSplit.of(snapshot, 0)
    trained_on = {item for _, item, _ in split.training.clicks}
    assert (len(trained_on), len(split.test), len(split.training.decisions)) == (160, 40, 0)
    assert trained_on.isdisjoint(split.test)
    assert "whale" not in repr([split.training.clicks, split.test])
    assert ClickSplit.of(replace(snapshot, clicks=snapshot.clicks[::-1]), 0) == split
    assert ClickSplit.of(snapshot, 1) != split


def test_a_typed_querys_answers_are_the_other_known_queries_on_its_test_items():
    training = Snapshot(clicks=[("a", "1", 1), ("b", "1", 1), ("c", "1", 1)])
    test = {"2": {"a": 1, "b": 1}, "3": {"a": 1, "new": 1}, "4": {"c": 1}}
    assert ClickSplit(training, test).related(10, 0) == {"a": {"b"}, "b": {"a"}, "new": {"a"}}


def test_the_test_items_clicks_do_not_move_a_single_weight(snapshot):
    split = ClickSplit.of(snapshot, 0)
    other = replace(split, test={item: {"rose": 7, "alien": 1} for item in split.test})
    first, second = (Reconstruction(each, SETTINGS).run(silent)[0].parameters for each in (split, other))
    assert all(torch.equal(first[name], second[name]) for name in first)


def test_a_query_that_reached_only_test_items_is_never_suggested(snapshot):
    secret = [("qxzv", item, 50) for item in ClickSplit.of(snapshot, 0).test]
    snapshot = replace(snapshot, clicks=[*snapshot.clicks, *secret])
    assert "qxzv" not in repr(evaluate_baselines(snapshot, SETTINGS, ["sea"]))
    assert "qxzv" not in repr(evaluate_machine(snapshot, SETTINGS, ["sea"]))


def test_the_mse_agrees_with_scikit_learn(snapshot):
    trial = Reconstruction(ClickSplit.of(snapshot, 0), SETTINGS)
    machine, history = trial.run(silent)
    expected = mean_squared_error(trial.training.visible.toarray(), machine.reconstruct(trial.training))
    assert history["epochs"][-1]["mse"] == pytest.approx(expected, rel=1e-4)


def test_a_machine_learns_but_never_beats_the_echo(snapshot):
    result = evaluate_machine(snapshot, SETTINGS, ["Sea"])
    first, *_, last = result["epochs"]
    assert len(result["epochs"]) == 12
    assert last["mse"] < first["mse"]
    assert result["echo"]["precision"] == pytest.approx([1, 3 / 5, 3 / 10, 3 / 20])
    assert 0.8 < last["cutoffs"]["precision"][0] <= 1
    assert result["held_out"]["ndcg"].low > 0.8
    # Six words occur with "sea" in some item's metadata, and they lead the list.
    assert [relevant for _, relevant in result["examples"]["sea"]] == [True] * 6 + [False] * 4
    assert evaluate_machine(snapshot, SETTINGS, ["Sea"]) == result


def test_shared_clicks_beat_popularity_on_held_out_clicks(snapshot):
    algorithms = evaluate_baselines(snapshot, SETTINGS)["algorithms"]
    assert algorithms["shared_clicks"]["held_out"]["ndcg"].low > algorithms["popularity"]["held_out"]["ndcg"].high


def test_items_with_one_query_each_have_no_held_out_score(snapshot):
    assert evaluate_machine(replace(snapshot, clicks=snapshot.clicks[::3]), SETTINGS)["held_out"] is None


def test_too_few_clicked_items_are_refused(snapshot):
    with pytest.raises(TrainingError, match="clicks on 50 items, and there are 10"):
        evaluate_machine(replace(snapshot, clicks=snapshot.clicks[:30]), SETTINGS)


def test_the_simulation_keeps_one_language_and_drops_numbers_stop_words_and_ubiquitous_words():
    german = [
        Item(f"de{n}", {"title": f"Holzschnitt {n}: Der Berg{'abc'[n % 3]}", "language": "ger"}) for n in range(9)
    ]
    items = [
        *german,
        Item("de", {"title": "und Bergd", "language": "de"}),
        Item("en", {"title": "Wave", "language": "en"}),
    ]
    simulated = simulated_archive(Snapshot(items), 0)
    assert {query for query, _, _ in simulated.clicks} == {"berga", "bergb", "bergc", "bergd"}


def test_the_simulation_ignores_real_clicks_and_improves_with_training(snapshot):
    result = evaluate_simulation(snapshot, SETTINGS)
    assert result == evaluate_simulation(replace(snapshot, clicks=()), SETTINGS)
    assert result["epochs"][-1]["mse"] < result["epochs"][0]["mse"]


def test_the_default_examples_are_busy_queries_whose_relevance_can_be_judged(snapshot):
    unfindable = [(query, item.id, 1) for item in snapshot.items for query in ("zz", "zzzz")]
    short, long = evaluate_machine(replace(snapshot, clicks=[*snapshot.clicks, *unfindable]), SETTINGS)["examples"]
    assert (short, long in {"crime", "space", "garden"}) == ("sea", True)
