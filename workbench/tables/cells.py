"""Single values, as people and spreadsheets write them."""

import re
import unicodedata
from decimal import Decimal

from django.utils.translation import gettext as _

MAX_COUNT = 2**31 - 1

# Terminal colour codes, control characters other than tab and line end, and invisible leftovers of copying.
_INVISIBLE = re.compile(r"\x1b\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ufeff\ufffe\uffff]")
_LINE_END = re.compile(r"\r\n?|[\x0b\x0c]")
_SPREADSHEET_ERRORS = frozenset(
    {"#N/A", "#NV", "#VALUE!", "#WERT!", "#REF!", "#BEZUG!", "#NAME?", "#DIV/0!", "#NUM!", "#ZAHL!", "#NULL!"}
)
_PLACEHOLDERS = frozenset({"-", "--", "–", "—", "n/a", "nan", "null", "none", "k.a.", "k. a."})
_GROUPED = re.compile(r"([1-9]\d{0,2}([,.'’ ])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,]0+)?", re.ASCII)
_DECIMAL = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d{1,2})?", re.ASCII)
_YEAR = re.compile(r"(?<!\d)([12]\d{3})(?:(?:0[1-9]|1[0-2])(?:[0-3]\d)?)?(?!\d)", re.ASCII)


class CellError(ValueError):
    """A value that cannot be used. It costs its row, not the file; the message is for the report."""


def clean_text(text: str) -> str:
    """Text without invisible characters or outer spaces, with composed accents and one kind of line end."""
    if not text.isprintable():
        text = _LINE_END.sub("\n", _INVISIBLE.sub("", text)).replace("\xa0", " ")
    return unicodedata.normalize("NFC", text.strip())


def text_or_none(text: str) -> str | None:
    """None for a blank cell, and for what a failed formula leaves in one."""
    return text if text and text not in _SPREADSHEET_ERRORS else None


def is_placeholder(text: str) -> bool:
    """Whether a cell meant for a number or a date says that there is none."""
    return text_or_none(text) is None or text.lower() in _PLACEHOLDERS


def shorten(text: str) -> str:
    """A value short enough to quote in a message."""
    return text if len(text) <= 60 else text[:59] + "…"


def whole_number(text: str) -> int | None:
    """The whole number that `text` spells. Being whole, 15.702 and 15,702 can only mean thousands."""
    if len(text) > 40:
        return None
    if text.isascii() and text.isdigit():
        return int(text)
    text = unicodedata.normalize("NFKC", text)
    if grouped := _GROUPED.fullmatch(text):
        return int(grouped[1].replace(grouped[2], ""))
    if _DECIMAL.fullmatch(text) and (number := Decimal(text.replace(",", "."))) == int(number):
        return int(number)
    return None


def parse_count(text: str, default: int = 1) -> int:
    """A count of zero or more; `default` for a blank cell."""
    count = whole_number(text) if text else default
    if count is None:
        raise CellError(_("“%s” is not a count: it must be a whole number, zero or more.") % shorten(text))
    if count > MAX_COUNT:
        raise CellError(_("“%s” is too large for a count.") % shorten(text))
    return count


def parse_year(text: str) -> int | None:
    """The year in 1887, c1887, [1887], 1.887, -440 or a full date; None for a blank cell."""
    if is_placeholder(text):
        return None
    number = whole_number(text.removeprefix("-"))
    if number is not None and number < 3000:
        return (-number if text.startswith("-") else number) or None
    if found := _YEAR.search(unicodedata.normalize("NFKC", text)):
        return int(found[1])
    raise CellError(_("“%s” is not a year.") % shorten(text))
