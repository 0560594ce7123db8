import pytest
from hypothesis import given
from hypothesis import strategies as st
from stdnum import ean, isbn

from ebooktags.formats.identifiers import is_asin, parse_isbn
from workbench.tables import CellError


@pytest.mark.parametrize(
    "text",
    [
        *("978-0-306-40615-7", "978 0 306 40615 7", "978–0–306–40615–7", "ISBN-13: 9780306406157 (pbk.)"),
        *("urn:isbn:9780306406157", "0-306-40615-2", "ISBN 0.306.40615.2", "９７８０３０６４０６１５７"),
        *("9780306406157.0", '="9780306406157"', "'9780306406157", "9.780306406157E+12", "9,780,306,406,157"),
        *("306406152", "306406152.0", "9.780.306.406.157,00"),
    ],
)
def test_every_spelling_is_the_same_book(text):
    assert parse_isbn(text) == "9780306406157"


@given(st.integers(10**6, 10**9 - 1), st.sampled_from(["", "-", " ", "."]))
def test_an_isbn_10_with_any_punctuation_equals_its_isbn_13(number, mark):
    stem = f"978{number:09}"
    isbn13 = stem + ean.calc_check_digit(stem)
    ten = isbn.to_isbn10(isbn13).lower()
    assert parse_isbn(mark.join([ten[:1], ten[1:4], ten[4:9], ten[9:]])) == isbn13


@pytest.mark.parametrize("text", ["9.78316E+12", "9,78316E+12", "9783160000000"])
def test_what_excel_has_destroyed_is_named(text):
    with pytest.raises(CellError, match="last digits are lost"):
        parse_isbn(text)


@pytest.mark.parametrize("text", ["4006381333931", "0306406153", "0000000000", "forthcoming", "97803064061"])
def test_other_numbers_are_not_isbns(text):
    with pytest.raises(CellError, match="not a valid ISBN"):
        parse_isbn(text)


def test_asins_are_told_from_words():
    assert all(map(is_asin, ["b07xj8c8f5", "B07XJ8C8F5", "0306406152", "080442957x"]))
    assert not any(map(is_asin, ["bestseller", "1984", "b0 tanical", "1234567890"]))
