import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.files import saved
from workbench.errors import UserError
from workbench.tables import Column, join_list, list_separator, open_table, split_list, write_table

COLUMNS = [Column("id", "Id"), Column("text", "Text")]
RISKY = ["=1+1", "+49", "-x", "@SUM(A1)", "＝1", "'=1", "'Tis", "9780306406157", "007", "_x0041_", 'a "b"\nc']


def written(file_type, texts):
    stream = io.BytesIO()
    write_table(stream, file_type, ["id", "text"], enumerate(texts))
    return stream.getvalue()


@pytest.mark.parametrize("file_type", ["csv", "xlsx"])
@pytest.mark.parametrize("texts", [RISKY, []])
def test_what_is_written_is_read_back(tmp_path, file_type, texts):
    with open_table(saved(tmp_path, written(file_type, texts)), COLUMNS) as table:
        assert table.headers == ["id", "text"]
        assert list(table.read(lambda row: row["text"])) == texts


def test_no_csv_cell_starts_a_formula():
    rows = list(csv.reader(io.StringIO(written("csv", ["=1+1", "\t@x", "-2", "plain"]).decode("utf-8-sig"))))
    assert [text for _id, text in rows[1:]] == ["'=1+1", "'\t@x", "'-2", "plain"]


def test_every_string_in_a_workbook_is_a_text_cell():
    sheet = openpyxl.load_workbook(io.BytesIO(written("xlsx", RISKY))).active
    assert {cell.data_type for cell in sheet["B"]} == {"s"}


def test_a_cell_too_long_for_a_workbook_is_refused_not_cut():
    with pytest.raises(UserError, match="Row 3"):
        written("xlsx", ["short", "x" * 40_000])


values = st.text("ab ,;；|\\'=、\"", min_size=1).map(lambda text: " ".join(text.split())).filter(bool)


@given(st.lists(st.lists(values, min_size=1, max_size=3, unique=True), min_size=1, max_size=3))
def test_lists_come_back_whatever_separators_their_values_hold(tmp_path_factory, lists):
    path = saved(tmp_path_factory.getbasetemp(), written("csv", map(join_list, lists)))
    with open_table(path, COLUMNS) as table:
        separator = list_separator(table, "text")
        assert list(table.read(lambda row: list(split_list(row["text"], separator)))) == lists
