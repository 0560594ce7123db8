import pytest

from ebooktags.books import correct_book, delete_book
from ebooktags.decisions import tags as decide
from ebooktags.models import Book, BookCategory, Statement, Tag
from ebooktags.search import BookFilter
from ebooktags.vocabulary import changes
from tests.ebooktags.catalogue import Meanwhile, book, load, notes, tags, visible

FIRST = "id,title,year,categories,tags\na,Emma,1815,FIC1,love; wit; villages"


@pytest.fixture(autouse=True)
def first(db):
    return load(FIRST)


def tag(key):
    return Tag.objects.get(key=key)


def test_the_same_file_again_changes_nothing_and_is_stored_once():
    before = visible()
    assert load(FIRST).counts == {"unchanged": 1}
    assert visible() == before
    assert Statement.objects.exclude(said="").count() == 1


def test_absent_columns_and_blank_cells_change_nothing():
    before = visible()
    assert load("id,title,tags\na,,").counts == {"unchanged": 1}
    assert visible() == before


def test_filled_cells_replace_what_an_import_gave():
    source = load("id,title,categories,tags\na,Persuasion,FIC2,navy; love")
    assert notes(source, "changed") == [(2, "Persuasion: title, categories, tags")]
    assert (tags("a"), book("a").tag_count, book("a").year) == (["navy", "love"], 2, 1815)
    assert visible()["uses"] == {"navy": 1, "love": 1}
    assert BookCategory.objects.get().name == "FIC2"
    assert [BookFilter(q=word).books().count() for word in ("emma", "persuasion")] == [0, 1]


@pytest.mark.parametrize("during", [False, True], ids=["before the import", "while it runs"])
def test_no_decision_or_correction_is_undone(editor, during):
    def work():
        decide.remove(book("a"), "wit", editor)
        decide.add(book("a"), "matchmaking", editor)
        correct_book(book("a"), {"title": "Emma Woodhouse", "categories": "FIC9"}, editor)

    if not during:
        work()
    load("id,title,year,categories,tags\na,EMMA,1816,FIC2,wit; gossip; love", Meanwhile(work) if during else None)
    emma = book("a")
    assert (emma.title, emma.year, emma.categories, emma.tag_count) == ("Emma Woodhouse", 1816, "FIC9", 3)
    assert tags("a") == ["gossip", "love", "matchmaking"]
    assert BookFilter(q="woodhouse", category="FIC9").books().get() == emma


def test_a_tag_that_an_editor_moved_stays_in_its_place(editor):
    decide.move(book("a"), "villages", 0, editor)
    load("id,tags\na,gossip; wit; love")
    assert tags("a") == ["villages", "love", "wit", "gossip"]


def test_a_deleted_book_stays_deleted(editor):
    delete_book(book("a"), editor)
    assert notes(load(FIRST), "skipped") == [(2, "Emma was deleted by an editor, and stays so.")]
    assert not Book.objects.exists()


@pytest.mark.parametrize("during", [False, True], ids=["before the import", "while it runs"])
def test_merged_and_blocked_tags_are_respected(editor, during):
    def work():
        changes.merge(tag("wit"), tag("love"), editor)
        changes.block(tag("villages"), editor)

    if not during:
        work()
    load("id,title,tags\na,Emma,wit; villages; gossip\nb,Dracula,villages; wit", Meanwhile(work) if during else None)
    assert (tags("a"), tags("b")) == (["love", "gossip"], ["love"])
    assert (book("a").tag_count, book("b").tag_count) == (2, 1)
    assert visible()["uses"] == {"love": 2, "gossip": 1}
