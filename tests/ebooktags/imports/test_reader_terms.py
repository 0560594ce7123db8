from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ebooktags.imports.campaigns import map_campaign
from ebooktags.imports.totals import count_once
from tests.ebooktags.catalogue import EMMA, Meanwhile, book, load, notes, terms, withdraw
from workbench.errors import UserError

DAILY = "Date,Campaign Name,Ad Group Name,Customer Search Term,Clicks\n"
SUMMARY = "Start Date,End Date,Campaign Name,Ad Group Name,Customer Search Term,Clicks\n"


@pytest.fixture
def books(db):
    load(f"id,isbn,title,language,asin\na,{EMMA},Emma,en,\nb,,Dracula,en,B00ABC1234")


def test_search_terms_find_their_book_by_id_or_isbn(books):
    source = load("book,term,count\na,Regency,3\n0-306-40615-2,regency,2\nz,vampires,1")
    assert terms("a") == {"Regency": 5}
    assert notes(source, "skipped") == [(4, "There is no book z in the catalogue.")]


def test_an_undated_count_replaces_the_earlier_one_until_it_is_withdrawn(books):
    load("book,term,count\na,regency,3\na,austen,1")
    second = load("book,term,count\na,regency,7\na,austen,1\na,wit,2")
    assert terms("a") == {"regency": 7, "austen": 1, "wit": 2}
    assert (second.counts, notes(second, "changed")) == (
        {"added": 1, "changed": 1, "unchanged": 1},
        [(2, "regency: 3 → 7")],
    )
    withdraw(second)
    assert terms("a") == {"regency": 3, "austen": 1}


def test_a_day_in_two_reports_counts_once(books):
    map_campaign("Spring", book("a"))
    load(DAILY + "2024-01-01,Spring,x,regency,1\n2024-01-02,Spring,x,regency,2\n2024-01-02,Spring,y,regency,10")
    load(DAILY + "2024-01-02,Spring,x,regency,3\n2024-01-03,Spring,x,regency,4")
    assert terms("a") == {"regency": 1 + 3 + 10 + 4}
    load(SUMMARY + "2024-01-02,2024-01-31,Spring,x,regency,100")
    assert terms("a") == {"regency": 1 + 100 + 10}


@given(
    st.lists(st.integers(0, 9), min_size=12, max_size=12), st.lists(st.tuples(st.integers(0, 11), st.integers(1, 12)))
)
def test_reports_on_the_same_days_never_add_up_to_more_than_happened(clicks, reports):
    day = [date(2024, 1, 1) + timedelta(offset) for offset in range(12)]
    counts = {
        (number, (day[start], day[start : start + length][-1])): sum(clicks[start : start + length])
        for number, (start, length) in enumerate(reports)
    }
    assert count_once(counts) <= sum(clicks)
    assert bool(count_once(counts)) >= (bool(counts) and all(counts.values()))


def test_a_campaign_is_mapped_once_for_past_and_future_reports(books):
    source = load(DAILY + "2024-01-01,Spring,x,regency,1")
    assert notes(source, "warning") == [(None, "1 row waits for “Spring” to be mapped to a book.")]
    map_campaign("Spring", book("b"))
    load(DAILY + "2024-01-02,Spring,x,regency,2")
    assert terms("b") == {"regency": 3}
    map_campaign("Spring", book("a"))
    assert (terms("a"), terms("b")) == ({"regency": 3}, {})
    map_campaign("Spring", None, ignored=True)
    assert terms("a") == {}
    assert load(DAILY + "2024-01-03,Spring,x,regency,2").counts == {"skipped": 1}


def test_a_campaign_is_not_mapped_under_a_running_import(books):
    def remap():
        with pytest.raises(UserError, match="An import is running"):
            map_campaign("Spring", book("a"))

    load(DAILY + "2024-01-01,Spring,x,regency,1", Meanwhile(remap))


def test_an_asin_that_the_catalogue_knows_needs_no_mapping(books):
    load("asin,search term,clicks\nB00ABC1234,vampires,2\n0306406152,regency,3")
    assert (terms("a"), terms("b")) == ({"regency": 3}, {"vampires": 2})


def test_a_file_that_names_no_book_needs_to_be_told_one(books):
    with pytest.raises(UserError, match="Say which book"):
        load("search term,clicks\nregency,3")
    load("search term,clicks\nregency,3", book=book("a").pk)
    assert terms("a") == {"regency": 3}


def test_review_keywords_and_search_terms_stay_apart(books):
    load("book,term,count\na,witty,3")
    withdraw(load("book,review keyword\na,slow"))
    load("book,review keyword\na,witty\na,witty")
    assert (terms("a"), terms("a", "review")) == ({"witty": 3}, {"witty": 2})


def test_keywords_are_drawn_from_reviews_and_a_review_counts_once(books):
    reviews = "book,review\nb,The haunted castle is what I loved.\nb,It is all about a haunted castle.\n"
    load(reviews)
    assert terms("b", "review")["haunted castle"] == 2
    assert load(reviews + "b,Such a haunted castle!").counts == {"unchanged": 2, "added": 1}
    assert terms("b", "review")["haunted castle"] == 3
