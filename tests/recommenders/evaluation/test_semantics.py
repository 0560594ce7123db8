import numpy as np
import pytest
from scipy.spatial.distance import pdist

from recommenders.evaluation.semantics import Semantics, diversity, document
from recommenders.tags.books import Book


@pytest.fixture
def semantics(books):
    return Semantics(books, 0, lambda share: None)


def test_a_document_has_the_description_title_tags_and_search_terms_but_no_review_keywords():
    book = Book(
        "1", "Emma", description="A match.", tags=("Love",), search_terms={"regency": 2}, review_keywords=("dull",)
    )
    assert set(document(book)) - {"a"} == {"emma", "match", "love", "regency"}


def test_related_lists_are_similar_without_a_word_in_common(semantics):
    suggested = ["ship", "storm"]
    assert (
        semantics.similarity(suggested, ["whale", "captain"]) > semantics.similarity(suggested, ["rose", "soil"]) + 0.3
    )
    assert semantics.similarity(suggested, ["Storm", "SHIP"]) == pytest.approx(1)


def test_tags_of_several_topics_are_more_diverse(semantics):
    assert semantics.diversity(["ship", "rose", "alien"]) > 3 * semantics.diversity(["ship", "sail", "whale"])


def test_lists_that_cannot_be_measured_give_no_number(semantics):
    assert np.isnan([semantics.similarity([], ["ship"]), semantics.similarity(["zzz"], ["ship"])]).all()
    assert np.isnan([semantics.diversity([]), semantics.diversity(["ship", "zzz"])]).all()


def test_inference_agrees_with_gensims_own(semantics):
    words = ["ship", "storm", "whale", "sail"] * 5
    theirs = semantics.model.infer_vector(words, epochs=40)
    assert semantics.vector(words) @ theirs / np.linalg.norm(theirs) > 0.9
    assert semantics.vector(["rose", "soil"] * 10) @ theirs / np.linalg.norm(theirs) < 0.7


def test_equation_4_agrees_with_scipy():
    vectors = np.random.default_rng(0).normal(size=(10, 7))
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert diversity(units) == pytest.approx(pdist(vectors, "cosine").mean())
