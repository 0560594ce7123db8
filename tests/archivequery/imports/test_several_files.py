"""The files of one command, or of one zip, are one log."""

import gzip
import zipfile

import pytest
from django.core.management import call_command

from tests.archivequery.lines import line, search, stored_clicks, view, visit
from workbench.models import Import


@pytest.fixture(params=["command", "zip"])
def import_together(request, archive, tmp_path):
    def run(*logs):
        paths = [tmp_path / f"{number}.log.gz" for number in range(len(logs))]
        for path, log in zip(paths, logs, strict=True):
            path.write_bytes(gzip.compress("".join(log).encode()))
        if request.param == "zip":
            with zipfile.ZipFile(tmp_path / "logs.zip", "w") as folder:
                for path in paths:
                    folder.write(path, path.name)
            paths = [tmp_path / "logs.zip"]
        call_command("import_log", *paths, "--search-param", "keyword", "--item-url", "/item?id={id}")
        return Import.objects.get()

    return run


def test_a_visitor_is_followed_from_one_file_into_the_next(archive, import_together):
    source = import_together(view(60, 1), search(0, "富士"))
    assert stored_clicks(archive) == {("富士", "1"): 1}
    assert source.options.keys() == {"rules"}


def test_a_burst_is_found_across_files(archive, import_together):
    burst = [view(number // 10, number, "富士") for number in range(60)]
    source = import_together(burst[:30], burst[30:])
    assert (stored_clicks(archive), source.details["funnel"]["bursts"]) == ({}, 60)


def test_files_that_overlap_count_once_and_make_no_burst(archive, import_together):
    pictures = [line(1, f"/{number}.jpg") for number in range(30)]
    shared = [search(0, "富士"), *pictures, view(5, 1, "富士"), view(5, 1, "富士")]
    source = import_together(shared, [*shared, visit(60, "美人", 2)])
    assert stored_clicks(archive) == {("富士", "1"): 2, ("美人", "2"): 1}
    assert source.details["funnel"]["repeats"] == 33


def test_a_bad_line_is_named_with_its_file(import_together):
    (note,) = import_together(visit(0, "富士", 1), [search(60, "美人"), "cut sho"]).notes.all()
    assert (note.row, note.message.split()[-1]) == (2, "(1.log.gz)")
