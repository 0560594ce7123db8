"""Review keywords, or the reviews themselves, in a table."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ebooktags.formats.identifiers import parse_reference
from ebooktags.formats.records import ReviewRecord, Skipped
from ebooktags.formats.search_terms import BOOK_COLUMNS, COUNT
from ebooktags.formats.text import plain_text
from workbench.tables import CellError, Column, Row, Table, list_separator, parse_count, split_list, text_or_none
from workbench.tables.columns import header_key

_PLURALS = ("keywords", "review keywords", "tags", "Schlagwörter", "Stichwörter")
COLUMNS = (
    *BOOK_COLUMNS,
    Column(
        "keyword",
        gettext_lazy("Review keyword"),
        ("review keyword", *_PLURALS, "Schlagwort", "Stichwort", "キーワード", "term", "tag"),
        example="witty heroine",
    ),
    COUNT,
    Column(
        "review",
        gettext_lazy("Review text"),
        ("review text", "reviews", "review body", "text", "Rezension", "Rezensionstext", "レビュー", "レビュー本文"),
    ),
)


def read_reviews(table: Table) -> Iterator[ReviewRecord | Skipped]:
    table.require("book", "isbn")
    table.require("keyword", "review")
    # Under "keyword", a comma is part of the one keyword; under "keywords" it may separate several.
    plural = header_key(table.mapping.get("keyword", "")) in map(header_key, _PLURALS)
    separator = list_separator(table, "keyword") if plural else ";"

    def build(row: Row) -> ReviewRecord:
        book = parse_reference(row["book"], row["isbn"])
        if not book:
            raise CellError(_("The row names no book."))
        keywords = split_list(text_or_none(row["keyword"]) or "", separator)
        text = text_or_none(plain_text(row["review"]))
        if not (keywords or text):
            raise CellError(_("The row has neither a review keyword nor a review."))
        count = parse_count(row["count"])
        if not count:
            raise CellError(_("The count is zero."))
        return ReviewRecord(row.number, book, keywords, count, text)

    return table.read(build)
