import threading

import pytest
from django.db import connection

from ebooktags.decisions.batches import undo_batch
from ebooktags.decisions.tags import Shown, accept, accept_together, add, remove
from ebooktags.decisions.undoing import undo
from ebooktags.models import Tag
from ebooktags.vocabulary.changes import merge, undo_change
from tests.ebooktags.catalogue import book, tags, visible
from workbench.errors import UserError

named = Tag.objects.named
EITHER_WAY = pytest.mark.parametrize(("goes", "stays"), [("humor", "humour"), ("humour", "humor")])


@EITHER_WAY
def test_undoing_a_bulk_change_spares_an_imported_tag_that_was_merged_with_its_own(emma, editor, goes, stays):
    batch = accept_together(emma, {"humor": Shown()}, editor)
    before = visible()
    undo_change(merge(named(goes), named(stays), editor), editor)
    assert visible() == before
    merge(named(goes), named(stays), editor)
    undo_batch(batch, editor)
    assert (tags("emma"), book("emma").tag_count) == (["romance", "regency", stays], 3)
    assert emma.book_tags.get(tag__key=stays).origin == "import"


@EITHER_WAY
def test_so_does_undoing_one_decision(emma, editor, goes, stays):
    both, alone = accept(emma, "humor", editor), accept(book("drac"), "humor", editor)
    merge(named(goes), named(stays), editor)
    with pytest.raises(UserError, match="merged with another"):
        undo(both, editor)
    undo(alone, editor)
    assert (tags("emma"), tags("drac")) == (["romance", "regency", stays], [])


@pytest.mark.django_db(transaction=True)
def test_merging_and_deciding_at_once_do_not_wait_for_each_other_for_ever(emma, editor, colleague):
    humor, humour, failures = named("humor"), named("humour"), []

    def merging():
        undo_change(merge(humor, humour, colleague), colleague)

    def deciding():
        add(emma, "humor", editor)
        remove(emma, "humor", editor)

    def repeat(work):
        try:
            for _round in range(15):
                work()
        except Exception as error:
            failures.append(error)
        connection.close()

    threads = [threading.Thread(target=repeat, args=[work]) for work in (merging, deciding)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert failures == []
    assert book("emma").tag_count == len(tags("emma"))
    assert named("humor").use_count == named("humor").book_tags.count()
