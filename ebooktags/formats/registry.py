"""Every format that the editor's desk reads. To add one, write its reader and list it in FORMATS."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Literal

from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ebooktags.formats import books, reviews, search_terms
from ebooktags.formats.records import Record
from workbench.errors import UserError
from workbench.files import ZIP_MAGIC, FilePath, Stream, open_files
from workbench.tables import Column, Table, open_table
from workbench.tables.columns import match_columns
from workbench.tables.sheets import open_sheets

if TYPE_CHECKING:
    from django.utils.functional import _StrOrPromise

Kind = Literal["books", "search_terms", "reviews"]
Corrections = Mapping[str, str | None]

HEAD_BYTES = 2**16


@dataclass
class Reading:
    """A file being read: iterate over it once. `table` is there for a preview, if the file is one."""

    records: Callable[[], Iterable[Record]]
    table: Table | None = None
    stream: Stream | None = None
    notes: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[Record]:
        return iter(self.records())

    @property
    def progress(self) -> float:
        source = self.table or self.stream
        return source.progress if source else 0.0


@dataclass(frozen=True)
class TableFormat:
    name: str
    label: "_StrOrPromise"
    kind: Kind
    columns: Sequence[Column]
    read: Callable[[Table], Iterable[Record]]
    recognise: Callable[[Table], bool]

    @contextmanager
    def open(self, path: FilePath, mapping: Corrections | None = None, preview: bool = False) -> Iterator[Reading]:
        with open_table(path, self.columns, mapping, preview) as table:
            yield Reading(lambda: self.read(table), table, notes=table.notes)


@dataclass(frozen=True)
class DocumentFormat:
    """A format that names its own fields, so it is known by its first bytes and has no columns to correct."""

    name: str
    label: "_StrOrPromise"
    kind: Kind
    reader: str  # A function in this package, from a stream to records. Named, so that lxml loads when it is needed.
    recognise: Callable[[bytes], bool]
    columns: Sequence[Column] = ()

    @contextmanager
    def open(self, path: FilePath, mapping: Corrections | None = None, preview: bool = False) -> Iterator[Reading]:
        def records() -> Iterator[Record]:
            for stream in streams:
                reading.stream = stream
                try:
                    if not self.recognise(stream.peek(HEAD_BYTES)):
                        raise UserError(_("The file is not %s. Import each format by itself.") % self.label)
                    yield from import_string(f"{__package__}.{self.reader}")(stream)
                except UserError as error:
                    raise UserError(f"{stream.member}: {error}" if stream.member else str(error)) from error

        with closing(open_files(path)) as streams:
            reading = Reading(records)
            yield reading


Format = TableFormat | DocumentFormat


def _root_name(head: bytes) -> str:
    from ebooktags.formats.markup import root_name

    return root_name(head)


def _has_root(name: str) -> Callable[[bytes], bool]:
    return lambda head: _root_name(head) == name


def _is_epub(head: bytes) -> bool:
    # A proper EPUB begins with its type. One that was zipped again by hand still begins with one of its parts.
    return head.startswith(ZIP_MAGIC) and any(mark in head for mark in (b"epub+zip", b"META-INF/container", b"OEBPS/"))


def _is_query_report(table: Table) -> bool:
    return "volume" in table.mapping.get("count", "").lower()


def _is_ads_report(table: Table) -> bool:
    return {"term", "campaign"} <= table.mapping.keys()


def _is_catalogue(table: Table) -> bool:
    """Whether a table describes its books too fully to be about anything else, though it may quote a review."""
    return len(match_columns(table.unmapped, books.COLUMNS)) > 2 and "count" not in table.mapping


def _is_search_terms(table: Table) -> bool:
    header = table.mapping.get("term", "").lower()
    return bool(header) and (header != "keyword" or "date" in table.mapping) and not _is_catalogue(table)


def _is_reviews(table: Table) -> bool:
    """Keywords beside a book are its tags, unless the header or a count says that they are readers' words."""
    header = table.mapping.get("keyword", "").lower()
    is_named = "review" in table.mapping or "review" in header or (header == "keyword" and not table.unmapped)
    is_counted = "count" in table.mapping and header not in ("", "tags")
    return (is_named or is_counted) and not _is_catalogue(table)


_books = partial(TableFormat, kind="books", columns=books.COLUMNS, read=books.read_books)
_terms = partial(TableFormat, kind="search_terms", columns=search_terms.COLUMNS, read=search_terms.read_search_terms)
_reviews = partial(TableFormat, kind="reviews", columns=reviews.COLUMNS, read=reviews.read_reviews)

# The first that recognises a file wins. The last of each kind takes any table that is said to be of that kind.
FORMATS: Sequence[Format] = (
    DocumentFormat("onix", gettext_lazy("ONIX"), "books", "onix.read_message", _has_root("onixmessage")),
    DocumentFormat("opf", gettext_lazy("EPUB package file"), "books", "epub.read_package", _has_root("package")),
    DocumentFormat("epub", gettext_lazy("EPUB"), "books", "epub.read_epub", _is_epub),
    _books("calibre", gettext_lazy("Calibre catalogue"), recognise=books.is_calibre),
    _terms("amazon_ads", gettext_lazy("Amazon Ads search term report"), recognise=_is_ads_report),
    _terms("amazon_queries", gettext_lazy("Amazon Search Query Performance"), recognise=_is_query_report),
    _terms("search_terms", gettext_lazy("Table of search terms"), recognise=_is_search_terms),
    _reviews("reviews", gettext_lazy("Table of reviews"), recognise=_is_reviews),
    _books("books", gettext_lazy("Table of books"), recognise=lambda table: True),
)
FORMATS_BY_NAME = {format.name: format for format in FORMATS}


def detect(path: FilePath, kind: Kind | None = None) -> Format:
    """The format of a file, by its content. With `kind`, a table is taken as that kind, whatever its headers."""
    with closing(open_files(path)) as streams:
        head = next(streams).read(HEAD_BYTES)
    for format in FORMATS:
        if isinstance(format, DocumentFormat) and format.recognise(head):
            if kind not in (None, format.kind):
                raise UserError(_("This file holds books (%s). Import it as books.") % format.label)
            return format
    if root := _root_name(head):
        raise UserError(_("The file is XML or HTML (<%s>), but neither ONIX nor an EPUB package.") % root[:40])
    tables = [format for format in FORMATS if isinstance(format, TableFormat) and kind in (None, format.kind)]
    with open_sheets(path, preview=True) as sheets:
        return next((format for format in tables if format.recognise(Table(sheets, format.columns))), tables[-1])
