import pytest

from ebooktags.decisions.tags import add
from ebooktags.decisions.undoing import undo
from ebooktags.decisions.workflow import assign, next_book, set_status
from ebooktags.search import BookFilter
from tests.ebooktags.catalogue import book
from workbench.errors import UserError


def test_status_and_assignee_are_decisions_that_can_be_undone(emma, editor, colleague):
    decisions = [set_status(emma, "done", editor), assign(emma, colleague, editor)]
    assert (set_status(emma, "done", editor), assign(emma, colleague, editor)) == (None, None)
    assert (book("emma").status, book("emma").assignee) == ("done", colleague)
    for decision in decisions:
        undo(decision, editor)
    assert (book("emma").status, book("emma").assignee) == ("new", None)


def test_a_curator_cannot_be_given_a_book(emma, editor, curator):
    with pytest.raises(UserError, match="cannot edit"):
        assign(emma, curator, editor)


def test_the_next_book_follows_the_place_that_a_book_had_before_it_was_tagged(emma, editor):
    dracula = next_book(BookFilter(), editor)
    for tag in "abcd":
        add(dracula, tag, editor)
    assert (dracula, next_book(BookFilter(), editor, dracula, 0)) == (book("drac"), book("boat"))
    assert next_book(BookFilter(), editor, book("boat"), 2) == emma
    assert next_book(BookFilter(), editor, dracula, 4) == book("boat")


def test_finished_books_and_other_peoples_are_passed_over_unless_asked_for(emma, editor, colleague):
    set_status(book("drac"), "done", editor)
    assign(book("boat"), colleague, editor)
    assert (next_book(BookFilter(), editor), next_book(BookFilter(), editor, emma, 3)) == (emma, None)
    assert next_book(BookFilter(status="done"), editor) == book("drac")
    assert next_book(BookFilter(assignee=str(colleague.pk)), editor) == book("boat")
