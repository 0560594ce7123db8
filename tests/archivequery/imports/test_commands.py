import pytest
from django.core.management import CommandError, call_command

from archivequery.models import Archive
from archivequery.statistics import click_statistics
from tests.archivequery.lines import stored_clicks, visit

pytestmark = pytest.mark.django_db
LOG_RULES = ["--search-param", "keyword", "--item-url", "/item?id={id}"]


@pytest.fixture
def file(tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return str(tmp_path / name)

    return write


def test_logs_go_in_and_clicks_come_out_with_no_set_up(file, capfd):
    call_command("import_log", file("1.log", visit(0, "富士", 1)), *LOG_RULES)
    call_command("import_log", file("2.log", visit(60, "富士", 1)))
    call_command("export_clicks")
    printed = capfd.readouterr()
    assert printed.out.splitlines() == ["query,item_id,count", "富士,1,2"]
    assert "0 of 1 logged items match a record" in printed.err


def test_with_two_archives_a_command_must_name_one(file):
    items = file("items.csv", "no,title\n1,One\n")
    for slug in ("prints", "maps"):
        call_command("import_items", items, "--archive", slug, "--column", "id", "no")
    with pytest.raises(CommandError, match="--archive: maps, prints"):
        call_command("import_items", items)
    with pytest.raises(CommandError, match="no archive “print”"):
        call_command("export_clicks", "--archive", "print")


def test_two_tables_given_together_are_two_tables_whatever_their_names(file):
    tables = [file(f"{year}/clicks.csv", f"query,item_id,count\na,1,{year}\n") for year in (1, 2)]
    for _run in range(2):
        call_command("import_clicks", *tables)
    assert stored_clicks(Archive.objects.get()) == {("a", "1"): 3}


def test_a_simulated_log_is_seeded_labelled_and_reads_back_as_it_imports(archive, load, tmp_path, capfd):
    load("items", "id,title,series\na/1,Red Fuji at dawn,Views\nb 2,The wave,Views\n")
    call_command("simulate_log", "--stop-word", "the", "--output", tmp_path / "simulated.log")
    call_command("simulate_log", "--stop-word", "the", "--import")
    clicks = stored_clicks(archive)
    assert {item for _query, item in clicks} == {"a/1", "b 2"}
    assert {query for query, item in clicks if item == "b 2"} <= {"wave", "views"}
    assert click_statistics(archive)["simulated"]
    assert not Archive.objects.get().log_rules
    call_command("import_log", tmp_path / "simulated.log", *LOG_RULES)
    assert stored_clicks(archive) == clicks
