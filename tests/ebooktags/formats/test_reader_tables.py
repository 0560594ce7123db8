"""Search terms and reviews: the tables that hold readers' words."""

from datetime import date

import pytest

from ebooktags.formats import BookReference, ReviewRecord, SearchTermRecord, detect
from tests.support.files import records_in, saved, workbook
from workbench.errors import UserError

ISBN = "9780306406157"
MARCH_1, MARCH_31 = date(2024, 3, 1), date(2024, 3, 31)


def test_a_plain_table_of_search_terms(tmp_path):
    path = saved(tmp_path, "book,term,count,date\n0-306-40615-2,sea story,3,2024-03-01\nb2,tides,,\n,lost,1,\n")
    dated, bare, lost = records_in(path)
    book = BookReference(ISBN, "0-306-40615-2")
    assert dated == SearchTermRecord(2, "sea story", 3, book, start=MARCH_1, end=MARCH_1)
    assert bare == SearchTermRecord(3, "tides", 1, BookReference(id="b2"))
    assert lost.reason == "The row names no book."


def test_an_ads_workbook_names_campaigns_and_its_asins_are_not_words(tmp_path):
    header = ["Start Date", "End Date", "Campaign Name", "Ad Group Name", "Targeting", "Match Type"]
    header += ["Customer Search Term", "Impressions", "Clicks ", "14 Day Total Orders (#)"]
    rows = [
        [MARCH_1, MARCH_31, "Tides auto", "Group 1", "sea", "BROAD", term, 900, 4, 1]
        for term in ("sea story", "b07xj8c8f5", "0306406152", 1593275846)
    ]
    path = saved(tmp_path, workbook(Report=[header, *rows]))
    words, *asins = records_in(path)
    assert detect(path).name == "amazon_ads"
    assert words == SearchTermRecord(
        2, "sea story", 4, None, "Tides auto", None, "Group 1 / sea / BROAD", MARCH_1, MARCH_31
    )
    assert [asin.reason for asin in asins] == ["The term is a product number (ASIN), not words."] * 3


def test_a_german_ads_report_has_points_between_thousands(tmp_path):
    text = "Datum;Kampagnenname;Suchbegriff eines Kunden;Klicks;Bestellungen\n01.03.2024;Ebbe;küstenkrimi;15.702;2\n"
    assert records_in(saved(tmp_path, text, "cp1252")) == [
        SearchTermRecord(2, "küstenkrimi", 15_702, campaign="Ebbe", start=MARCH_1, end=MARCH_1)
    ]


def test_search_query_performance_names_its_product_and_period_above_the_header(tmp_path):
    text = (
        'ASIN or Product=["B07XJ8C8F5"],Reporting Range=["Monthly"],Select month=["March | 2024-03-01 - 2024-03-31"]\n'
        '"Search Query","Search Query Score","Search Query Volume","Reporting Date"\n'
        '"sea story","1","1,204","2024-03-31"\n'
    )
    path = saved(tmp_path, text, "utf-8-sig")
    assert detect(path).name == "amazon_queries"
    assert records_in(path) == [SearchTermRecord(3, "sea story", 1204, asin="B07XJ8C8F5", start=MARCH_1, end=MARCH_31)]


def test_a_review_keyword_may_hold_a_comma_and_a_list_of_them_is_split(tmp_path):
    book = BookReference(id="b1")
    assert records_in(saved(tmp_path, 'book,keyword\nb1,"slow, sad"\n')) == [ReviewRecord(2, book, ("slow, sad",))]
    path = saved(tmp_path, 'book,review keywords\nb1,"slow, sad"\n')
    assert records_in(path) == [ReviewRecord(2, book, ("slow", "sad"))]


def test_review_text(tmp_path):
    path = saved(tmp_path, f"ISBN,Title,Rating,Review\n{ISBN},Tides,5,Loved it.<br/>Twice.\n")
    assert records_in(path) == [ReviewRecord(2, BookReference(ISBN), text="Loved it.\nTwice.")]


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("isbn,keywords", "books"),
        ("isbn,title,tags,count", "books"),
        ("isbn,title,authors,description,review", "books"),
        ("isbn,title,authors,description,search terms", "books"),
        ("isbn,keyword,count", "reviews"),
        ("Suchbegriff;Anzahl", "search_terms"),
    ],
)
def test_the_kind_of_a_table_is_told_by_its_headers(tmp_path, header, kind):
    assert detect(saved(tmp_path, header)).kind == kind


def test_the_user_can_say_which_kind_it_is(tmp_path):
    (record,) = records_in(saved(tmp_path, "book,keyword\nb1,tides\n"), "search_terms")
    assert record.term == "tides"


def test_a_web_page_is_not_taken_for_a_table(tmp_path):
    with pytest.raises(UserError, match="<html>"):
        detect(saved(tmp_path, "<!DOCTYPE html><html><body>Please sign in</body></html>"))
