"""Search terms: a plain table, or Amazon's Ads and Search Query Performance reports in English or German."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ebooktags.formats.books import ID_HEADERS, ISBN
from ebooktags.formats.identifiers import is_asin, parse_reference
from ebooktags.formats.records import SearchTermRecord, Skipped
from workbench.tables import CellError, Column, Row, Table, date_parser, parse_count, text_or_none
from workbench.tables.dates import parse_date

BOOK_COLUMNS = (
    Column("book", gettext_lazy("Book (ISBN or id)"), ("id", *ID_HEADERS, "Buch", "書籍"), example=ISBN.example),
    replace(ISBN, example=""),
)
COUNT = Column(
    "count",
    gettext_lazy("Count"),
    (
        *("clicks", "Klicks", "Search Query Volume", "Suchanfragevolumen", "Volumen der Suchabfrage", "searches"),
        *("frequency", "hits", "mentions", "Anzahl", "Häufigkeit", "回数", "件数", "クリック数"),
    ),
    example="12",
)
COLUMNS = (
    *BOOK_COLUMNS,
    Column(
        "term",
        gettext_lazy("Search term"),
        (
            *("Customer Search Term", "search term", "search terms", "Search Query", "query"),
            *("Suchbegriff eines Kunden", "Suchbegriff des Kunden", "Kundensuchbegriff", "Suchbegriff"),
            *("Suchanfrage", "Suchabfrage", "カスタマーの検索キーワード", "検索語", "検索キーワード", "keyword"),
        ),
        required=True,
        example="regency matchmaker novel",
    ),
    COUNT,
    Column(
        "date",
        gettext_lazy("Date or first day"),
        ("Start Date", "day", "Datum", "Startdatum", "Tag", "日付", "開始日"),
        example="2024-01-31",
    ),
    Column("end", gettext_lazy("Last day"), ("End Date", "Reporting Date", "Enddatum", "Berichtsdatum", "終了日")),
    Column("campaign", gettext_lazy("Campaign"), ("Campaign Name", "Kampagnenname", "Kampagne", "キャンペーン名")),
    Column("asin", gettext_lazy("ASIN"), ("Advertised ASIN", "Beworbene ASIN")),
    Column("ad_group", gettext_lazy("Ad group"), ("Ad Group Name", "Anzeigengruppenname", "Anzeigengruppe")),
    Column("targeting", gettext_lazy("Targeting"), ("Ausrichtung", "ターゲティング")),
    Column("match_type", gettext_lazy("Match type"), ("Übereinstimmungstyp", "Keyword-Übereinstimmungstyp")),
)

_ASIN_ABOVE = re.compile(r"ASIN[^=]{0,30}=\W{0,3}([0-9A-Z]{10})\b")
_PERIOD_ABOVE = re.compile(r"(\d{4}-\d\d-\d\d) ?[-–] ?(\d{4}-\d\d-\d\d)")


def _report_scope(table: Table) -> tuple[str | None, date | None, date | None]:
    """The product and the period that Search Query Performance names in a line above its header."""
    above = " ".join(cell for cells in table.above_header for cell in cells)
    asin = found[1] if (found := _ASIN_ABOVE.search(above)) else None
    try:
        start, end = map(parse_date, period.groups() if (period := _PERIOD_ABOVE.search(above)) else ("", ""))
    except CellError:
        start = end = None
    return asin, start, end


def read_search_terms(table: Table) -> Iterator[SearchTermRecord | Skipped]:
    parse_day = date_parser(table, "date", "end")
    report_asin, report_start, report_end = _report_scope(table)
    names_books = not table.mapping.keys().isdisjoint(("book", "isbn", "campaign", "asin"))

    def build(row: Row) -> SearchTermRecord:
        term = text_or_none(" ".join(row["term"].split()))
        # Amazon writes * where it does not tell the term.
        if not term or term == "*":
            raise CellError(_("The row has no search term."))
        if is_asin(term):
            raise CellError(_("The term is a product number (ASIN), not words."))
        count = parse_count(row["count"])
        if not count:
            raise CellError(_("The count is zero."))
        book = parse_reference(row["book"], row["isbn"])
        campaign, asin = text_or_none(row["campaign"]), text_or_none(row["asin"].upper()) or report_asin
        if names_books and not (book or campaign or asin):
            raise CellError(_("The row names no book."))
        start, end = parse_day(row["date"]) or report_start, parse_day(row["end"])
        end = end or (start if row["date"] else report_end)
        if start and end and end < start:
            raise CellError(_("The period ends before it starts."))
        channel = " / ".join(filter(None, (row["ad_group"], row["targeting"], row["match_type"])))
        return SearchTermRecord(row.number, term, count, book, campaign, asin, channel, start or end, end or start)

    return table.read(build)
