from dataclasses import replace

import pytest

from recommenders.tags.books import Book
from recommenders.tags.suggestions import ObjectionKind
from recommenders.tags.training import train

BLURB = "A hobbit walks to a mountain."
TOLKIEN = ("J. R. R. Tolkien",)
TAGS = ("tolkien", "the silver ring", "middle earth saga", "bestseller", "dragons", "dragon", "sci-fi", "scifi")
NEW = Book("new", "The Long Walk Home", authors=("Ada Field",), description=BLURB, language="en")


@pytest.fixture(scope="module")
def model():
    books = [
        Book("1", "The Silver Ring (Middle Earth Saga, #1)", authors=TOLKIEN, description=BLURB, tags=TAGS),
        Book("2", "Two Hills", authors=TOLKIEN, description=BLURB, tags=TAGS),
        Book("3", "Machine Learning", authors=("King, Stephen",), tags=("machine learning",)),
        *(Book(f"m{n}", "Data", authors=(f"Writer No{n}",), tags=("machine learning", "king")) for n in range(5)),
    ]
    return train([replace(book, language="en") for book in books])


def test_variants_of_each_other_and_of_the_books_tags_go(model, tags_for):
    assert {"dragon", "dragons", "sci-fi", "scifi"} <= set(tags_for(model, NEW, limit=20, clean=False))
    tags = set(tags_for(model, replace(NEW, tags=("Sci Fi",)), limit=20))
    assert len(tags & {"dragon", "dragons"}) == 1
    assert not tags & {"sci-fi", "scifi"}


def test_forbidden_tags_are_held_back_with_the_reason_on_request(model, tags_for):
    forbidden = {"tolkien", "the silver ring", "middle earth saga", "bestseller"}
    assert not forbidden & set(tags_for(model, NEW, limit=20))
    assert {found.tag for found in model.suggest([NEW], limit=20, held_back=True)[0] if found.objection} == forbidden


@pytest.mark.parametrize(
    ("kind", "tags"),
    [
        (ObjectionKind.OTHER_AUTHOR, ["Stephen King", "books like stephen king", "Tolkien", "j r r tolkien"]),
        (ObjectionKind.OTHER_TITLE, ["The Silver Ring", "two hills", "Middle Earth Saga", "middle earth saga series"]),
        (ObjectionKind.RANK_CLAIM, ["best-selling thriller", "#1 fantasy", "top 10", "Spiegel-Bestseller"]),
        (ObjectionKind.PROMOTION, ["free", "free classics", "free romance books", "on sale", "kostenlose Krimis"]),
        (ObjectionKind.RETAILER_PROGRAMME, ["Kindle Unlimited", "kdp select"]),
        (None, ["machine learning", "king", "free will", "gluten free", "gluten free cookbook", "best friends"]),
    ],
)
def test_what_retailers_forbid(model, kind, tags):
    objections = {tag: model.objection(NEW, tag) for tag in tags}
    assert {tag: found and found.kind for tag, found in objections.items()} == dict.fromkeys(tags, kind)


def test_an_authors_own_name_and_titles_are_allowed(model):
    own = replace(NEW, authors=("Tolkien, J.R.R.",))
    assert [model.objection(own, tag) for tag in ("tolkien", "j r r tolkien", "two hills")] == [None] * 3


def test_searches_for_the_book_itself_are_left_out(model, tags_for):
    book = replace(NEW, search_terms={"long walk home": 90, "long walk home field": 80, "long walk": 70})
    assert [tag for tag in tags_for(model, book) if tag in book.search_terms] == ["long walk"]
