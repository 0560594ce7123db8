import threading

import pytest
from django.db import connection

from ebooktags.books import delete_book
from ebooktags.decisions.tags import Shown, accept, accept_together, add, move, reject, remove
from ebooktags.decisions.undoing import undo
from ebooktags.models import Tag
from ebooktags.suggesting.snapshot import snapshot
from tests.ebooktags.catalogue import book, load, tags, visible
from workbench.errors import UserError


def rejected(emma):
    return set(snapshot([emma.pk])[0].rejected_tags)


def test_accepting_records_what_was_shown_and_starts_work_on_the_book(emma, editor):
    decision = accept(emma, "Travel", editor, Shown(3, 0.62, "readers"))
    assert tags("emma") == ["romance", "regency", "humour", "travel"]
    assert (decision.user, decision.rank, decision.score, decision.source) == (editor, 3, 0.62, "readers")
    assert (book("emma").status, book("emma").tag_count, Tag.objects.named("travel").use_count) == ("in_progress", 4, 2)


@pytest.mark.parametrize(
    "decide",
    [
        lambda emma, user: accept(emma, "village", user),
        lambda emma, user: accept(emma, "village", user, edited="village life"),
        lambda emma, user: accept(emma, "village", user, edited="regency"),
        lambda emma, user: accept(emma, "regency", user, edited="regency era"),
        lambda emma, user: reject(emma, "village", user),
        lambda emma, user: add(emma, "village", user),
        lambda emma, user: remove(emma, "regency", user),
        lambda emma, user: move(emma, "humour", 0, user),
    ],
)
def test_a_double_click_decides_once_and_one_undo_restores_everything(emma, editor, decide):
    before = visible()
    decision = decide(emma, editor)
    assert decide(emma, editor) is None
    assert (visible(), rejected(emma)) != (before, set())
    assert undo(decision, editor)
    assert undo(decision, editor) is None
    assert (visible(), rejected(emma)) == (before, set())
    assert emma.decisions.count() == 2


def test_an_edited_suggestion_is_accepted_in_its_new_wording_and_the_old_one_stays_gone(emma, editor):
    accept(emma, "village", editor, edited="village life")
    assert (tags("emma")[-1], rejected(emma)) == ("village life", {"village"})


def test_adding_overrules_a_rejection_and_undoing_that_brings_it_back(emma, editor):
    reject(emma, "village", editor)
    added = add(emma, "village", editor)
    assert ("village" in tags("emma"), rejected(emma)) == (True, set())
    undo(added, editor)
    assert ("village" in tags("emma"), rejected(emma)) == (False, {"village"})


def test_a_stale_page_cannot_overturn_a_colleagues_decision(emma, editor, colleague):
    accept(emma, "village", colleague)
    reject(emma, "vampires", colleague)
    with pytest.raises(UserError, match="meanwhile"):
        reject(emma, "village", editor)
    with pytest.raises(UserError, match="meanwhile"):
        accept(emma, "vampires", editor)
    assert (tags("emma")[3:], rejected(emma)) == (["village"], {"vampires"})


def test_an_undo_waits_for_the_undo_of_later_decisions_on_its_tag(emma, editor, colleague):
    accepted, removed = accept(emma, "village", editor), remove(emma, "village", colleague)
    with pytest.raises(UserError, match="later decision"):
        undo(accepted, editor)
    undo(removed, editor)
    undo(accepted, editor)
    assert ("village" in tags("emma"), rejected(emma)) == (False, set())


def test_no_import_undoes_a_decision(emma, editor):
    accept(emma, "village", editor)
    remove(emma, "romance", editor)
    move(emma, "humour", 0, editor)
    load("id,tags\nemma,romance; regency\n")
    assert tags("emma") == ["humour", "regency", "village"]


def test_tags_accepted_together_teach_nothing_until_each_is_confirmed(emma, editor):
    reject(emma, "vampires", editor)
    accept_together(emma, dict.fromkeys(["village", "matchmaking", "vampires", "regency"], Shown()), editor)
    assert tags("emma")[3:] == ["village", "matchmaking"]
    assert snapshot()[0].chosen_tags == ("romance", "regency", "humour")
    confirmed = accept(emma, "village", editor)
    assert snapshot()[0].unreviewed_tags == ("matchmaking",)
    undo(confirmed, editor)
    assert snapshot()[0].unreviewed_tags == ("village", "matchmaking")


@pytest.mark.parametrize(
    ("spelling", "cause"),
    [(" ", "blank"), ("x" * 256, "255"), ("ß" * 200, "255"), ("a\0b", "control"), ("a;b", "semi")],
)
def test_what_cannot_be_a_tag_is_refused_with_its_cause(emma, editor, spelling, cause):
    with pytest.raises(UserError, match=cause):
        add(emma, spelling, editor)


def test_a_deleted_book_takes_no_decisions(emma, editor):
    delete_book(book("emma"), editor)
    with pytest.raises(UserError, match="deleted"):
        accept(emma, "village", editor)


@pytest.mark.django_db(transaction=True)
def test_two_editors_at_once_lose_nothing(emma, editor, colleague):
    def work(user):
        mine = book("emma")
        for number in range(8):
            accept(mine, f"shared {number}", user)
            add(mine, f"{user} {number}", user)
            move(mine, f"{user} {number}", 0, user)
        connection.close()

    threads = [threading.Thread(target=work, args=[user]) for user in (editor, colleague)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(set(tags("emma"))) == book("emma").tag_count == 3 + 3 * 8
    assert emma.decisions.filter(action="accept").count() == 8
    assert len(set(emma.book_tags.values_list("position"))) == 3 + 3 * 8
