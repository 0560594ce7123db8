import pytest
from django.apps import apps

from ebooktags.books import add_book
from ebooktags.imports import importer
from ebooktags.search import BookFilter
from tests.ebooktags.catalogue import Meanwhile, book, load, tags, visible
from workbench.errors import UserError
from workbench.models import Import, Job

BOOKS = "id,title,publisher,tags\na,Persuasion,Murray,navy\nb,Dracula,Constable,vampires; love"
TERMS = "book,term,count\na,regency,4\na,austen,1"


@pytest.fixture(autouse=True)
def catalogue(db):
    load("id,title,tags\na,Emma,love")
    load("book,term,count\na,regency,3")


def stored_rows():
    return {model: model._base_manager.count() for model in apps.get_app_config("ebooktags").get_models()}


def cancel():
    Job.objects.filter(state="running").update(cancel_requested=True)


@pytest.mark.parametrize("text", [BOOKS, TERMS])
def test_nothing_shows_before_an_import_is_published(text):
    before, seen = visible(), []
    load(text, Meanwhile(lambda: seen.extend([visible(), BookFilter(q="dracula").books().count()])))
    assert seen == [before, 0]
    assert visible() != before


@pytest.mark.parametrize("text", [BOOKS, TERMS])
def test_a_cancelled_import_leaves_no_row_behind(text):
    before = visible(), stored_rows()
    with pytest.raises(UserError, match="cancelled"):
        load(text, Meanwhile(cancel))
    assert (visible(), stored_rows()) == before


def test_the_next_import_clears_up_after_a_killed_one(monkeypatch):
    before = visible()
    with monkeypatch.context() as killed:
        killed.setattr(importer, "clear_up", lambda: None)
        with pytest.raises(UserError):
            load(BOOKS, Meanwhile(cancel))
    Import.objects.filter(state="failed").update(has_leftovers=True)
    assert visible() == before

    assert load("id,title,tags\nb,Carmilla,VAMPIRES").counts == {"added": 1}
    assert (book("a").title, book("b").publisher, tags("b")) == ("Emma", "", ["VAMPIRES"])


def test_a_book_that_is_being_imported_cannot_be_added_by_hand_as_well(editor):
    def add():
        with pytest.raises(UserError, match="import that is running"):
            add_book({"title": "Dracula", "reference": "b"}, editor)

    assert load(BOOKS, Meanwhile(add)).counts == {"added": 1, "changed": 1}
