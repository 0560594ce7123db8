"""Dates. Whether 01/02/2024 is in January or February is decided once for a whole column."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache, partial

from django.utils.translation import gettext as _

from workbench.errors import UserError
from workbench.tables.cells import CellError, is_placeholder, shorten
from workbench.tables.reader import Table

_MONTH_NAMES = "jan jän|feb|mar mär mrz|apr|may mai|jun|jul|aug|sep|oct okt|nov|dec dez"
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES.split("|"), 1) for name in names.split()}
_SERIAL_EPOCH = date(1899, 12, 30)

_TIME = r"(?:(?:t|,? )\d\d?:\d\d.*)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_EITHER_ORDER = re.compile(rf"(?P<first>\d\d?)[/-](?P<second>\d\d?)[/-]{_YEAR}{_TIME}")
_SERIAL = re.compile(r"([2-6]\d{4})(?:[.,]\d+)?")
_SPELLINGS = [
    re.compile(spelling + _TIME)
    for spelling in (
        r"(?P<year>\d{4})[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)日?",
        r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
        rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",
        rf"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[ -]?(?P<month>[a-zä]{{3}})[a-z]*[.,]?[ -]{_YEAR}",
        rf"(?P<month>[a-zä]{{3}})[a-z]*\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? {_YEAR}",
    )
]


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def _date(year: str, month: str, day: str) -> date:
    century = 0 if len(year) == 4 else 2000 if int(year) < 70 else 1900
    return date(century + int(year), _MONTHS.get(month) or int(month), int(day))


def parse_date(text: str, day_first: bool = False) -> date | None:
    """The day that a cell names, without any time; None for a blank cell."""
    if is_placeholder(text):
        return None
    folded = _fold(text)
    with suppress(ValueError):
        if found := _EITHER_ORDER.fullmatch(folded):
            month, day = found.group("second", "first") if day_first else found.group("first", "second")
            return _date(found["year"], month, day)
        if found := _SERIAL.fullmatch(folded):
            return _SERIAL_EPOCH + timedelta(int(found[1]))
        for spelling in _SPELLINGS:
            if found := spelling.fullmatch(folded):
                return _date(**found.groupdict())
    raise CellError(_("“%s” is not a date. Write it like 2024-01-31.") % shorten(text))


def date_parser(table: Table, *names: str) -> Callable[[str], date | None]:
    """A parser for the dates in the named columns. Refuses a file that leaves the order of day and month open."""
    proof: dict[bool, tuple[int, str]] = {}
    doubt = None
    for number, text in table.values(*names):
        if found := _EITHER_ORDER.fullmatch(_fold(text)):
            first, second = int(found["first"]), int(found["second"])
            if min(first, second) <= 12 < max(first, second) <= 31:
                proof.setdefault(first > 12, (number, text))
            elif first != second and max(first, second) <= 12:
                doubt = doubt or (number, text)
    if len(proof) == 2:
        raise UserError(
            _("Row %(row)d has the day first (%(date)s), and row %(other_row)d the month (%(other)s). Use one order.")
            % dict(zip(("row", "date", "other_row", "other"), proof[True] + proof[False], strict=True))
        )
    if doubt and not proof:
        raise UserError(
            _(
                "Row %(row)d: nothing in the file tells whether %(date)s has the day or the month first. "
                "Write the dates like 2024-01-31, or save the file as XLSX."
            )
            % {"row": doubt[0], "date": doubt[1]}
        )
    return lru_cache(4096)(partial(parse_date, day_first=True in proof))
