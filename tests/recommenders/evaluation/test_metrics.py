import runpy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import ndcg_score, precision_recall_fscore_support

from recommenders.evaluation.metrics import Hits

TERMS = [f"t{number}" for number in range(25)]
CASES = st.lists(st.tuples(st.permutations(TERMS), st.sets(st.sampled_from(TERMS), min_size=1)), min_size=1, max_size=4)


def test_a_case_worked_by_hand():
    hits = Hits.of([["a", "x", "b"]], [{"a", "b", "c", "d"}])
    assert hits.ndcg(3) == pytest.approx([(1 + 1 / 2) / (1 + 1 / np.log2(3) + 1 / 2)])
    assert hits.precision(5) == pytest.approx([2 / 5])
    assert hits.recall(5) == pytest.approx([2 / 4])
    assert hits.f1(5) == pytest.approx([4 / 9])


def test_an_empty_list_scores_nothing_and_a_repeat_scores_once():
    assert Hits.of([[], ["a", "a"]], [{"a"}, {"a", "b"}]).recall(10).tolist() == [0, 0.5]


@given(CASES, st.sampled_from([1, 3, 5, 10, 20]))
def test_metrics_agree_with_scikit_learn(cases, k):
    hits = Hits.of(*zip(*cases, strict=True), depth=20)
    truth = np.array([[term in answers for term in TERMS] for _, answers in cases])
    ranks = np.array([[ranked.index(term) for term in TERMS] for ranked, _ in cases])
    assert hits.ndcg(k).mean() == pytest.approx(ndcg_score(truth, -ranks, k=k))
    expected = precision_recall_fscore_support(truth, ranks < k, average="samples")[:3]
    assert [hits.precision(k).mean(), hits.recall(k).mean(), hits.f1(k).mean()] == pytest.approx(expected)


@pytest.fixture(scope="module")
def reference(shared_data):
    scorer = shared_data.parent / "tools" / "score_tags.py"
    if not scorer.exists():
        pytest.skip("the reference scorer is not beside the test data")
    return runpy.run_path(str(scorer))["measure"]


@given(st.lists(st.tuples(st.lists(st.sampled_from(TERMS)), st.sets(st.sampled_from(TERMS), min_size=1)), min_size=1))
def test_metrics_agree_with_the_reference_scorer_on_short_and_repeating_lists(reference, cases):
    hits = Hits.of(*zip(*cases, strict=True))
    right = {case: answers for case, (_, answers) in enumerate(cases)}
    expected = reference(right, [(case, term) for case, (ranked, _) in enumerate(cases) for term in ranked])
    found = {"nDCG@10": hits.ndcg(), "P@1": hits.precision(1), "P@5": hits.precision(5), "R@10": hits.recall(10)}
    assert {name: values.mean() for name, values in found.items()} == pytest.approx(expected)
