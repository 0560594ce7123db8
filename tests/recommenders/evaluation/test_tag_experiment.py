from dataclasses import replace

import pytest

from recommenders.evaluation.catalogue import CatalogueStatistics
from recommenders.evaluation.settings import Truth
from recommenders.evaluation.splits import BookSplit
from recommenders.evaluation.tags import evaluate_tags
from recommenders.tags.books import Book, Settings
from recommenders.training import TrainingError


def test_all_twenty_algorithms_are_scored_and_content_beats_popularity(books):
    results = evaluate_tags(books, Truth.EDITOR_TAGS, 100, Settings())
    algorithms = results["algorithms"]
    assert (len(algorithms), results["test_books"]) == (20, 16)
    assert algorithms["sim_description_editor"]["ndcg"].low > algorithms["mp_editor"]["ndcg"].high
    assert algorithms["sim_description_editor"]["similarity"].mean > algorithms["mp_editor"]["similarity"].mean
    assert algorithms["mp_editor"]["coverage"] == pytest.approx(10 / len(_terms(books)), abs=0.02)
    assert algorithms["mp_search"]["curve"] == [0] * 10
    assert all(result["curve"][-1] == pytest.approx(result["ndcg"].mean) for result in algorithms.values())
    rival = algorithms[results["rival"]]["ndcg"].mean
    assert results["lead"].mean == pytest.approx(algorithms["ranker"]["ndcg"].mean - rival)


def _terms(books):
    return {term for book in books for term in (*book.tags, *book.search_terms)}


@pytest.mark.parametrize(("truth", "field"), [(Truth.EDITOR_TAGS, "tags"), (Truth.REVIEW_KEYWORDS, "review_keywords")])
def test_answers_that_only_the_test_books_have_are_never_learnt(books, truth, field):
    books = [replace(book, review_keywords=("gripping",)) for book in books]
    tested = {book.id for book in BookSplit.of(books, truth, 20, 0).test}
    marked = [replace(book, **{field: ("qxzv",)}) if book.id in tested else book for book in books]

    split = BookSplit.of(marked, truth, 20, 0)
    assert split.answers == [{"qxzv"}] * len(tested)
    assert "qxzv" not in repr([split.training, split.test])
    for result in evaluate_tags(marked, truth, 20, Settings())["algorithms"].values():
        assert result["ndcg"].high == 0
        assert result["similarity"] is None  # Doc2Vec has never seen the word


def test_editions_of_a_work_stay_on_one_side(books):
    editions = [replace(book, id=f"{book.id}b", title=book.title.upper()) for book in books]
    split = BookSplit.of(books + editions, Truth.EDITOR_TAGS, 15, 0)
    assert len(split.test) == 15
    assert {book.title.lower() for book in split.test}.isdisjoint(book.title.lower() for book in split.training)


def test_tags_accepted_in_bulk_are_no_answers(books):
    books = [replace(book, tags=(*book.tags, "bulk"), unreviewed_tags=("bulk",)) for book in books]
    assert not any("bulk" in answers for answers in BookSplit.of(books, Truth.EDITOR_TAGS, 100, 0).answers)


def test_review_keywords_alone_leave_nothing_to_learn_from(books):
    books = [replace(book, tags=(), search_terms={}, review_keywords=("good",)) for book in books]
    with pytest.raises(TrainingError, match="Too few"):
        evaluate_tags(books, Truth.REVIEW_KEYWORDS, 100, Settings())


def test_the_catalogues_statistics_worked_by_hand():
    searches = {"whale tale": 9, "the sea": 1}
    books = [
        Book("1", "The Whale", authors=("A", "B"), language="en", tags=("Sea",), search_terms=searches),
        Book("2", authors=("a",), categories=("FIC",), tags=("sea", "war"), review_keywords=("long", "grim")),
        Book("3", "Emma", search_terms={"The Sea": 1, "love": 1}, review_keywords=("Long",)),
    ]
    assert CatalogueStatistics.of(books) == CatalogueStatistics(3, 2, 2, 1, 2, 1, 2, 3, 2, 2, 1.5, 1 / 4)
