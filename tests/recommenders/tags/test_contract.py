"""What every algorithm promises."""

from dataclasses import replace

import pytest

from recommenders.tags.algorithms import ALGORITHMS
from recommenders.tags.books import Book
from recommenders.tags.model import TagModel
from recommenders.tags.training import train

pytestmark = pytest.mark.parametrize("algorithm", ALGORITHMS)


@pytest.fixture(scope="module")
def reloaded(model, tmp_path_factory):
    model.save(folder := tmp_path_factory.mktemp("model"))
    return TagModel.load(folder)


@pytest.fixture(scope="module")
def untrained():
    return train([])


@pytest.fixture(scope="module")
def with_a_loner(catalogue, make_book):
    loner = make_book(300, tags=("solitary", "nautical"), search_terms={"lonely": 500})
    return train([*catalogue[:12], loner]), loner


@pytest.fixture
def unseen(make_book):
    return [make_book(number, search_terms={}).undecided() for number in range(1000, 1008)]


def test_lists_are_ranked_distinct_limited_and_explained(model, unseen, algorithm):
    for suggestions in model.suggest(unseen, algorithm=algorithm, limit=4, clean=False):
        scores = [suggestion.score for suggestion in suggestions]
        assert 1 <= len({suggestion.tag for suggestion in suggestions}) == len(suggestions) <= 4
        assert scores == sorted(scores, reverse=True)
        assert 0 < scores[-1] <= scores[0] <= 1
        assert all(suggestion.reasons for suggestion in suggestions)


def test_it_finds_the_terms_of_the_topic(model, unseen, algorithm, tags_for):
    overall = algorithm in ("mp_editor", "mp_search", "mp_combined")
    tags = tags_for(model, unseen[0], algorithm=algorithm, limit=20 if overall else 8)
    assert ("sea stuff" if algorithm.endswith("_search") else "nautical") in tags


def test_a_saved_model_suggests_the_same(model, reloaded, catalogue, unseen, algorithm):
    books = unseen[:2] + catalogue[:2]
    assert reloaded.suggest(books, algorithm=algorithm) == model.suggest(books, algorithm=algorithm)


def test_a_book_gets_the_same_scores_alone_as_in_a_batch(model, catalogue, unseen, algorithm):
    books = [unseen[0], catalogue[1], catalogue[2].undecided()]
    for book, together in zip(books, model.suggest(books, algorithm=algorithm, clean=False), strict=True):
        [alone] = model.suggest([book], algorithm=algorithm, clean=False)
        assert [found.score for found in alone] == pytest.approx([found.score for found in together], abs=1e-4)


def test_decided_tags_are_not_suggested(model, unseen, algorithm, tags_for):
    book = replace(unseen[0], tags=("Nautical", "gift"), unreviewed_tags=("gift",), rejected_tags=("OCEAN",))
    tags = tags_for(model, book, algorithm=algorithm, limit=50, clean=False)
    assert not {"nautical", "gift", "ocean"} & set(tags)


def test_a_stored_book_is_no_evidence_for_itself_even_after_an_edit(with_a_loner, algorithm, tags_for):
    model, loner = with_a_loner
    blank = replace(loner.undecided(), search_terms={})
    for book in (blank, replace(blank, title="Whale Harbour Mast", categories=())):
        assert not {"solitary", "lonely"} & set(tags_for(model, book, algorithm=algorithm, limit=100, clean=False))
    twin = tags_for(model, replace(blank, id="twin"), algorithm=algorithm, limit=100, clean=False)
    assert {"solitary", "lonely"} & set(twin)


def test_empty_and_strange_input_is_no_error(model, untrained, algorithm):
    strange = [Book("blank"), Book("marks", title="…!?", description="\ud800 \x00 東海道 " * 3, language="\ud800")]
    for one in (model, untrained):
        assert one.suggest([], algorithm=algorithm) == []
        assert len(one.suggest(strange, algorithm=algorithm)) == 2
        assert one.suggest(strange, algorithm=algorithm, limit=0, clean=False) == [[], []]
