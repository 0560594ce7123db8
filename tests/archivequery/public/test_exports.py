import json

import pytest
from django.core.management import call_command

from archivequery.desk.decisions import approve, block, reject


@pytest.fixture(autouse=True)
def _decided(stocked, curator):
    for query, suggestion in [("美人", "見返り美人"), ("美人", "三美人"), ("美人", "英泉"), ("=広重", "東海道")]:
        approve(stocked, curator, query, suggestion)
    reject(stocked, curator, "義経", "弁慶")
    block(stocked, curator, "英泉")


def test_the_table_has_what_is_published_and_no_formula(tmp_path):
    call_command("export_suggestions", "--output", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines() == [
        "query,suggestion,rank",
        "'=広重,東海道,1",
        "美人,見返り美人,1",
        "美人,三美人,2",
    ]


def test_the_static_file_is_the_same_from_page_and_command(tmp_path, client_of, curator):
    call_command("export_suggestions", "--output", tmp_path / "out.json")
    assert (
        client_of(curator).get("/archives/prints/suggestions.json").getvalue() == (tmp_path / "out.json").read_bytes()
    )
    content = json.loads((tmp_path / "out.json").read_bytes())
    assert content["queries"] == {"=広重": ["東海道"], "美人": ["見返り美人", "三美人"]}
    assert content["folds"]["廣"] == "広"
    assert "國" not in content["folds"]


def test_the_command_exports_no_dead_end_though_no_worker_has_run(stocked, load, curator, capfd):
    load("items", "id,title\nlent,借物\n", "lent.csv")
    for suggestion in ("借物", "北斎"):
        approve(stocked, curator, "富士", suggestion)
    load("items", "id,deleted\nlent,yes\n", "returned.csv")
    call_command("export_suggestions")
    assert [row for row in capfd.readouterr().out.splitlines() if row.startswith("富士")] == ["富士,北斎,1"]
