import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ebooktags.decisions.tags import accept, add, reject, remove
from ebooktags.decisions.undoing import undo
from ebooktags.models import BookTag, Rejection, Tag
from ebooktags.vocabulary.changes import block, keep_apart, merge, rename, unblock, undo_change
from ebooktags.vocabulary.lookup import completions
from ebooktags.vocabulary.variants import look_for_variants, open_pairs, with_tags
from tests.ebooktags.catalogue import book, load, tags, visible
from workbench.errors import UserError

named = Tag.objects.named


def state():
    rules = Tag.objects.filter(blocked=True) | Tag.objects.filter(merged_into__isnull=False)
    return (
        visible(),
        set(Rejection.objects.values_list("book", "tag__key")),
        set(rules.values_list("key", "merged_into__key", "blocked")),
    )


def test_a_merge_moves_the_books_and_later_imports_follow_it(emma, editor):
    add(emma, "humor", editor)
    merge(named("humor"), named("humour"), editor)
    load("id,tags\ndrac,Humor\n")
    assert [tags(name) for name in ("emma", "boat", "drac")] == [
        ["romance", "regency", "humour"],
        ["humour", "travel"],
        ["humour"],
    ]
    assert (named("humor").use_count, book("emma").tag_count) == (3, 3)


def test_a_rejection_follows_its_tag_through_a_merge(emma, editor):
    decision = reject(book("drac"), "humor", editor)
    merge(named("humor"), named("humour"), editor)
    load("id,tags\ndrac,humour; gothic\n")
    assert tags("drac") == ["gothic"]
    undo(decision, editor)
    assert not Rejection.objects.exists()


def test_a_renamed_tag_is_still_found_by_its_old_name(emma, editor):
    rename(named("travel"), "Journeys", editor)
    load("id,tags\ndrac,travel\n")
    assert (tags("boat"), tags("drac")) == (["humor", "Journeys"], ["Journeys"])
    assert [str(tag.merged_into) for tag in completions("trav")] == ["Journeys"]


def test_renaming_to_a_tag_in_use_merges_the_two(emma, editor):
    assert rename(named("humor"), "Humour", editor).action == "merge"


def test_a_blocked_tag_leaves_its_books_and_stays_out(emma, editor):
    block(named("travel"), editor)
    load("id,tags\ndrac,travel; gothic\n")
    assert (tags("boat"), tags("drac"), completions("trav")) == (["humor"], ["gothic"], [])
    with pytest.raises(UserError, match="blocked"):
        accept(emma, "travel", editor)
    unblock(named("travel"), editor)
    assert accept(emma, "travel", editor)


def test_no_undo_puts_a_blocked_tag_back_on_a_book(emma, editor):
    removed = remove(emma, "regency", editor)
    block(named("regency"), editor)
    with pytest.raises(UserError, match="blocked"):
        undo(removed, editor)
    assert emma.rejections.exists()


def test_undoing_a_merge_keeps_what_editors_did_since(emma, editor):
    change = merge(named("humor"), named("humour"), editor)
    remove(book("boat"), "humour", editor)
    add(book("drac"), "humour", editor)
    undo_change(change, editor)
    load("id,tags\nboat,humor; travel\n")
    assert (tags("boat"), tags("drac")) == (["travel"], ["humour"])


def test_an_undo_waits_for_later_changes_to_its_tags(emma, editor):
    first = merge(named("humor"), named("humour"), editor)
    merge(named("humour"), named("travel"), editor)
    with pytest.raises(UserError, match="later change"):
        undo_change(first, editor)


SPELLINGS = st.sampled_from(["humor", "humour", "Humour", "travel", "regency", "wit", "Wit"])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(st.lists(st.tuples(st.sampled_from([merge, rename, block, unblock]), SPELLINGS, SPELLINGS), max_size=5))
def test_any_changes_keep_the_vocabulary_sound_and_undo_to_the_start(emma, editor, steps):
    with transaction.atomic():
        add(book("boat"), "humour", editor)
        reject(emma, "humor", editor)
        reject(book("drac"), "travel", editor)
        made = []
        for verb, spelling, other in steps:
            arguments = {merge: [named(other)], rename: [other]}.get(verb, [])
            before = state()
            try:
                made.append((verb(named(spelling), *arguments, editor), before))
            except UserError:
                assert state() == before
            carried = BookTag.objects.select_related("tag")
            assert not any(row.tag.blocked or row.tag.merged_into_id for row in carried)
            assert not Tag.objects.filter(merged_into__merged_into__isnull=False).exists()
            assert sum(visible()["uses"].values()) == len(carried)
        for change, before in reversed(made):
            if change:
                undo_change(change, editor)
            assert state() == before
        transaction.set_rollback(True)


def test_variants_are_proposed_until_they_are_merged_or_kept_apart(emma, editor, run_jobs):
    load("id,tags\ndrac,humour; romances; Reisen\n")

    def proposed(search):
        return {(str(tag), str(target)) for tag, target in with_tags(open_pairs(search))}

    look_for_variants(editor)
    [search] = run_jobs()
    assert proposed(search) == {("humor", "humour"), ("romances", "romance")}
    merge(named("humor"), named("humour"), editor)
    kept = keep_apart(named("romances"), named("romance"), editor)
    assert proposed(search) == set()
    undo_change(kept, editor)
    assert proposed(search) == {("romances", "romance")}
