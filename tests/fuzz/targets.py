"""What is fuzzed. Each target takes any bytes, and may fail only with a message meant for a user."""

import gzip
import io
from contextlib import suppress
from pathlib import Path

from ebooktags.formats import FORMATS, BookRecord, detect
from ebooktags.formats.epub import read_package
from ebooktags.formats.identifiers import is_asin, parse_isbn, parse_reference
from ebooktags.formats.onix import merge_update, read_message, with_keywords, write_onix
from ebooktags.formats.text import language_code, plain_text
from tests.fuzz.archive_targets import ARCHIVE_TARGETS
from tests.support import onix
from tests.support.files import zipped
from workbench.errors import UserError
from workbench.tables import CellError, parse_count, parse_year, write_template
from workbench.tables.dates import parse_date


def cells(data: bytes, _scratch: Path) -> None:
    text = data.decode(errors="ignore")
    for parse in (parse_count, parse_year, parse_date, parse_isbn, parse_reference, is_asin, plain_text, language_code):
        with suppress(CellError):
            parse(text)


def uploads(data: bytes, scratch: Path) -> None:
    scratch.write_bytes(data)
    with suppress(UserError), detect(scratch).open(scratch) as reading:
        list(reading)


def messages(data: bytes, _scratch: Path) -> None:
    """What was read must also merge, take keywords, and be written as a message that reads again."""
    books, output = [], io.BytesIO()
    with suppress(UserError):
        books = [book for book in read_message(io.BytesIO(data)) if isinstance(book, BookRecord) and book.onix]
    if books:
        with suppress(UserError):
            merged = merge_update(books[0].onix, books[-1].onix)
            write_onix(output, [with_keywords(merged, ["sea", "Paris, Texas"]).product])
    if output.tell():
        assert len(list(read_message(io.BytesIO(output.getvalue())))) == 1


def packages(data: bytes, _scratch: Path) -> None:
    with suppress(UserError):
        list(read_package(io.BytesIO(data)))


def _templates() -> list[bytes]:
    streams = {format.kind: (io.BytesIO(), format.columns) for format in FORMATS if format.columns}.values()
    for stream, columns in streams:
        write_template(stream, "csv", columns)
    return [stream.getvalue() for stream, _columns in streams]


_REPORT = b'ASIN=["B07XJ8C8F5"],2024-03-01 - 2024-03-31\nSearch Query;Clicks;Date;Campaign\nsea;1.204;13/02/2024;a\n'
_CALIBRE = b'title,authors,identifiers,comments,uuid\nTides,A & B,"isbn:0306406152,amazon:B07XJ8C8F5",<p>x</p>,\n'
_PACKAGE = (
    b'<package unique-identifier="a"><metadata><identifier id="a" scheme="isbn">0306406152</identifier>'
    b'<title id="t">Tides</title><meta refines="#t" property="title-type">main</meta><creator role="aut">A</creator>'
    b"<subject>FIC047000</subject><date>2021</date><description>&lt;p>x</description></metadata></package>"
)
_MESSAGES = [
    onix.message(
        onix.product(onix.detail(onix.subject("sea") + onix.subject("moon") + onix.subject("rival", "B2"))),
        onix.product(onix.collateral(onix.text_content("<![CDATA[<p>Salt</p>]]>")) + onix.supply("1"), "04"),
    ).encode(),
    onix.message_21(
        onix.subject("a, b"), "&e;&ndash;&#146;", declaration=' encoding="latin1"', subset='[<!ENTITY e "x">]'
    ).encode(),
]
_CELLS = ["15.702,00", "9.78316E+12", '="0306406152"', "5. März 2024", "1/2/24 10:00", "&lt;p&gt;a<br>b", "45356.5"]
_ARCHIVES = [gzip.compress(_REPORT), zipped({"a.xml": _MESSAGES[0]}), zipped({"mimetype": "", "OEBPS/a": ""})]

#: Each target with the inputs that its fuzzing starts from.
TARGETS = {
    **ARCHIVE_TARGETS,
    "cells": (cells, [text.encode() for text in _CELLS]),
    "uploads": (uploads, [*_templates(), _REPORT, _CALIBRE, *_ARCHIVES]),
    "messages": (messages, _MESSAGES),
    "packages": (packages, [_PACKAGE]),
}
