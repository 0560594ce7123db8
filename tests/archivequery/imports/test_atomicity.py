import gzip

import pytest

from archivequery.imports import DESK, loading, storage
from archivequery.models import Batch, Click, Edition, Item, Query, Term
from tests.archivequery.lines import stored_clicks, visit
from workbench.errors import UserError
from workbench.models import Import

FILES = {
    "items": ("id,title\n1,Old\n", "id,title\n1,New\n2,Two\n3,Three\n"),
    "counts": ("query,item_id,count\na,1,1\n", "query,item_id,count\nb,1,1\nc,2,1\nd,3,1\n"),
    "log": (visit(0, "a", 1), visit(10, "b", 1) + visit(20, "c", 2) + visit(30, "d", 3)),
    "terms": ("term\nold\n", "term\nb\nc\nd\n"),
}


def seen(archive):
    titles = list(archive.items.values_list("title"))
    return titles, stored_clicks(archive), archive.queries.count(), list(archive.terms.values_list("text"))


def stored_rows():
    return [model.objects.count() for model in (Batch, Edition, Item, Query, Click, Term)]


@pytest.mark.parametrize("kind", FILES)
def test_nothing_shows_while_an_import_writes(archive, load, monkeypatch, kind):
    load(kind, FILES[kind][0])
    before, during, insert = seen(archive), [], storage.insert_rows
    monkeypatch.setattr(storage, "ROWS_PER_TRANSACTION", 1)
    monkeypatch.setattr(storage, "insert_rows", lambda *rows: (insert(*rows), during.append(seen(archive))))
    load(kind, FILES[kind][1])
    assert len(during) >= 3
    assert all(state == before for state in during)
    assert seen(archive) != before


@pytest.mark.parametrize("kind", FILES)
def test_an_import_that_fails_at_the_last_step_leaves_no_trace(archive, load, monkeypatch, kind):
    load(kind, FILES[kind][0])
    before = seen(archive), stored_rows()

    def fail(report, source):
        raise MemoryError

    monkeypatch.setattr(loading.Report, "save", fail)
    with pytest.raises(UserError, match="out of memory"):
        load(kind, FILES[kind][1])
    assert (seen(archive), stored_rows()) == before


def test_the_next_import_clears_what_a_killed_one_staged(archive, load):
    killed = Import.objects.create(desk=DESK, scope=str(archive.pk), kind="log", state="failed", has_leftovers=True)
    Batch.objects.create(archive=archive, source=killed, data=b"half a batch")
    Click.objects.create(edition=Edition.objects.create(archive=archive, kind="clicks"), item_id="9", count=1)
    assert not stored_clicks(archive)
    load("log", visit(0, "a", 1))
    assert (stored_clicks(archive), stored_rows()) == ({("a", "1"): 1}, [1, 1, 0, 1, 1, 0])


def test_a_log_that_was_cut_off_in_transit_is_refused_whole(archive, load):
    with pytest.raises(UserError, match="damaged"):
        load("log", gzip.compress(FILES["log"][1].encode())[:-20])
    assert stored_rows() == [0] * 6
