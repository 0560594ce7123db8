import pytest

from ebooktags.books import add_book, correct_book, delete_book, restore_book
from ebooktags.models import Book
from ebooktags.search import find_book
from tests.ebooktags.catalogue import DRACULA, EMMA, book, load, tags, visible
from workbench.errors import UserError


def test_a_book_added_by_hand_is_found_and_counted_at_once(editor):
    added = add_book({"title": " Émma ", "isbn": "0-306-40615-2", "categories": "A;B", "language": "English"}, editor)
    assert find_book("emma") == find_book(EMMA) == added
    assert visible()["facets"] == {("category", "A", 1), ("category", "B", 1), ("language", "en", 1)}
    assert added.decisions.get().action == "create"


def test_a_book_without_identifiers_gets_an_id(editor):
    added = add_book({"title": "Emma"}, editor)
    assert find_book(added.reference) == added


@pytest.mark.parametrize(
    ("metadata", "refusal"),
    [
        ({"title": ""}, "required"),
        ({"title": "x", "isbn": "9780306406158"}, "wrong check digit"),
        ({"title": "x", "isbn": "0306406152"}, "already belongs to “Emma”"),
        ({"title": "x", "reference": "a"}, "already belongs to “Emma”"),
    ],
)
def test_a_refused_book_is_not_stored(editor, metadata, refusal):
    load(f"id,isbn,title\na,{EMMA},Emma")
    with pytest.raises(UserError, match=refusal):
        add_book(metadata, editor)
    assert Book.stored.count() == 1


def test_two_editors_correct_different_fields_and_lose_nothing(editor):
    load("id,title,publisher,year\na,Emma,Murray,1815")
    mine, yours = book("a"), book("a")
    correct_book(mine, {"publisher": "Penguin"}, editor)
    correct_book(yours, {"year": "", "title": "Emma"}, editor)
    assert (book("a").publisher, book("a").year) == ("Penguin", None)
    assert yours.decisions.latest("pk").detail == {"was": {"year": 1815}, "now": {"year": None}}
    assert visible()["facets"] == {("publisher", "Penguin", 1)}


def test_a_file_with_the_old_isbn_still_finds_a_corrected_book(editor):
    load(f"isbn,title\n{DRACULA},Emma")
    correct_book(Book.objects.get(), {"isbn": EMMA}, editor)
    load(f"isbn,year\n{DRACULA},1815")
    assert list(Book.objects.values_list("isbn", "year")) == [(EMMA, 1815)]
    assert add_book({"title": "Dracula", "isbn": DRACULA}, editor) == find_book(DRACULA)


def test_a_deleted_book_is_restored_with_its_tags(editor):
    load("id,title,publisher,tags\na,Emma,Murray,love")
    emma, before = book("a"), visible()
    delete_book(emma, editor)
    delete_book(emma, editor)
    assert visible() == {"books": {}, "uses": {}, "facets": set()}
    restore_book(emma, editor)
    assert visible() == before
    assert [decision.action for decision in emma.decisions.order_by("pk")] == ["delete", "restore"]


def test_adding_a_deleted_book_again_brings_it_back(editor):
    load("id,title,tags\na,Emma,love")
    delete_book(book("a"), editor)
    add_book({"title": "Emma Woodhouse", "reference": "a"}, editor)
    assert (book("a").title, tags("a")) == ("Emma Woodhouse", ["love"])
