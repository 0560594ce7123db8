import pytest

from ebooktags.decisions import batches
from ebooktags.decisions.batches import accept_above, accept_in_bulk, assign_in_bulk, undo_batch
from ebooktags.decisions.tags import accept, reject
from ebooktags.decisions.workflow import assign
from ebooktags.models import Batch, Book, BookTag
from ebooktags.search import BookFilter
from ebooktags.suggesting.snapshot import snapshot
from ebooktags.suggesting.suggestions import confident_suggestions, trained_model
from tests.ebooktags.catalogue import book, tags, visible
from workbench.errors import UserError


def test_accepting_in_bulk_adds_just_the_preview_and_one_undo_takes_it_back(sample, editor, run_jobs, monkeypatch):
    monkeypatch.setattr(batches, "BOOKS_PER_STEP", 40)
    monkeypatch.setattr(batches, "AT_ONCE", 10)
    english = BookFilter(language="en")
    best = confident_suggestions([sample.pk], 0.5, trained_model())[sample.pk][0]
    reject(sample, best.tag, editor)
    before, books = visible(), snapshot()
    preview = confident_suggestions(list(english.books().values_list("pk", flat=True)), 0.5, trained_model())

    job = accept_in_bulk(english, 0.5, editor)
    assert accept_in_bulk(english, 0.5, editor) == job
    assert [job.state for job in run_jobs()] == ["done"]
    for was, now in zip(books, snapshot(), strict=True):
        assert now.tags == (*was.tags, *(suggestion.tag for suggestion in preview.get(int(was.id), [])))
        assert now.chosen_tags == was.chosen_tags
    batch = Batch.objects.get()
    assert batch.detail["decisions"] == BookTag.objects.filter(origin="bulk").count() > 30
    assert min(batch.decisions.values_list("score", flat=True)) >= 0.5
    assert best.tag not in tags(sample.reference)
    assert sum(visible()["uses"].values()) == sum(Book.objects.values_list("tag_count", flat=True))

    undo_batch(batch, editor)
    run_jobs()
    assert visible() == before


def test_undoing_one_books_batch_keeps_what_an_editor_has_confirmed(sample, editor):
    first, second, *_others = confident_suggestions([sample.pk], 0.5, trained_model())[sample.pk]
    batch = accept_above(sample, 0.5, editor, only=[first.tag, second.tag, "not suggested"])
    assert tags(sample.reference) == [first.tag, second.tag]
    accept(sample, second.tag, editor)
    undo_batch(batch, editor)
    undo_batch(batch, editor)
    assert (tags(sample.reference), book(sample.reference).tag_count) == ([second.tag], 1)


def test_nothing_is_accepted_in_bulk_before_there_is_a_model(emma, editor):
    with pytest.raises(UserError, match="no model"):
        accept_in_bulk(BookFilter(), 0.8, editor)


def test_undoing_an_assignment_restores_each_books_assignee_unless_it_has_changed_again(emma, editor, colleague, admin):
    assign(emma, admin, editor)
    assign_in_bulk(BookFilter(), colleague, editor)
    assert assign_in_bulk(BookFilter(), colleague, editor).result["decisions"] == 0
    assert set(Book.objects.values_list("assignee", flat=True)) == {colleague.pk}
    assign(book("boat"), editor, editor)
    undo_batch(Batch.objects.get(), editor)
    assert [book(name).assignee for name in ("emma", "boat", "drac")] == [admin, editor, None]
