import gzip
from datetime import date

import pytest

from tests.support.files import edited, saved, workbook
from workbench.errors import UserError
from workbench.tables import Column, Skipped, open_table, parse_count

COLUMNS = [
    Column("id", "Id", ("Nr.", "番号"), required=True),
    Column("title", "Title", ("Titel", "タイトル")),
    Column("count", "Count"),
]
TITLE = "Über Bäume, „groß“"
CLEAN = f'id,title\n7,"{TITLE}"\n'


def rows_in(path, mapping=None):
    with open_table(path, COLUMNS, mapping) as table:
        return list(table.read(lambda row: (row.number, row["id"], row["title"])))


@pytest.mark.parametrize(
    ("content", "row"),
    [
        pytest.param(CLEAN, 2, id="clean"),
        pytest.param(CLEAN.encode("utf-8-sig"), 2, id="byte-order mark"),
        pytest.param(gzip.compress(CLEAN.encode()), 2, id="gzip"),
        pytest.param(CLEAN.replace("\n", "\r"), 2, id="old Mac"),
        pytest.param(CLEAN.replace("Ü", "U\u0308").replace(" B", "\xa0B"), 2, id="loose accents"),
        pytest.param(f"Nr.;TITEL \r\n7;{TITLE}\r\n;\r\n".encode("cp1252"), 2, id="German Excel"),
        pytest.param(f"id\ttitle\r\n7\t{TITLE}\r\n".encode("utf-16"), 2, id="Unicode text"),
        pytest.param(f"sep=;\nid;title\n7;{TITLE}\n", 2, id="separator line"),
        pytest.param(f'Title (required), ID\n"{TITLE}", 7\n', 2, id="remarks and spaces"),
        pytest.param("Spring list\n\nTitle,Export of March\n" + CLEAN, 5, id="rows above"),
        pytest.param(f"```csv\n{CLEAN}```\n", 2, id="pasted"),
        pytest.param("id,title\n" + CLEAN, 3, id="joined files"),
        pytest.param(workbook(Books={"C3": "id", "D3": "title", "C5": 7, "D5": TITLE}), 5, id="workbook"),
        pytest.param(gzip.compress(workbook(Books=[["id", "title"], [7.0, TITLE]])), 2, id="gzipped workbook"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content, row):
    assert rows_in(saved(tmp_path, content)) == [(row, "7", TITLE)]


def test_japanese_excel(tmp_path):
    path = saved(tmp_path, "番号,タイトル\r\n1,東海道五十三次 ①表\r\n", "cp932")
    assert rows_in(path) == [(2, "1", "東海道五十三次 ①表")]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_the_first_accent_may_come_late(tmp_path, encoding):
    path = saved(tmp_path, "id,title\n" + f"1,{'plain ' * 100}\n" * 1000 + f'7,"{TITLE}"\n' * 20_000, encoding)
    assert rows_in(path)[-1] == (21_001, "7", TITLE)


@pytest.mark.parametrize("title", ["A Reader’s Guide", "Müller", "Les Misérables"])
def test_one_accent_in_a_long_western_file_does_not_make_it_japanese(tmp_path, title):
    plain = "1,The long road home\n" * 1234
    assert rows_in(saved(tmp_path, f"id,title\n{plain}7,{title}\n{plain}{plain}", "cp1252"))[1234] == (1236, "7", title)


def test_row_numbers_are_those_of_a_spreadsheet(tmp_path):
    path = saved(tmp_path, 'id,title\n1,"two\r\nlines"\n\n2,b\n')
    assert rows_in(path) == [(2, "1", "two\nlines"), (4, "2", "b")]


def test_a_single_column_may_hold_commas(tmp_path):
    assert rows_in(saved(tmp_path, "id\nParis, Texas\nb; c\n")) == [(2, "Paris, Texas", ""), (3, "b; c", "")]


def test_tabs_without_quoting_keep_their_quotation_marks(tmp_path):
    assert rows_in(saved(tmp_path, 'id\ttitle\n1\t"Hello" again\n')) == [(2, "1", '"Hello" again')]


def test_a_workbook_that_understates_its_size_is_read_to_the_end(tmp_path):
    book = workbook(Report=[["id", "title"], *([n, date(2024, 1, 31)] for n in range(300))])
    book = edited(book, "xl/worksheets/sheet1.xml", lambda xml: xml.replace(b'ref="A1:B301"', b'ref="A1"'))
    assert rows_in(saved(tmp_path, book))[-1] == (301, "299", "2024-01-31")


def test_the_sheet_with_the_columns_is_read_and_the_others_are_named(tmp_path):
    path = saved(tmp_path, workbook(Notes=[["Read this first"]], Books=[["id", "title"], [1, "a"]]))
    with open_table(path, COLUMNS, preview=True) as table:
        assert table.first_rows == [["1", "a"]]
        assert table.notes == ["Only the sheet “Books” is read, not: Notes."]


def test_the_preview_shows_the_guess_and_the_user_can_correct_it(tmp_path):
    path = saved(tmp_path, "Code;Titel;Name;Name;\nx;a;b;c;\n")
    with open_table(path, COLUMNS) as table:
        assert table.mapping == {"title": "Titel"}
        assert table.unmapped == ["Code", "Name", "Name #4"]
        assert table.missing == [COLUMNS[0]]
    with open_table(path, COLUMNS, {"id": "Code", "title": "Name #4"}) as table:
        assert list(table.read(lambda row: (row["title"], row.extra))) == [("c", {"Titel": "a", "Name": "b"})]
        assert table.progress == 1


def test_unknown_headers_below_a_title_can_still_be_mapped(tmp_path):
    path = saved(tmp_path, "Our list\nCode;Name;Price\nx;a, b, c, d;1\ny;e;2\n")
    assert rows_in(path, {"id": "Code", "title": "Name"}) == [(3, "x", "a, b, c, d"), (4, "y", "e")]


def test_only_the_last_row_can_be_the_totals(tmp_path):
    rows = rows_in(saved(tmp_path, "id,count\ntotal,2\nb,3\nTotal,5\n,\n"))
    assert rows == [(2, "total", ""), (3, "b", ""), Skipped(4, "The row holds the table's totals.")]


def test_a_failed_formula_in_a_workbook_is_not_a_blank(tmp_path):
    with open_table(saved(tmp_path, workbook(Report=[["id", "count"], [1, "#DIV/0!"]])), COLUMNS) as table:
        (skipped,) = table.read(lambda row: parse_count(row["count"]))
    assert "#DIV/0!" in skipped.reason


def test_a_bad_row_costs_only_itself(tmp_path):
    with open_table(saved(tmp_path, "id,count\n1,many\n2,1,500\n3,4\n"), COLUMNS) as table:
        wordy, shifted, good = table.read(lambda row: parse_count(row["count"]))
    assert wordy == Skipped(2, "“many” is not a count: it must be a whole number, zero or more.")
    assert "more cells than the header" in shifted.reason
    assert good == 4


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "empty"),
        ("title\na\n", "needs a column for “Id”"),
        ('id,title\n1,a\n2,"open\n3,c\n', "Row 3 has a quotation mark"),
        ('id,title\n1,"open\n2,"b"\n', "Row 2 has a quotation mark"),
        (b"%PDF-1.7", "not a table"),
        ("id," * 3000, "more than 1000 columns"),
        (b"\xd0\xcf\x11\xe0 locked", "password"),
        (CLEAN.encode() * 20_000 + CLEAN.encode("cp1252"), "mixes encodings"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_reason(tmp_path, content, reason):
    with pytest.raises(UserError, match=reason):
        rows_in(saved(tmp_path, content))
