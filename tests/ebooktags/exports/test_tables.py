import csv
import io

import pytest
from django.core.files.storage import default_storage

from ebooktags.books import correct_book, delete_book
from ebooktags.decisions import tags as decide
from ebooktags.decisions.batches import undo_batch
from ebooktags.decisions.tags import Shown
from ebooktags.decisions.undoing import undo
from ebooktags.exports import verbs
from ebooktags.models import Book, BookTag, RetailerProfile, Tag
from ebooktags.vocabulary.changes import rename
from tests.ebooktags.catalogue import EMMA, book, load, tags, visible, withdraw


@pytest.fixture(autouse=True)
def source(db):
    return load(
        "id,isbn,title,authors,description,publisher,year,categories,tags,asin\n"
        f'a,{EMMA},=Emma(),"Austen, Jane; B. Hand","Two\n\nparagraphs",Murray,1815,"Fiction, general",love; wit,\n'
        'b,,Dracula,,,Constable,,,"Whitby, England",B00ABC1234\n'
        f"also-a,{EMMA},,,,,,,,\n"
    )


def rows(content):
    return {row["id"]: row for row in csv.DictReader(io.StringIO(content.decode()))}


def test_csv_holds_the_books_with_their_tags_in_order(export, editor):
    decide.add(book("a"), "villages", editor)
    decide.move(book("a"), "villages", 0, editor)
    delete_book(book("b"), editor)
    [emma] = rows(export("csv")[1]).values()
    assert (emma["isbn"], emma["title"], emma["authors"]) == (EMMA, "'=Emma()", "Austen, Jane; B. Hand")
    assert emma["tags"] == "villages; love; wit"


@pytest.mark.parametrize("file_format", ["csv", "xlsx"])
def test_an_export_imports_again_unchanged(export, editor, file_format):
    decide.add(book("a"), "-ish, or so", editor)
    before = visible()
    assert load(export(file_format)[1]).counts == {"unchanged": 2}
    assert visible() == before


@pytest.mark.parametrize("file_format", ["csv", "xlsx"])
def test_an_export_carries_origins_and_identifiers_to_an_empty_catalogue(export, source, file_format):
    BookTag.objects.filter(tag__key="wit").update(origin="bulk")
    before, content = visible(), export(file_format)[1]
    withdraw(source)
    assert not Book.stored.exists()
    load(content)
    assert visible() == before


def test_a_filter_narrows_the_export(export):
    assert list(rows(export("csv", publisher="Constable")[1])) == ["b"]


def test_only_what_changed_follows_the_content_whatever_changed_it(export, editor):
    def changed():
        return list(rows(export("csv", only_changed=True)[1]))

    assert changed() == ["a", "b"]
    undo(decide.add(book("a"), "villages", editor), editor)
    assert changed() == []
    rename(Tag.objects.get(key="wit"), "humour", editor)
    assert changed() == ["a"]
    correct_book(book("b"), {"year": 1897}, editor)
    assert changed() == ["b"]


def test_a_change_is_not_lost_to_an_export_that_did_not_send_it(export):
    export("xlsx", publisher="Murray")
    export("csv", download=False)
    export("csv", profile=RetailerProfile.objects.create(name="Shop", slug="shop", size=50))
    assert list(rows(export("csv", only_changed=True)[1])) == ["b"]


def test_a_retailer_gets_the_best_tags_that_fit_and_the_rest_are_named(export):
    profile = RetailerProfile.objects.create(name="Shop", slug="shop", boxes=2, size=8)
    done, content = export("csv", profile=profile)
    assert [rows(content)["a"][f"keyword box {number}"] for number in (1, 2)] == ["love wit", ""]
    assert rows(content)["b"]["did not fit"] == "Whitby, England;"
    assert [(note.book, note.removed) for note in done.notes.all()] == [(book("b"), "Whitby, England")]
    assert load(content).counts == {"unchanged": 2}


def test_old_files_are_pruned_but_still_count_as_sent(export, monkeypatch):
    monkeypatch.setattr(verbs, "KEPT_FILES", 1)
    first, _content = export("csv")
    export("csv", download=False)
    assert not default_storage.exists(first.file)
    assert export("csv", only_changed=True)[0].counts == {"books": 0, "unchanged": 2}


def test_a_gap_in_the_books_brings_no_other_books_rows(export):
    load("id,title,publisher,tags\nc,Persuasion,Murray,navy")
    assert {name: row["tags"] for name, row in rows(export("csv", publisher="Murray")[1]).items()} == {
        "a": "love; wit",
        "c": "navy",
    }


def test_an_older_export_does_not_bring_back_what_was_undone_since(export, editor):
    added, batch = (
        decide.add(book("a"), "villages", editor),
        decide.accept_together(book("a"), {"sea": Shown()}, editor),
    )
    content = export("csv")[1]
    undo(added, editor)
    undo_batch(batch, editor)
    assert load(content).counts == {"unchanged": 2}
    assert tags("a") == ["love", "wit"]
    load("id,tags\na,love; sea")
    assert tags("a") == ["love", "sea"]


def test_a_bulk_tag_from_another_installation_is_the_editors_once_confirmed(editor):
    load("id,tags,tag_origins\na,love; sea,bulk: sea")
    decide.accept(book("a"), "sea", editor)
    load("id,tags\na,love")
    assert tags("a") == ["love", "sea"]
