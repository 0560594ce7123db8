"""The paper's 19 algorithms on four books, with each answer worked out in the comments."""

from dataclasses import replace
from math import log, sqrt

import pytest

from recommenders.tags.algorithms import ALGORITHMS
from recommenders.tags.books import Book, Settings
from recommenders.tags.suggestions import Reason, ReasonKind, Source
from recommenders.tags.training import train


def book(name, title, description, author, category, tags, searches):
    fields = {"authors": (author,), "categories": (category,), "tags": tuple(tags), "search_terms": searches}
    return Book(name, title, description=description, language="en", **fields)


BOOKS = [
    book("one", "red", "cat dog", "Ann", "X", "ab", {"p": 1, "q": 4}),
    book("two", "blue", "cat", "Ann", "Y", "ac", {}),
    book("three", "red green", "dog", "Bob", "Y", "ab", {"p": 8}),
    book("four", "green", "fox", "Cy", "Y", "", {"r": 2}),
]
ASKED = book("asked", "green", "cat", "Ann", "Y", "", {})
# Cat, dog, red and green are in two books each and so weigh the same. The description "cat" has the cosine 1 with
# book two and HALF with book one; the title "green" has 1 with book four and HALF with book three.
HALF = sqrt(0.5)
MEMBERS = {
    "hyb_mp": ["mp_editor", "mp_author_search", "mp_category_editor"],
    "hyb_sim": ["sim_description_editor", "sim_title_editor"],
    "hyb_all": ["mp_editor", "mp_author_search", "mp_category_editor", "sim_description_editor", "sim_title_editor"],
    "hyb_best": ["mp_author_editor", "sim_title_search"],
}
SIM_B, SIM_C = HALF / (2 * (1 + HALF)), 1 / (2 * (1 + HALF))


def in_turn(terms):
    return {term: 1 / rank for rank, term in enumerate(terms, 1)}


WEIGHTS = {
    "mp_editor": {"a": 3, "b": 2, "c": 1},
    "mp_search": {"p": 1 + 8, "q": 4, "r": 2},
    "mp_combined": in_turn("apbqcr"),
    # Ann wrote one and two.
    "mp_author_editor": {"a": 2, "b": 1, "c": 1},
    "mp_author_search": {"q": 4, "p": 1},
    "mp_author_combined": in_turn("aqbpc"),
    # Two, three and four are in Y.
    "mp_category_editor": {"a": 2, "b": 1, "c": 1},
    "mp_category_search": {"p": 8, "r": 2},
    "mp_category_combined": in_turn("apbrc"),
    # Equation 1: the number of similar books with the term, times the sum of their cosines.
    "sim_description_editor": {"a": 2 * (1 + HALF), "c": 1, "b": HALF},
    "sim_description_search": {"p": HALF, "q": HALF},
    "sim_description_combined": in_turn("apcqb"),
    "sim_title_editor": {"a": HALF, "b": HALF},
    "sim_title_search": {"r": 1, "p": HALF},
    "sim_title_combined": in_turn("arbp"),
    # Equation 1 again: the number of members with the term, times the sum of their scores, each scaled to a top of 1.
    "hyb_mp": {"a": 2 * (1 + 1), "b": 2 * (2 / 3 + 1 / 2), "c": 2 * (1 / 3 + 1 / 2), "q": 1, "p": 1 / 4},
    "hyb_sim": {"a": 2 * (1 + 1), "b": 2 * (SIM_B + 1), "c": SIM_C},
    "hyb_all": {"a": 4 * 4, "b": 4 * (2 / 3 + 1 / 2 + SIM_B + 1), "c": 3 * (1 / 3 + 1 / 2 + SIM_C), "q": 1, "p": 1 / 4},
    "hyb_best": {"a": 1, "r": 1, "p": HALF, "b": 1 / 2, "c": 1 / 2},
}


@pytest.fixture(scope="module")
def model():
    return replace(train(BOOKS), members=MEMBERS)


def scores(model, book, algorithm):
    return {found.tag: found.score for found in model.suggest([book], algorithm=algorithm, clean=False)[0]}


@pytest.mark.parametrize("algorithm", [name for name in ALGORITHMS if name != "ranker"])
def test_the_order_and_scores_are_those_worked_out(model, algorithm):
    found, weights = scores(model, ASKED, algorithm), WEIGHTS[algorithm]
    assert list(found) == list(weights)
    assert found == pytest.approx({term: weight / max(weights.values()) for term, weight in weights.items()})


def test_rarer_words_weigh_more(model):
    common, rare = log(5 / 3) + 1, log(5 / 2) + 1  # smoothed IDF of dog and of fox
    found = scores(model, replace(ASKED, description="dog fox"), "sim_description_search")
    assert found["r"] / found["q"] == pytest.approx(rare / (common * HALF))


def test_only_the_set_number_of_neighbours_count():
    assert list(scores(train(BOOKS, Settings(neighbours=1)), ASKED, "sim_description_editor")) == ["a", "c"]


def test_a_stored_book_is_taken_out_of_the_counts(model):
    assert scores(model, BOOKS[0].undecided(), "mp_editor") == {"a": 1, "b": 0.5, "c": 0.5}


def test_suggestions_name_their_source_and_evidence(model):
    tag, term, *_ = model.suggest([ASKED], algorithm="mp_author_combined")[0]
    assert (tag.source, tag.reasons) == (Source.EDITORS, (Reason(ReasonKind.AUTHOR, 2, 2, "Ann"),))
    assert (term.source, term.reasons) == (Source.READERS, (Reason(ReasonKind.AUTHOR, 1, 1, "Ann"),))
    similar = model.suggest([ASKED], algorithm="sim_description_editor")[0][0]
    assert similar.reasons == (Reason(ReasonKind.SIMILAR_BOOKS, 2, 2, books=("two", "one")),)
