import csv
import io

import pytest
from django.core.management import CommandError, call_command

from ebooktags.books import add_book
from ebooktags.decisions.tags import Shown, accept, reject
from ebooktags.decisions.undoing import undo
from ebooktags.models import Book, Tag
from ebooktags.suggesting.learner import tag_learner
from ebooktags.suggesting.snapshot import snapshot
from ebooktags.suggesting.suggestions import Asking, offer_for, present_model
from ebooktags.suggesting.wording import Wording, word_objection
from ebooktags.vocabulary.changes import block, merge, rename
from recommenders.tags.algorithms import ALGORITHMS
from recommenders.tags.suggestions import Objection, ObjectionKind, Reason, ReasonKind, Source, Suggestion
from tests.ebooktags.catalogue import book, load
from workbench.models import ModelVersion
from workbench.versions.training import train_now


def suggested(book, **asking):
    return [each.tag for each in offer_for(book, Asking(**asking)).suggestions if not each.objection]


def test_before_any_model_a_books_own_phrases_are_offered_as_new(emma):
    offer = offer_for(emma, Asking())
    assert ("matchmaker", Source.TEXT) in [(each.tag, each.source) for each in offer.suggestions]
    assert (offer.version, offer.above(0)) == (None, [])


def test_a_books_snapshot_is_the_same_alone_as_in_the_whole_catalogue(emma, editor):
    load("book,term,count\nemma,humor,5\nemma,humour,2\nemma,free,9\nemma,bath,1\nboat,dogs,3\n")
    merge(Tag.objects.named("humor"), Tag.objects.named("humour"), editor)
    block(Tag.objects.named("free"), editor)
    reject(emma, "travel", editor)
    [alone] = snapshot([emma.pk])
    assert alone == snapshot()[0]
    assert (alone.search_terms, alone.rejected_tags) == ({"humour": 7, "bath": 1}, ("travel",))


def test_readers_terms_are_lacking_unless_a_tag_or_its_variant_says_the_same(emma):
    load("book,term,count\nemma,romances,50\nemma,village life,7\nemma,free books,20\n")
    lacking = offer_for(emma, Asking()).lacking
    assert [(term.tag, bool(term.objection)) for term in lacking] == [("free books", True), ("village life", False)]


def test_decisions_and_the_vocabulary_hold_at_once_and_after_retraining(sample, editor):
    rejected, blocked, renamed, hidden, accepted, *_others = before = suggested(sample)
    reject(sample, rejected, editor)
    block(Tag.objects.named(blocked), editor)
    rename(Tag.objects.named(renamed), "a new name", editor)
    Book.stored.filter(pk=sample.pk).update(hidden_keywords=hidden.upper())
    accept(sample, accepted, editor)
    for _when in ("at once", "after retraining"):
        now = suggested(book(sample.reference))
        assert ("a new name" in now, len(now)) == (True, 10)
        assert not set(before[:5]) & set(now)
        train_now("tags")


def test_every_algorithm_and_a_book_added_by_hand_get_suggestions_without_retraining(sample, editor):
    typed = {"title": "More of Sherlock Holmes", "authors": "Arthur Conan Doyle", "categories": sample.categories}
    new = add_book(typed | {"description": "Sherlock Holmes solves a murder.", "language": "en"}, editor)
    assert "detective fiction" in suggested(new)
    assert len(ALGORITHMS) == 20
    assert [name for name in ALGORITHMS if not suggested(new, algorithm=name)] == []


def test_every_kind_of_reason_and_objection_has_words(emma):
    reasons = [Reason(kind, 4, total, "F", ("0", str(emma.pk)), ("moor",)) for kind in ReasonKind for total in (1, 5)]
    suggestion = Suggestion("tag", 1, Source.EDITORS, tuple(reasons))
    worded = [str(reason) for reason in Wording([suggestion]).reasons(suggestion)]
    assert "on 4 of this author’s 5 books: Emma, moor" in worded
    assert not any("%" in text for text in worded)
    assert all(word_objection(Objection(kind, "free")).endswith(": free") for kind in ObjectionKind)


def test_the_learner_tells_the_console_what_changed_and_how_suggestions_fared(sample, editor):
    version = ModelVersion.objects.get()
    assert tag_learner.changes("", version.data_as_of) == {}
    accept(sample, "moor", editor, Shown(1, 0.9, "editors", version.pk))
    reject(sample, "dogs", editor, Shown(2, 0.4, "readers", version.pk))
    undo(reject(sample, "cats", editor, Shown(3, 0.1, "readers", version.pk)), editor)
    assert tag_learner.changes("", version.data_as_of) == {"Decisions": 4}
    verdicts = tag_learner.activity("").verdicts.order_by("pk").values_list("accepted", "source", "score")
    assert list(verdicts) == [(True, "editors", 0.9), (False, "readers", 0.4)]
    [case] = tag_learner.compare("", [present_model()[0]] * 2, "baskervilles")
    assert (case.label, len(case.lists[0]), case.lists[0]) == (sample.title, 10, case.lists[1])


def suggest_tags(tmp_path, text, *options):
    (tmp_path / "new.csv").write_text(text)
    call_command("suggest_tags", tmp_path / "new.csv", "--output", tmp_path / "out.csv", *options, stderr=io.StringIO())
    return list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))


def test_the_command_suggests_for_a_files_books_without_storing_them_or_reading_their_tags(sample, tmp_path):
    books = "id,title,authors,language,description,tags\nn1,A Case,Arthur Conan Doyle,en,Holmes solves a murder.,{}\n"
    rows = suggest_tags(tmp_path, books.format(""), "--limit", "5", "--unfiltered")
    assert rows == suggest_tags(tmp_path, books.format("detective; gothic"), "--limit", "5", "--unfiltered")
    assert (list(rows[0]), [row["id"] for row in rows]) == (["id", "tag", "score", "reason"], ["n1"] * 5)
    assert any("this author’s" in row["reason"] for row in rows)
    assert not Book.objects.filter(reference="n1").exists()


def test_a_stored_book_in_the_file_is_not_its_own_neighbour(emma, tmp_path):
    call_command("train_tags", "--seed", "3", stderr=io.StringIO())
    assert ModelVersion.objects.get().settings["seed"] == 3
    text, by_author = "id,title,authors,description\nemma,{},Jane Austen,{}\n", ("--algorithm", "mp_author_editor")
    assert "regency" in str(suggest_tags(tmp_path, text.format("Persuasion", emma.description), *by_author))
    assert "regency" not in str(suggest_tags(tmp_path, text.format("Emma", emma.description), *by_author))


@pytest.mark.parametrize(("option", "cause"), [("--algorithm=best", "hyb_best"), ("--limit=0", "between 1 and")])
def test_the_command_names_a_wrong_option(db, tmp_path, option, cause):
    with pytest.raises(CommandError, match=cause):
        suggest_tags(tmp_path, "id,title\n1,Emma\n", option)
