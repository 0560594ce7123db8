import csv
import gzip
import io
import zipfile

import polars as pl
import pytest
from django.core import serializers

from archivequery.imports import DESK
from archivequery.models import Archive, Batch
from archivequery.statistics import click_statistics
from tests.archivequery.lines import BROWSER, RULES, line, search, stored_clicks, view, visit
from workbench.errors import UserError
from workbench.imports.verbs import import_now, withdraw
from workbench.models import Import, ImportNote, Job

MONDAY, TUESDAY, WEDNESDAY = visit(0, "a", 1), visit(5000, "b", 2), visit(9000, "c", 3)


def test_the_simulated_ukiyoe_log_gives_exactly_its_clicks(archive, shared_data):
    folder = shared_data / "archive" / "ukiyoe"
    import_now(DESK, folder / "access.log.gz", scope=str(archive.pk), options={"rules": RULES})
    with gzip.open(folder / "clicks.csv.gz", "rt", encoding="utf-8") as file:
        expected = {(row["query"], row["item_id"]): int(row["count"]) for row in csv.DictReader(file)}
    assert stored_clicks(archive) == expected


def test_a_real_log_with_no_site_search_gives_nothing_and_says_why(archive, load, shared_data):
    source = load("", (shared_data / "formats" / "archive" / "apache_combined.log.gz").read_bytes())
    assert not stored_clicks(archive)
    assert "no site search" in source.notes.get().message


def test_overlapping_logs_count_each_line_once(archive, load):
    load("log", MONDAY + TUESDAY)
    second = load("log", gzip.compress((TUESDAY + WEDNESDAY).replace("\n", "\r\n").encode()), "other.gz")
    assert stored_clicks(archive) == {("a", "1"): 1, ("b", "2"): 1, ("c", "3"): 1}
    assert (second.counts["added"], second.counts["unchanged"]) == (1, 1)
    assert {query.traffic for query in archive.queries} == {1}


def test_a_line_that_one_log_has_twice_is_two_clicks_however_often_it_is_uploaded(archive, load):
    for _upload in range(2):
        load("log", view(0, 1, "a") * 2)
    assert stored_clicks(archive) == {("a", "1"): 2}


def test_withdrawing_a_log_leaves_what_the_others_hold(archive, load, run_jobs):
    first = load("log", MONDAY + TUESDAY)
    load("log", TUESDAY + WEDNESDAY)
    withdraw(first, None)
    run_jobs("default")
    assert stored_clicks(archive) == {("b", "2"): 1, ("c", "3"): 1}
    assert not Batch.objects.filter(source=first).exists()


def test_a_log_read_again_with_corrected_rules_replaces_the_misreading(archive, load):
    log = line(0, "/item?id=1&keyword=%95x%8Em")
    load("log", log, rules=RULES | {"encoding": "latin-1"})
    load("log", log, rules=RULES | {"encoding": "shift_jis"})
    assert stored_clicks(archive) == {("富士", "1"): 1}


def test_a_zip_of_rotated_logs_is_one_log(archive, load):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as logs:
        logs.writestr("access.log", view(5, 1))
        logs.writestr("access.log.1", search(0, "a"))
    load("", data.getvalue())
    assert stored_clicks(archive) == {("a", "1"): 1}


def test_rules_are_remembered_for_each_archive(archive, load):
    load("log", MONDAY)
    load("log", TUESDAY, rules={})
    assert len(stored_clicks(archive)) == 2
    with pytest.raises(UserError, match="keyword parameter"):
        load("log", MONDAY, into=Archive.objects.create(slug="other", name="Other"), rules={})


def test_clicks_keep_their_time_and_a_keyed_digest_but_nothing_of_the_visitor(archive, load, tmp_path):
    log = MONDAY + MONDAY[:70] + "\n"
    load("log", log)
    load("log", log, into=Archive.objects.create(slug="other", name="Other"))
    ours, theirs = (pl.read_parquet(bytes(batch.data)) for batch in Batch.objects.order_by("pk"))
    assert ours["time"].to_list() == [1709294400_000, 1709294405_000]
    assert set(ours.columns) == {"digest", "time", "session", "query", "item", "abandoned"}
    assert set(ours["digest"]).isdisjoint(theirs["digest"])
    kept = serializers.serialize("json", [*Import.objects.all(), *ImportNote.objects.all(), *Job.objects.all()])
    assert "192.0.2.1" not in kept
    assert BROWSER[:20] not in kept
    assert (tmp_path / "log.txt").read_text() == log


def test_a_query_shows_the_spelling_typed_most_and_exports_each_as_typed(archive, load):
    load("log", visit(0, "廣重", 1) + visit(20, "廣重", 2) + visit(40, "広重", 1) + search(60, "広重 猫"))
    queries = archive.queries.order_by("folded").values_list("text", "traffic", "clicks", "abandoned")
    assert list(queries) == [("廣重", 3, 3, 0), ("広重 猫", 1, 0, 1)]
    assert stored_clicks(archive) == {("廣重", "1"): 1, ("廣重", "2"): 1, ("広重", "1"): 1}


def test_a_search_whose_click_comes_in_the_overlap_is_not_abandoned(archive, load):
    load("log", MONDAY)
    load("log", search(0, "a"))
    assert archive.queries.get().abandoned == 0


def test_statistics_count_sessions_expert_keywords_and_matching_records(archive, load):
    load("terms", "term\nab")
    one_query = visit(0, "ab", 1) + visit(20, "ab", 2) + search(40, "x")
    load("log", one_query + visit(941, "longer cd", 1) + visit(1800, "x", 3))
    assert click_statistics(archive)["matched_items"] == 0
    load("items", "id,title\n1,One\n9,Nine")
    figures = click_statistics(archive)
    assert figures["sessions"][:3] == [1, 1, 0]
    assert figures["mean_length"] == 11 / 4
    assert figures["expert_share"] == {"keywords": 2 / 4, "queries": 2 / 3, "traffic": 3 / 5}
    assert (figures["matched_items"], figures["logged_items"], figures["abandoned_share"]) == (1, 3, 1 / 5)
