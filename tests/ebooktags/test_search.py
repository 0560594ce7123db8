import pytest
from hypothesis import given
from hypothesis import strategies as st

from ebooktags import search
from ebooktags.models import Book, Tag
from ebooktags.search import BookFilter, facet_values, find_book
from tests.ebooktags.catalogue import EMMA, load
from workbench.errors import UserError


@pytest.fixture(autouse=True)
def catalogue(editor):
    load(
        "id,isbn,title,authors,publisher,language,categories,tags\n"
        f"a,{EMMA},Emma,Jane Austen,Murray,en,FIC1; FIC2,love; wit\n"
        "b,,Sturmhöhe,Emily Brontë,insel,de,FIC1,love\n"
        "c,,Die Straße,Émile Zola,insel,de,FIC3,"
    )
    Book.objects.filter(reference="b").update(assignee=editor, status="done")


def found(**query):
    return "".join(BookFilter.parse(query).books().values_list("reference", flat=True))


@pytest.mark.parametrize("few", [0, 100], ids=["many matches", "few matches"])
def test_filters_combine_and_the_fewest_tags_come_first(monkeypatch, editor, few):
    monkeypatch.setattr(search, "FEW", few)
    assert found() == "cba"
    assert found(publisher="insel") == found(language="de") == "cb"
    assert found(category="FIC1") == found(tag=Tag.objects.get(key="love").pk) == "ba"
    assert found(assignee=editor.pk) == found(status="done") == found(category="FIC1", q="emi") == "b"
    assert found(assignee="none") == "ca"
    assert found(assignee="x") == found(tag="9" * 30) == ""


@pytest.mark.parametrize(
    ("text", "books"),
    [
        ("AUSTEN emma", "a"),
        ("bronte", "b"),
        ("strasse", "c"),
        ("emil", "cb"),
        ("0-306-40615-2", "a"),
        ("c", "c"),
        ('" OR *', ""),
    ],
)
def test_text_finds_words_without_case_or_accents_and_identifiers(text, books):
    assert found(q=text) == books


@given(st.text())
def test_no_text_is_taken_for_query_syntax(text):
    assert set(found(q=text)) <= set("abc")


def test_facets_are_listed_alphabetically():
    assert facet_values("publisher") == ["insel", "Murray"]
    assert facet_values("category", limit=1) == ["FIC1"]


@pytest.mark.parametrize(("text", "refusal"), [("emil", "Several books"), ("nothing", "No book"), ("", "No book")])
def test_one_book_is_wanted(text, refusal):
    with pytest.raises(UserError, match=refusal):
        find_book(text)
