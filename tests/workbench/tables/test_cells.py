from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.files import saved
from workbench.errors import UserError
from workbench.tables import (
    CellError,
    Column,
    date_parser,
    join_list,
    list_separator,
    open_table,
    parse_count,
    parse_year,
    split_list,
)
from workbench.tables.dates import parse_date


@pytest.mark.parametrize(
    "text", ["15702", "15.702", "15,702", "15 702", "15’702", "15702.0", "15.702,00", "1.5702E+4", "１５７０２"]
)
def test_counts(text):
    assert parse_count(text) == 15_702


@given(st.integers(0, 2**31 - 1), st.sampled_from(",. '"))
def test_any_count_survives_thousands_separators(count, separator):
    assert parse_count(f"{count:,}".replace(",", separator)) == count


@pytest.mark.parametrize("text", ["1.5", "0.125", "-3", "NaN", "inf", "#N/A", "about 4", "1,23,4", "9e99"])
def test_what_is_not_a_count_is_not_guessed(text):
    with pytest.raises(CellError):
        parse_count(text)


@pytest.mark.parametrize(
    "text", ["1987", "1987.0", "1.987", "c1987", "[1987]", "1987-05-01", "01.05.1987", "19870501", "1987年"]
)
def test_years(text):
    assert parse_year(text) == 1987


def test_years_before_the_common_era_and_unknown_ones():
    assert [parse_year(text) for text in ("-440", "", "n/a", "0")] == [-440, None, None, None]


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-05", "2024-03-05T23:30:00Z", "2024/3/5", "20240305", "2024年3月5日", "05.03.2024", "5.3.24"),
        *("Mar 05, 2024", "5 March 2024", "5. März 2024", "05-Mar-24", "45356", "2024-03-05 00:00:00"),
    ],
)
def test_dates(text):
    assert parse_date(text) == date(2024, 3, 5)


@pytest.mark.parametrize("text", ["2024-02-30", "soon", "2024", "5 Foo 2024"])
def test_what_is_not_a_date(text):
    with pytest.raises(CellError):
        parse_date(text)


def decide(decision, tmp_path, *cells):
    path = saved(tmp_path, "value\n" + "".join(f'"{cell}"\n' for cell in cells))
    with open_table(path, [Column("value", "Value")]) as table:
        return decision(table, "value")


def test_one_telling_date_decides_its_whole_column(tmp_path):
    assert decide(date_parser, tmp_path, "01/02/2024", "13/02/2024")("01/02/2024") == date(2024, 2, 1)
    assert decide(date_parser, tmp_path, "01/02/2024", "02/13/2024")("01/02/2024") == date(2024, 1, 2)


@pytest.mark.parametrize(
    ("cells", "reason"),
    [(["01/01/2024", "01/02/2024"], "Row 3: .* 01/02/2024"), (["1/13/2024", "13/1/2024"], "Row 3 has the day first")],
)
def test_ambiguous_dates_are_refused_by_row_and_value(tmp_path, cells, reason):
    with pytest.raises(UserError, match=reason):
        decide(date_parser, tmp_path, *cells)


def test_a_semicolon_anywhere_in_a_column_wins(tmp_path):
    assert decide(list_separator, tmp_path, *["a, b"] * 200, "c; d") == ";"
    assert decide(list_separator, tmp_path, "a, b", "c|d") == "|"
    assert decide(list_separator, tmp_path, "a, b", "c") == ","


def test_the_semicolon_of_an_entity_separates_nothing(tmp_path):
    assert decide(list_separator, tmp_path, "R&amp;D, K&uuml;ste") == ","
    assert split_list("R&amp;D; K&uuml;ste") == ("R&D", "Küste")
    assert split_list(join_list(["a&amp", "b&amp;c"])) == ("a&amp", "b&amp;c")
