import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from ebooktags.books import delete_book
from ebooktags.decisions.batches import accept_in_bulk, assign_in_bulk
from ebooktags.decisions.tags import accept, add, reject
from ebooktags.desk import batches
from ebooktags.models import Book, Tag
from ebooktags.search import BookFilter
from ebooktags.vocabulary.changes import block, rename
from tests.ebooktags.catalogue import book, load, tags
from workbench.models import ModelVersion

MARKUP = "<img src=x onerror=alert(1)>"


def url(name, *arguments):
    return reverse(f"ebooktags:{name}", args=arguments)


def press(client, name, book, **data):
    return client.post(url(name, book.pk), data, headers={"HX-Request": "true"})


def listed(response, name="suggested"):
    return [row.tag for row in response.context[name]]


def scores(response):
    return [row.score for row in response.context["suggested"]]


def test_a_decision_rescores_the_other_rows_and_moves_none(sample, editor, client_of):
    client, version = client_of(editor), ModelVersion.objects.get()
    before = client.get(sample.get_absolute_url())
    shown = {"rank": 2, "score": 0.5, "source": "editors", "version": version.pk, "ranked_by": "ranker"}
    after = press(client, "accept", sample, tag=listed(before)[1], suggested=listed(before), **shown)
    assert listed(after)[:10] == listed(before)
    assert len(listed(after)) > 10
    assert after.context["suggested"][1].outcome.accepted
    assert scores(after)[2:10] != scores(before)[2:10]
    assert sample.decisions.values_list("rank", "score", "model_version").get() == (2, 0.5, version.pk)
    assert listed(before)[1] not in listed(press(client, "tune", sample, suggested=listed(after)))


def test_preferences_are_remembered_and_only_the_rankers_scores_are_offered_in_bulk(sample, editor, client_of):
    client = client_of(editor)
    assert press(client, "tune", sample, threshold=50).context["confident"]
    readers = press(client, "tune", sample, readers=100).context["suggested"]
    assert "editors" not in {row.suggestion.source for row in readers}
    press(client, "tune", sample, algorithm="mp_editor", profile="bisg")
    page = client.get(sample.get_absolute_url()).context
    assert (page["preferences"]["readers"], page["confident"], page["meter"].profile.slug) == (100, [], "bisg")
    assert press(client, "tune", sample, algorithm="none").status_code == 422


def test_a_clash_with_a_colleague_is_explained_beside_the_fresh_panels(emma, editor, colleague, client_of):
    accept(emma, "village", colleague)
    response = press(client_of(editor), "reject", emma, tag="village", suggested=["village"])
    assert "meanwhile" in json.loads(response["HX-Trigger"])["toast"]["value"]
    assert "by colleague" in response.text


def test_a_pasted_list_is_added_whole_and_the_meter_tells_what_does_not_fit(emma, editor, client_of):
    client = client_of(editor)
    press(client, "add_tag", emma, tag="bath; " + "x" * 300)
    assert "30/350 characters" in press(client, "add_tag", emma, tag="village").text
    response = press(client, "add_tag", emma, tag="x" * 60 + "; satire")
    assert tags("emma")[3:] == ["village", "x" * 60, "satire"]
    assert "1 tag does not fit" in response.text


def test_a_typed_tag_that_retailers_forbid_is_added_with_a_warning(emma, editor, client_of):
    response = press(client_of(editor), "add_tag", emma, tag="bestseller")
    assert ("claims a rank" in response["HX-Trigger"], tags("emma")[-1]) == (True, "bestseller")


def test_finishing_the_last_book_of_a_filter_leads_back_to_the_queue(emma, editor, client_of):
    response = client_of(editor).post(url("finish", emma.pk) + "?publisher=Murray&at=3")
    assert (response.url, book("emma").status) == (url("queue") + "?publisher=Murray", "done")


def test_two_editors_correcting_different_fields_keep_both(emma, editor, client_of):
    client = client_of(editor)
    form = client.get(url("correct_book", emma.pk)).context["form"]
    opened = {field.name: field.value() or "" for field in form}
    opened |= {f"initial-{name}": value for name, value in opened.items()}
    client.post(url("correct_book", emma.pk), opened | {"series": "Novels"})
    client.post(url("correct_book", emma.pk), opened | {"year": 1815})
    assert (book("emma").series, book("emma").year) == ("Novels", 1815)


