import json
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommenders.queries.algorithms import ALGORITHMS
from recommenders.queries.model import QueryModel
from recommenders.queries.settings import QuerySettings
from recommenders.queries.snapshot import Item, Snapshot
from recommenders.queries.training import train
from recommenders.storage import UnreadableModel

ODD_QUERIES = ["", " ", "\0", "((", "\ud800", "東" * 10_000, "a b " * 500]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_ranking_is_best_first_and_never_the_query_itself(model, algorithm):
    for ranking in model.rank(["美人", " 美人　"], algorithm, 50):
        keys, scores = zip(*ranking, strict=True)
        assert "美人" not in keys
        assert len(set(keys)) == len(keys) == model.metrics["queries"] - 1
        assert list(scores) == sorted(scores, reverse=True)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_any_text_can_be_typed(learned, algorithm):
    assert [len(ranking) for ranking in learned.rank(ODD_QUERIES, algorithm, 3)] == [3] * len(ODD_QUERIES)
    assert not any(found.suggestions for found in learned.suggest_each(ODD_QUERIES, algorithm))


@pytest.mark.parametrize("algorithm", sorted(ALGORITHMS.keys() - {"popularity"}))
def test_each_algorithm_finds_the_topic_of_a_query(learned, algorithm):
    rankings = learned.rank([f"t{topic}w1" for topic in range(10, 70)], algorithm, 1)
    assert sum(ranking[0][0].startswith(f"t{topic}w") for topic, ranking in enumerate(rankings, 10)) >= 40


def test_one_query_ranks_as_it_does_in_a_batch(learned):
    queries = ["t1w1", "t2w3 t2w4", "t5w"]
    for query, in_batch in zip(queries, learned.rank(queries), strict=True):
        assert dict(learned.rank([query])[0]) == pytest.approx(dict(in_batch), abs=0.01)


def test_a_reloaded_model_answers_alike_without_torch(learned, tmp_path):
    learned.save(tmp_path)
    script = (
        "import json, pathlib, sys; from recommenders.queries.model import QueryModel;"
        "model = QueryModel.load(pathlib.Path(sys.argv[1])); shown = model.suggest('t3w3').suggestions;"
        "print(json.dumps([[s.query for s in shown], model.metrics, model.validation, 'torch' in sys.modules]))"
    )
    output = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, check=True).stdout
    shown = [suggestion.query for suggestion in learned.suggest("t3w3").suggestions]
    assert json.loads(output) == [shown, learned.metrics, learned.validation, False]


def test_a_damaged_model_is_refused(model, tmp_path):
    model.save(tmp_path)
    next(tmp_path.glob("*.npy")).write_bytes(b"")
    with pytest.raises(UnreadableModel):
        QueryModel.load(tmp_path)


@pytest.mark.parametrize(
    ("snapshot", "expected"),
    [
        (Snapshot(), []),
        (Snapshot([Item("1", {})]), []),
        (Snapshot(clicks=[("a", "1", 1), (" ", "1", 1), ("b", "1", 0)]), []),
        (Snapshot(clicks=[("a", "1", 1), ("b", "1", 500)]), ["b"]),
    ],
)
def test_tiny_archives_train_and_reload(snapshot, expected, tmp_path):
    train(snapshot, QuerySettings(epochs=1)).save(tmp_path)
    model = QueryModel.load(tmp_path)
    assert [query for query, _ in model.rank(["a"])[0]] == expected
    assert model.suggest("a").suggestions == ()


words = st.sampled_from(["a", "fuji", "fuji a", "美人", "三美人", "ふじ", "12", "?"])
ids = st.sampled_from("0123456789abcdef")


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.dictionaries(ids, words), st.lists(st.tuples(words, ids, st.sampled_from([1, 2, 500])), max_size=25), words)
def test_any_tiny_log_trains_and_suggests(titles, clicks, typed):
    items = [Item(item_id, {"title": title}) for item_id, title in titles.items()]
    model = train(Snapshot(items, clicks), QuerySettings(hidden_units=4, epochs=1))
    json.dumps([model.metrics, model.validation], allow_nan=False)
    for algorithm in ALGORITHMS:
        assert typed not in dict(model.rank([typed], algorithm)[0])
    assert all(model.find(suggestion.query) for suggestion in model.suggest(typed).suggestions)


def test_a_blocked_query_is_never_ranked(prints):
    model = train(replace(prints, blocked=["三美人", "広重"]), QuerySettings(epochs=1))
    assert {"三美人", "廣重"}.isdisjoint(query for query, _ in model.rank(["美人"], limit=50)[0])
    assert "三美人" not in [suggestion.query for suggestion in model.suggest("美人").suggestions]
