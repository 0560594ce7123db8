"""Books in a table: a publisher's spreadsheet, Calibre's catalogue, or our own export."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from typing import IO

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ebooktags.formats.identifiers import check_digit_warnings, isbn_or_none, parse_id, parse_isbn
from ebooktags.formats.records import BookRecord, Skipped
from ebooktags.formats.text import language_code, plain_text, publication_year
from workbench.tables import (
    CellError,
    Column,
    Row,
    Table,
    join_list,
    list_separator,
    split_list,
    text_or_none,
    write_table,
)
from workbench.tables.writers import Cell

ISBN_HEADERS = (
    *("ISBN-13", "eISBN", "E-Book ISBN", "ISBN E-Book", "EPUB ISBN", "ISBN EPUB", "ISBN no.", "ISBN number"),
    *("ISBN-Nr.", "ISBN-Nummer", "EAN", "EAN-13", "ISBN/EAN", "GTIN", "GTIN-13", "ISBN-10", "ISBNコード"),
)
ID_HEADERS = (
    *("book id", "product id", "record reference", "SKU"),
    *("Artikelnummer", "Artikel-Nr.", "Art.-Nr.", "Titelnummer", "Titel-Nr.", "Bestellnummer", "商品コード"),
)

ISBN = Column("isbn", gettext_lazy("ISBN"), ISBN_HEADERS, example="978-0-306-40615-7")
TITLE = Column(
    "title",
    gettext_lazy("Title"),
    ("book title", "Titel", "Buchtitel", "Haupttitel", "タイトル", "書名"),
    example="Emma",
)
COLUMNS = (
    Column("id", gettext_lazy("Id"), ID_HEADERS, example="B-1001"),
    ISBN,
    TITLE,
    Column("subtitle", gettext_lazy("Subtitle"), ("Untertitel", "サブタイトル", "副題"), example="A Novel"),
    Column(
        "authors",
        gettext_lazy("Authors"),
        (
            *("author", "author name", "contributors", "creator"),
            *("Autor", "Autoren", "Autor/in", "Autor*innen", "Verfasser", "著者", "著者名"),
        ),
        example="Jane Austen",
    ),
    Column(
        "description",
        gettext_lazy("Description"),
        (
            *("long description", "blurb", "synopsis", "summary", "abstract", "comments"),
            *("Beschreibung", "Klappentext", "Inhalt", "Kurzbeschreibung", "内容紹介", "説明", "概要"),
        ),
        example="A young matchmaker misreads every heart in her village, including her own.",
    ),
    Column(
        "series",
        gettext_lazy("Series"),
        ("series title", "Reihe", "Serie", "シリーズ", "シリーズ名"),
        example="Classics",
    ),
    Column(
        "categories",
        gettext_lazy("Categories"),
        (
            *("category", "BISAC", "BISAC codes", "BISAC code", "Thema", "genres", "genre"),
            *("Kategorien", "Kategorie", "Warengruppe", "カテゴリ", "カテゴリー", "ジャンル", "分類"),
        ),
        example="FIC004000; FIC027070",
    ),
    Column(
        "language", gettext_lazy("Language"), ("languages", "language code", "lang", "Sprache", "言語"), example="en"
    ),
    Column("publisher", gettext_lazy("Publisher"), ("imprint", "Verlag", "出版社"), example="Example Press"),
    Column(
        "year",
        gettext_lazy("Year"),
        (
            *("publication year", "year published", "publication date", "pubdate", "published", "release date"),
            *("Jahr", "Erscheinungsjahr", "Erscheinungsdatum", "Erscheinungstermin", "ET"),
            *("出版年", "発行年", "発売日"),
        ),
        example="1815",
    ),
    Column(
        "tags",
        gettext_lazy("Tags"),
        (
            *("keywords", "tag", "keyword", "subjects", "subject"),
            *("Schlagwörter", "Schlagworte", "Schlagwort", "Stichwörter", "Stichworte", "タグ", "キーワード"),
        ),
        example="matchmaking; regency romance; Surrey, England",
    ),
    Column("tag_origins", gettext_lazy("Tag origins")),
    Column("identifiers", gettext_lazy("Other identifiers")),
    Column("asin", gettext_lazy("ASIN"), ("Kindle ASIN",)),
    Column("uuid", gettext_lazy("UUID")),
)
EXPORT_HEADERS = [column.name for column in COLUMNS if column.name not in ("asin", "uuid")]

_CALIBRE_ASIN = re.compile(r"^(?:amazon(?:_\w\w)?|mobi-asin):")
_ORIGIN = re.compile(r"([\w-]+): (.+)")


def is_calibre(table: Table) -> bool:
    headers = set(table.headers)
    return "tag_origins" not in headers and len(headers & {"author_sort", "comments", "identifiers", "pubdate"}) >= 2


def _author_splitter(table: Table) -> Callable[[str], tuple[str, ...]]:
    """Commas separate authors only in a column where no name is written as "Austen, Jane"."""
    separator = list_separator(table, "authors")
    if separator == "," and any(
        " " not in name for _row, text in table.values("authors") if "," in text for name in split_list(text, ",")
    ):
        separator = "|"
    if separator != ";" or not any(";" in text for _row, text in table.values("authors")):
        return lambda text: tuple(name for part in text.split(" & ") for name in split_list(part, separator))
    return split_list


def _other_ids(row: Row) -> list[str]:
    text = row["identifiers"]
    listed = split_list(text, ";" if ";" in text else ",") if text else ()
    own = [f"{name}:{value}" for name in ("asin", "uuid") if (value := row[name])]
    return [_CALIBRE_ASIN.sub("asin:", other) for other in dict.fromkeys((*listed, *own))]


def _calibre_id(row: Row) -> str:
    """Calibre numbers each library from 1, so its ids would merge the books of two libraries."""
    if row["uuid"] or not row["title"]:
        return row["uuid"]
    return "calibre-" + hashlib.blake2b(f"{row['title']}\n{row['authors']}".encode(), digest_size=6).hexdigest()


def read_books(table: Table) -> Iterator[BookRecord | Skipped]:
    calibre = is_calibre(table)
    table.require("isbn", "id", *(("title", "uuid") if calibre else ()))
    tag_separator = "," if calibre else list_separator(table, "tags")
    # "Fiction, general" is one category in a file that knows about semicolons.
    semicolons = tag_separator == ";" and any(";" in text for _row, text in table.values("tags"))
    category_separator = ";" if semicolons else list_separator(table, "categories")
    split_authors = _author_splitter(table)

    def build(row: Row) -> BookRecord:
        def line(name: str) -> str | None:
            return text_or_none(" ".join(row[name].split()))

        warnings = []
        other_ids = _other_ids(row)
        book_id = parse_id(_calibre_id(row) if calibre else row["id"] or row["uuid"])
        listed_isbn = next((other[5:] for other in other_ids if other.startswith("isbn:")), "")
        isbn = year = None
        try:
            isbn = parse_isbn(row["isbn"] or listed_isbn)
        except CellError as error:
            if not book_id:
                raise
            warnings.append(str(error))
        if not isbn and book_id and len(book_id) >= 13 and not check_digit_warnings(found := isbn_or_none(book_id)):
            isbn = found
        if calibre and isbn and not row["uuid"]:
            book_id = None  # Two editions have one title.
        other_ids = [other for other in other_ids if not other.startswith("isbn:")]
        if not (isbn or book_id):
            raise CellError(_("The row has neither an ISBN nor an id."))
        try:
            year = publication_year(row["year"])
        except CellError as error:
            warnings.append(str(error))
        origins = filter(None, map(_ORIGIN.fullmatch, split_list(row["tag_origins"])))
        return BookRecord(
            row=row.number,
            isbn=isbn,
            id=book_id,
            other_ids=tuple(other_ids),
            title=line("title"),
            subtitle=line("subtitle"),
            authors=split_authors(text_or_none(row["authors"]) or "") or None,
            description=text_or_none(plain_text(row["description"])),
            series=line("series"),
            categories=split_list(text_or_none(row["categories"]) or "", category_separator) or None,
            language=language_code(line("language") or ""),
            publisher=line("publisher"),
            year=year,
            tags=split_list(text_or_none(row["tags"]) or "", tag_separator) or None,
            tag_origins={origin[2]: origin[1] for origin in origins},
            warnings=(*warnings, *check_digit_warnings(isbn)),
        )

    return table.read(build)


def _cells(book: BookRecord) -> list[Cell]:
    return [
        *(book.id, book.isbn, book.title, book.subtitle, join_list(book.authors or ()), book.description),
        *(book.series, join_list(book.categories or ()), book.language, book.publisher, book.year),
        join_list(book.tags or ()),
        join_list(f"{origin}: {tag}" for tag, origin in book.tag_origins.items()),
        join_list(book.other_ids),
    ]


def write_books(stream: IO[bytes], file_type: str, books: Iterable[BookRecord], *, bom: bool = True) -> None:
    """A table that `read_books` turns into the same records. An origin is one word; hidden keywords stay out."""
    write_table(stream, file_type, EXPORT_HEADERS, map(_cells, books), bom=bom)
