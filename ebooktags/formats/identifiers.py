"""ISBNs and ASINs, however they were written and whatever Excel did to them."""

import re
import unicodedata

from django.utils.translation import gettext as _
from stdnum import ean, isbn

from ebooktags.formats.records import BookReference
from workbench.tables import CellError
from workbench.tables.cells import is_placeholder, shorten

_LABEL = re.compile(r"^(?:URN:)?(?:E-?)?(?:ISBN|EAN)(?:[- ]?1[03](?=[: ]))?")
_REMARK = re.compile(r"\([^()]*\)$")
_POINT_ZERO = re.compile(r"([\d,. ]{9,})[.,]00?")
_EXPONENT = re.compile(r"(\d)(?:[.,](\d+))?E\+?(\d\d?)")
_PUNCTUATION = re.compile(r"[\W_ー]")
_ISBN_13 = re.compile(r"97[89]\d{10}", re.ASCII)
_ISBN_10 = re.compile(r"\d{6,9}[\dX]", re.ASCII)
_ASIN = re.compile(r"B0[0-9A-Z]{8}", re.ASCII | re.IGNORECASE)


class DestroyedIsbn(CellError):
    def __init__(self, text: str) -> None:
        super().__init__(
            _(
                "A spreadsheet has rounded this ISBN to %s, and its last digits are lost. "
                "Take it from the original again, into a column formatted as text."
            )
            % shorten(text)
        )


def unwrap(text: str) -> str:
    """An identifier without the ="…" or apostrophe that kept it text in a spreadsheet."""
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text.removeprefix("'")


def has_right_check_digit(isbn13: str) -> bool:
    return ean.calc_check_digit(isbn13[:12]) == isbn13[12]


def check_digit_warnings(isbn: str | None) -> list[str]:
    return [_("The ISBN %s has a wrong check digit.") % isbn] if isbn and not has_right_check_digit(isbn) else []


def _readings(text: str) -> list[str]:
    """The digits that a cell may stand for, likeliest first."""
    bare = unwrap(unicodedata.normalize("NFKC", text).upper().strip())
    bare = _REMARK.sub("", _LABEL.sub("", bare)).strip()
    if found := _EXPONENT.fullmatch(bare):
        digits = found[1] + (found[2] or "")
        if len(digits) <= int(found[3]):
            raise DestroyedIsbn(text)
        return [digits[: int(found[3]) + 1]]
    readings = [found[1]] if (found := _POINT_ZERO.fullmatch(bare)) else []
    # 3.16.148410.0 ends in a check digit and 306406152.0 in Excel's decimals.
    return [_PUNCTUATION.sub("", reading) for reading in [*readings, bare]]


def parse_isbn(text: str) -> str | None:
    """The 13 digits of an ISBN; None for a blank cell.

    An ISBN-13 with a wrong check digit passes, since publishers have printed such and still know the book by it.
    """
    if is_placeholder(unwrap(text)):
        return None
    for digits in [text] if _ISBN_13.fullmatch(text) else _readings(text[:100]):
        if _ISBN_13.fullmatch(digits):
            # Rounded to six digits, saved, and then shown in full again.
            if digits.endswith("0" * 7) and not has_right_check_digit(digits):
                raise DestroyedIsbn(text)
            return digits
        # Excel drops the leading zeros of an ISBN-10; the check digit tells whether that is what happened.
        if _ISBN_10.fullmatch(digits) and int(digits[:-1]) and isbn.is_valid(digits.zfill(10)):
            return isbn.to_isbn13(digits.zfill(10))
    raise CellError(_("“%s” is not a valid ISBN.") % shorten(text))


def isbn_or_none(text: str) -> str | None:
    """The ISBN, if that is what `text` is: for search boxes and for cells that may hold other things."""
    try:
        return parse_isbn(text)
    except CellError:
        return None


def is_asin(text: str) -> bool:
    """Whether this is one of Amazon's product numbers, which for a printed book is its ISBN-10."""
    return bool(_ASIN.fullmatch(text)) or (len(text) == 10 and isbn.is_valid(text))


def parse_id(text: str) -> str | None:
    """A publisher's own id. One that was rounded would merge different books, so it is refused."""
    text = unwrap(text) if text.startswith('="') else text
    if _EXPONENT.fullmatch(text) and "+" in text:
        raise CellError(_("A spreadsheet has rounded this id to %s. Format the column as text.") % shorten(text))
    return None if is_placeholder(text) else text


def parse_reference(book: str, isbn_text: str = "") -> BookReference | None:
    """The book named by a cell with an id or an ISBN, and by a cell that can only hold an ISBN."""
    if is_placeholder(book):
        found = parse_isbn(isbn_text)
        return BookReference(isbn=found) if found else None
    return BookReference(isbn_or_none(isbn_text) or isbn_or_none(book), parse_id(book))
