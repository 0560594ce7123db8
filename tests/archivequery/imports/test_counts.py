import io

import pytest

from archivequery.exports import write_clicks
from tests.archivequery.lines import stored_clicks, visit
from workbench.errors import UserError
from workbench.imports.verbs import withdraw

HEADER = "query,item_id,count\n"


def test_rows_of_one_pair_add_up_and_bad_rows_are_listed(archive, load):
    source = load("counts", HEADER + "Fuji,1,2\nｆｕｊｉ ,1,3\n,1,1\nedo,,1\nedo,2,many\nedo,3,0\n")
    assert stored_clicks(archive) == {("fuji", "1"): 5}
    assert sorted(source.notes.filter(outcome="skipped").values_list("row", flat=True)) == [4, 5, 6]


def test_a_blank_count_is_one_click_with_a_warning(archive, load):
    assert load("counts", HEADER + "a,1,\n").notes.get().row == 2
    assert stored_clicks(archive) == {("a", "1"): 1}


def test_a_table_replaces_its_earlier_upload_until_it_is_withdrawn(archive, load, run_jobs):
    load("counts", HEADER + "a,1,2\nb,1,1\n", "clicks.csv")
    load("counts", HEADER + "a,1,10\n", "other.csv")
    newer = load("counts", HEADER + "a,1,3\n", "Clicks.tsv")
    assert stored_clicks(archive) == {("a", "1"): 13}
    assert "replaces clicks.csv" in newer.notes.get().message
    withdraw(newer, None)
    run_jobs("default")
    assert stored_clicks(archive) == {("a", "1"): 12, ("b", "1"): 1}


def test_the_same_rows_under_another_name_count_once(archive, load):
    load("counts", HEADER + "a,1,2\nb,1,1\n", "clicks.csv")
    assert load("counts", "count;query;item_id\n1;b;1\n2;a;1\n", "copy.csv").counts["unchanged"] == 2
    assert stored_clicks(archive) == {("a", "1"): 2, ("b", "1"): 1}


def test_tables_and_logs_add_up(archive, load):
    load("counts", HEADER + "a,1,2\n")
    load("log", visit(0, "a", 1))
    assert stored_clicks(archive) == {("a", "1"): 3}


@pytest.mark.parametrize("kind", ["", "counts", "log"])
@pytest.mark.parametrize(
    "report",
    [
        "Label,Searches,Search Results pages,% Search Exits\nfuji,12,1.2,10%\n".encode("utf-16"),
        "# ------\n# Site search\n# Start date: 20240301\n# ------\n\nSearch term,Event count,Total users\nfuji,12,9\n",
    ],
    ids=["Matomo", "GA4"],
)
def test_keyword_totals_are_refused_with_the_reason(load, kind, report):
    with pytest.raises(UserError, match="name no clicked item"):
        load(kind, report)


def test_an_export_holds_no_formula_and_imports_unchanged(archive, load):
    load("counts", HEADER + '=1+1,-7,2\n"a,""b""",007,1\n')
    before = stored_clicks(archive)
    write_clicks(archive, exported := io.BytesIO())
    assert b"\n=" not in exported.getvalue()
    load("counts", exported.getvalue())
    assert stored_clicks(archive) == before == {("=1+1", "-7"): 2, ('a,"b"', "007"): 1}