def test_a_book_is_added_deleted_and_restored_by_hand(emma, editor, client_of):
    client = client_of(editor)
    assert "already belongs" in client.post(url("add_book"), {"title": "Again", "reference": "emma"}).text
    page = client.post(url("add_book"), {"title": "Persuasion", "description": "A navy captain."}, follow=True)
    new = page.context["book"]
    assert "navy captain" in listed(page)
    client.post(url("delete_book", new.pk))
    assert "has been deleted" in client.get(new.get_absolute_url(), follow=True).text
    assert "Persuasion" in client.get(url("deleted_books")).text
    assert client.post(url("restore_book", new.pk), follow=True).context["book"] == Book.objects.get(title="Persuasion")


@pytest.mark.parametrize("query", ["?tag=x&assignee=%00&status=odd&page=0", "?at=99999999999999999999&from=-1&q=%00"])
def test_an_odd_address_is_no_error(emma, editor, client_of, query):
    for page in (url("queue"), url("start"), emma.get_absolute_url(), url("vocabulary"), url("complete_tag")):
        assert client_of(editor).get(page + query, follow=True).status_code == 200


def every_page(emma):
    of_book = [url(name, emma.pk) for name in ("book", "history", "correct_book")]
    others = ("queue", "batches", "deleted_books", "vocabulary", "blocked", "vocabulary_changes", "variants")
    return [*of_book, *map(url, others), url("complete_tag") + "?tag=%3C", url("facet", "publisher")]


def grow(emma, editor, numbers):
    for number in numbers:
        text = f"{MARKUP} {number}"
        load(f"id,title,authors,publisher,description,tags\nb{number},{text},{text},{text},{text},{text} x; {text} y")
        load(f"book,term,count\nemma,{text} term,3")
        add(emma, f"{text} tag", editor)
        reject(emma, f"{text} not", editor)
        rename(Tag.objects.named(f"{text} x"), f"{text} z", editor)
        block(Tag.objects.named(f"{text} y"), editor)
        assign_in_bulk(BookFilter(publisher=text), editor, editor)
        if number % 2:
            delete_book(book(f"b{number}"), editor)


def test_no_pages_queries_grow_with_the_data_and_markup_stays_text(emma, editor, client_of):
    client = client_of(editor)

    def count(request):
        with CaptureQueriesContext(connection) as queries:
            response = request()
        assert response.status_code == 200
        assert MARKUP not in response.text
        return len(queries)

    def counts(tag):
        found = {page: count(lambda page=page: client.get(page)) for page in every_page(emma)}
        found["accept"] = count(lambda: press(client, "accept", emma, tag=f"{tag} in"))
        return found | {"reject": count(lambda: press(client, "reject", emma, tag=f"{tag} out"))}

    grow(emma, editor, range(2))
    few = counts("first")
    grow(emma, editor, range(2, 6))
    assert counts("second") == few
    assert max(few.values()) <= 33


def test_the_queues_filter_lasts_through_a_correction_and_the_history(emma, editor, client_of):
    client, place = client_of(editor), "?publisher=Murray&at=3"
    page, link = url("book", emma.pk) + place, place.replace("&", "&amp;")
    for name in ("correct_book", "history"):
        assert f'href="{url(name, emma.pk)}{link}"' in client.get(page).text
        assert f'href="{url("book", emma.pk)}{link}"' in client.get(url(name, emma.pk) + place).text
    assert client.post(url("correct_book", emma.pk) + place, {"title": "Emma", "reference": "emma"}).url == page
    undone = client.post(url("undo", emma.pk) + place, {"decision": add(emma, "wit", editor).pk})
    assert undone.url == url("history", emma.pk) + place


def test_the_bulk_preview_totals_the_whole_filter(sample, editor, client_of, monkeypatch):
    def total():
        return client_of(editor).get(url("accept_in_bulk"), {"language": "en", "threshold": 50, "total": ""})

    exact = total()
    monkeypatch.setattr(batches, "SAMPLED_BOOKS", 50)
    estimate = total()
    done = accept_in_bulk(BookFilter(language="en"), 0.5, editor).result
    assert f"<strong>{done['decisions']:,} tags</strong>" in exact.text
    assert f"go to {done['books']} of the books" in exact.text
    assert int(re.search(r"about (\d+) tags", estimate.text)[1]) == pytest.approx(done["decisions"], rel=0.4)
