from contextlib import contextmanager

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from ebooktags.books import add_book
from ebooktags.decisions import tags as decide
from ebooktags.models import Book, Identifier, Tag
from tests.ebooktags.catalogue import DRACULA, EMMA, book, load, tags, visible, withdraw

pytestmark = pytest.mark.django_db

ROWS = st.tuples(
    st.sampled_from([f"a,{EMMA}", "a,", "b,", "c,"]),
    st.sampled_from(["Emma", "Dracula", "Emma", ""]),
    st.sampled_from(["", "Murray", "Constable"]),
    st.sampled_from(["", "FIC1", "FIC2; FIC1"]),
    st.lists(st.sampled_from(["love", "wit", "blood", "navy"]), max_size=3).map("; ".join),
).map(",".join)
FILES = st.lists(ROWS, min_size=1, max_size=3).map(
    lambda rows: "\n".join(["id,isbn,title,publisher,categories,tags", *rows])
)


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@settings(max_examples=15)
@given(st.lists(FILES, min_size=2, max_size=4), st.permutations(range(4)), st.integers(1, 2))
def test_withdrawing_any_imports_leaves_what_the_others_alone_give(files, order, how_many):
    withdrawn = [place for place in order if place < len(files)][:how_many]
    with rolled_back():
        sources = [load(text) for text in files]
        for place in withdrawn:
            withdraw(sources[place])
        left = visible()
    with rolled_back():
        for place, text in enumerate(files):
            if place not in withdrawn:
                load(text)
        assert left == visible()


def test_withdrawing_the_only_import_leaves_an_empty_catalogue():
    withdraw(load(f"id,isbn,title,publisher,tags\na,{EMMA},Emma,Murray,love"))
    assert visible() == {"books": {}, "uses": {}, "facets": set()}
    assert [Book.stored.count(), Identifier.objects.count(), Tag.objects.count()] == [0, 0, 0]


def test_a_repeated_import_stands_without_the_first():
    text = "id,title,tags\na,Emma,love"
    first, _second, before = load(text), load(text), visible()
    withdraw(first)
    assert visible() == before


def test_decisions_outlast_a_withdrawal(editor):
    load("id,title,tags\na,Emma,love; wit")
    second = load("id,tags\na,navy; gossip; wit")
    decide.remove(book("a"), "wit", editor)
    decide.add(book("a"), "villages", editor)
    withdraw(second)
    assert tags("a") == ["love", "villages"]


def test_a_book_comes_back_with_its_decisions_even_under_its_right_isbn(editor):
    wrong = load(f"id,isbn,title,tags\na,{DRACULA},Emma,blood")
    decide.add(book("a"), "villages", editor)
    withdraw(wrong)
    assert not Book.objects.exists()

    assert load(f"id,isbn,title,tags\na,{EMMA},Emma,love\nb,{DRACULA},Dracula,").counts == {"added": 2}
    assert (book("a").isbn, tags("a"), tags("b")) == (EMMA, ["love", "villages"], [])


def test_a_book_added_by_hand_keeps_what_was_typed(editor):
    add_book({"title": "Emma", "reference": "a"}, editor)
    before = visible()
    source = load(f"id,isbn,title,year,tags\na,{EMMA},EMMA,1815,love")
    assert (book("a").title, book("a").year, tags("a")) == ("Emma", 1815, ["love"])
    withdraw(source)
    assert visible() == before
