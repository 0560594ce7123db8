import pytest

from ebooktags.models import Book, Identifier, Tag
from tests.ebooktags.catalogue import DRACULA, EMMA, book, load, notes, tags
from workbench.errors import UserError

pytestmark = pytest.mark.django_db


def test_a_book_is_stored_with_every_field():
    source = load(
        "id,isbn,title,subtitle,authors,description,series,categories,language,publisher,year,tags\n"
        f"a,{EMMA},Emma,A Novel,Jane Austen; A. Hand,Matches.,Classics,FIC1; FIC2,English,Murray,1815,"
        '"love; Surrey, England"'
    )
    emma = book("a")
    assert source.counts == {"added": 1}
    assert (emma.isbn, emma.title, emma.subtitle, emma.series, emma.year) == (EMMA, "Emma", "A Novel", "Classics", 1815)
    assert (emma.author_list, emma.category_list) == (["Jane Austen", "A. Hand"], ["FIC1", "FIC2"])
    assert (emma.language, emma.publisher, emma.description, emma.tag_count) == ("en", "Murray", "Matches.", 2)
    assert tags("a") == ["love", "Surrey, England"]


def test_an_isbn_matches_however_it_is_written_and_every_id_is_kept():
    load(f"id,isbn,title\na,{EMMA},Emma")
    load("id,isbn,year\nother,0-306-40615-2,1815")
    load("id,publisher\nother,Murray")
    emma = Book.objects.get()
    assert (emma.reference, emma.year, emma.publisher) == ("a", 1815, "Murray")
    assert set(emma.identifiers.values_list("value", flat=True)) == {"a", "other", EMMA}


def test_a_book_known_by_its_id_gains_an_isbn():
    load("id,title\na,Emma")
    assert notes(load(f"id,isbn\na,{EMMA}"), "changed") == [(2, "Emma: ISBN")]
    assert book("a").isbn == EMMA


@pytest.mark.parametrize("in_one_file", [True, False])
def test_one_id_with_two_isbns_is_reported_and_not_merged(in_one_file):
    header, first, second = "id,isbn,title\n", f"a,{EMMA},Emma\n", f"a,{DRACULA},Dracula\n"
    if not in_one_file:
        load(header + first)
    source = load(header + first + second)
    assert notes(source, "skipped") == [(3, f"The id a already has the ISBN {EMMA}, not {DRACULA}.")]
    assert Book.objects.get().title == "Emma"
    assert not Identifier.objects.filter(value=DRACULA).exists()


def test_a_row_never_joins_two_books():
    load(f"id,isbn,title\na,,Emma\nb,{DRACULA},Dracula")
    source = load(f"id,isbn,title\na,{DRACULA},Both")
    assert "two different books" in notes(source, "skipped")[0][1]
    assert {row.title for row in Book.objects.all()} == {"Emma", "Dracula"}


def test_rows_that_repeat_an_isbn_complete_each_other():
    text = f"id,isbn,title,year,tags\na,{EMMA},Emma,1815,love; wit\nb,{EMMA},Emma,,wit; villages"
    source = load(text)
    assert (tags("a"), book("a").year) == (["love", "wit", "villages"], 1815)
    assert notes(source, "warning") == [(3, "Emma is the same book as in row 2, so the two were combined.")]
    assert load(text).counts == {"unchanged": 2, "warning": 1}


def test_a_new_book_needs_a_title():
    source = load("id,title,tags\na,,love\nb,Dracula,")
    assert notes(source, "skipped") == [(2, "There is no book a yet, and a new book needs a title.")]
    assert not Tag.objects.filter(use_count__gt=0).exists()


def test_spellings_with_one_key_are_one_tag_shown_as_first_written():
    load("id,title,tags\na,Emma,Coming  of Age; ＣＯＭＩＮＧ of age\nb,Dracula,coming of age")
    assert tags("a") == tags("b") == ["Coming of Age"]
    assert Tag.objects.get().use_count == 2


def test_values_past_the_limits_are_named():
    source = load(f"id,title,tags\na,Emma,love; {'x' * 256}; {'ﷺ' * 20}\n{'b' * 256},Dracula,")
    assert tags("a") == ["love"]
    assert "too long for a tag" in notes(source, "warning")[0][1]
    assert notes(source, "skipped") == [(3, "The id is longer than 255 characters.")]


def test_a_file_with_only_a_header_is_refused():
    with pytest.raises(UserError, match="nothing in it"):
        load("id,title\n")
