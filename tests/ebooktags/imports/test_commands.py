import gzip
import io

import pytest
from django.core.management import CommandError, call_command

from ebooktags.models import RetailerProfile
from tests.ebooktags.catalogue import terms
from workbench.models import Job


@pytest.fixture
def run(db, tmp_path):
    """Runs a command on a gzipped file, and gives its messages."""

    def run_command(name, text, *arguments):
        (tmp_path / "file.gz").write_bytes(gzip.compress(text.encode()))
        call_command(name, str(tmp_path / "file.gz"), *arguments, stderr=(messages := io.StringIO()))
        return messages.getvalue()

    return run_command


def test_books_go_in_and_come_out_and_nothing_is_trained(run, tmp_path):
    messages = run("import_books", "id,title,Words\na,Emma,love; wit\nb,,", "--column", "tags", "Words")
    assert "1 added, 1 skipped" in messages
    assert "Row 3: There is no book b yet" in messages
    RetailerProfile.objects.get_or_create(slug="kdp", defaults={"name": "KDP", "boxes": 7, "size": 50})
    for file_format, row in ("csv", "a,,Emma,,,,,,,,,love; wit,,"), ("kdp", "a,,Emma,,love wit,,,,,,,"):
        call_command("export_books", format=file_format, output=tmp_path / "out", stderr=io.StringIO())
        header, line = (tmp_path / "out").read_text().splitlines()
        assert (header[:14], line) == ("id,isbn,title,", row)
    assert not Job.objects.filter(queue="training").exists()


def test_readers_words_are_given_a_book_or_a_campaign(run):
    run("import_books", "id,title\na,Emma\nb,Dracula")
    run("import_search_terms", "term,count\nregency,3", "--book", "a")
    run("import_search_terms", "campaign,term,count\nNight,vampires,2", "--campaign", "Night", "b")
    run("import_reviews", "id,keywords\na,witty")
    assert (terms("a"), terms("b"), terms("a", "review")) == ({"regency": 3}, {"vampires": 2}, {"witty": 1})


def test_a_command_that_could_use_no_row_fails(run):
    with pytest.raises(CommandError, match="Every row was skipped"):
        run("import_search_terms", "book,term\na,regency")


def test_an_export_with_nothing_to_write_leaves_the_output_alone(run, tmp_path):
    run("import_books", "id,title\na,Emma")
    with pytest.raises(CommandError, match="No book has an ONIX record"):
        call_command("export_books", output=tmp_path / "out.xml", stderr=io.StringIO())
    assert not (tmp_path / "out.xml").exists()
