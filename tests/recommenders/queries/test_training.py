import random
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from recommenders.queries.lesson import Lesson
from recommenders.queries.log import ClickLog, all_items
from recommenders.queries.settings import QuerySettings
from recommenders.queries.simulation import simulate_clicks, simulate_searches
from recommenders.queries.training import train


def lessons_of(snapshot):
    items = all_items(snapshot)
    log = ClickLog.build(snapshot, items)
    return log, Lesson.folds(log, [item.id for item in items], seed=0)


def test_the_fusion_is_learnt_and_beats_the_baselines(learned):
    scores = learned.metrics["ndcg_by_algorithm"]
    assert learned.metrics["learned_fusion"]
    assert scores["fusion"] > scores["shared_clicks"] > scores["popularity"]
    assert scores["fusion"] == pytest.approx(np.mean(list(learned.validation.values())), abs=1e-4)


@pytest.mark.parametrize("repeats", [1, 30])
def test_each_click_is_known_or_taught_or_validated(topics, repeats):
    log, lessons = lessons_of(replace(topics, clicks=[(q, item, count * repeats) for q, item, count in topics.clicks]))
    for lesson in islice(lessons, 2):
        assert (lesson.known.counts + lesson.answers.counts + lesson.validation.counts != log.counts).nnz == 0
        assert not (lesson.known.counts + lesson.answers.counts).sum(axis=0)[lesson.validation.is_clicked].any()
        assert lesson.foresees_new_items == (repeats == 1)


def test_answers_that_nothing_foretells_score_no_better_than_chance(topics):
    _, lessons = lessons_of(topics)
    secret = {
        item.id for item, hidden in zip(all_items(topics), next(lessons).validation.is_clicked, strict=True) if hidden
    }
    chance, queries = random.Random(0), sorted({query for query, _, _ in topics.clicks})
    clicks = [(chance.choice(queries) if item in secret else query, item, n) for query, item, n in topics.clicks]
    model = train(replace(topics, clicks=clicks), QuerySettings(hidden_units=16, epochs=2))
    assert model.metrics["validation_queries"] > 100
    assert model.metrics["ndcg"] < 0.03


def test_progress_only_rises_and_each_epoch_is_reported(prints):
    shares, epochs = [], []
    train(prints, QuerySettings(epochs=3), lambda share, _: shares.append(share), epochs.append)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert [epoch.number for epoch in epochs] == [1, 2, 3]


def test_the_order_of_the_snapshot_does_not_matter(prints, model):
    shuffled = train(replace(prints, items=prints.items[::-1], clicks=prints.clicks[::-1]))
    assert shuffled.rank(["美人", "箱根"]) == model.rank(["美人", "箱根"])


def test_clicks_on_an_id_with_no_record_count(prints):
    model = train(replace(prints, clicks=[("a", "gone", 1), ("b", "gone", 1), ("c", "1", 1), ("c", "2", 1)]))
    assert model.rank(["a"], "shared_clicks", 1)[0][0][0] == "b"


def test_the_simulation_follows_the_papers_rule():
    titles = {str(number): "a b c d e f g h i j 1852 the" for number in range(200)} | {"short": "fuji"}
    searches = list(simulate_searches(titles, stop_words=["The"]))
    assert {len(words) for words, item_id in searches if item_id != "short"} == {3, 4, 5}
    assert {word for words, _ in searches for word in words} == {*"abcdefghij", "fuji"}
    assert {sum(item_id == own for _, item_id in searches) for own in titles} == set(range(1, 11))
    assert simulate_clicks(titles, seed=1) == simulate_clicks(titles, seed=1) != simulate_clicks(titles, seed=2)
