"""The metadata of an EPUB 2 or 3, from the book or from its package file (OPF)."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO
from urllib.parse import unquote

from django.utils.translation import gettext as _

from ebooktags.formats.identifiers import check_digit_warnings, has_right_check_digit, is_asin, isbn_or_none
from ebooktags.formats.markup import Element, inner_markup, line_of, stream_elements
from ebooktags.formats.records import BookRecord, Skipped
from ebooktags.formats.text import language_code, plain_text, publication_year
from workbench.errors import UserError
from workbench.files import open_member, open_zip
from workbench.tables import CellError, split_list

_CONTAINER = "META-INF/container.xml"
_BISAC = re.compile(r"[A-Z]{3}\d{6}\b")


class _Metadata:
    def __init__(self, metadata: Element) -> None:
        self._metadata = metadata
        self._metas: dict[tuple[str, str], list[Element]] = {}
        for meta in metadata.iter("{*}meta"):
            subject = (meta.get("refines", "").removeprefix("#"), meta.get("property") or meta.get("name", ""))
            self._metas.setdefault(subject, []).append(meta)
        self._said = {subject: [line_of(meta)[:100] for meta in metas[:20]] for subject, metas in self._metas.items()}

    def elements(self, name: str) -> list[Element]:
        return [element for element in self._metadata.iter(f"{{*}}{name}", f"{{*}}{name.title()}") if line_of(element)]

    def first(self, name: str) -> str:
        return next(map(line_of, self.elements(name)), "")

    def metas(self, name: str, refines: str = "") -> list[Element]:
        return self._metas.get((refines, name), [])

    def about(self, element: Element, name: str) -> list[str]:
        """What is said of an element: in attributes by EPUB 2, in refining meta elements by EPUB 3."""
        said = [value for attribute, value in element.items() if attribute.rpartition("}")[2] == name]
        return said + self._said.get((element.get("id") or "#", name), [])


def _identifiers(metadata: _Metadata, unique: str | None) -> tuple[str | None, str | None, tuple[str, ...]]:
    """The ISBN, the package's own id, and the other identifiers."""
    isbn, ids = None, []
    for element in sorted(metadata.elements("identifier"), key=lambda element: element.get("id") != unique):
        value = line_of(element)
        scheme = "".join(metadata.about(element, "scheme")).lower()
        # Calibre numbers each library from 1, and a short number can pass for an ISBN-10 by chance.
        if scheme == "calibre" or value.startswith("calibre:"):
            continue
        found = isbn_or_none(value) if len(value) >= 10 else None
        if found and (has_right_check_digit(found) or "isbn" in scheme + value.lower()):
            isbn = isbn or found
        elif is_asin(asin := value.rpartition(":")[2]):
            ids.append(f"asin:{asin}")
        elif "isbn" not in scheme + value.lower():
            ids.append(value.removeprefix("urn:uuid:").removeprefix("uuid:"))
    return isbn, next(iter(ids), None), tuple(dict.fromkeys(ids[1:]))


def _subjects(metadata: _Metadata) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Categories and tags."""
    categories: list[str] = []
    tags: list[str] = []
    for subject in metadata.elements("subject"):
        text = line_of(subject)
        authority = "".join(metadata.about(subject, "authority")).lower()
        code = next(iter(metadata.about(subject, "term")), text)
        if bisac := _BISAC.match(code):
            categories.append(bisac[0])
        elif authority in ("bisac", "thema", "wgs"):
            categories.append({"thema": "Thema ", "wgs": "Warengruppe "}.get(authority, "") + code)
        else:
            tags += split_list(text)
    return tuple(dict.fromkeys(categories)), tuple(dict.fromkeys(tags))


def _year(metadata: _Metadata) -> int | None:
    for date in metadata.elements("date"):
        if "modification" not in metadata.about(date, "event"):
            with suppress(CellError):
                if year := publication_year(line_of(date)):
                    return year
    return None


def _book(element: Element) -> BookRecord | Skipped:
    metadata = _Metadata(element)
    isbn, book_id, other_ids = _identifiers(metadata, element.getparent().get("unique-identifier"))
    titles: dict[str, str] = {}
    for title in metadata.elements("title"):
        titles.setdefault(next(iter(metadata.about(title, "title-type")), ""), line_of(title))
    if not titles:
        return Skipped(1, _("The book has no title."))
    if not (isbn or book_id):
        return Skipped(1, _("The book has neither an ISBN nor an id."))
    creators = metadata.elements("creator")
    authors = [line_of(one) for one in creators if "aut" in (metadata.about(one, "role") or ["aut"])]
    blurbs = [
        blurb
        for short in metadata.elements("description")[:1]
        for blurb in (*metadata.metas("se:long-description", short.get("id") or "#"), short)
    ]
    series = [line_of(meta) for meta in metadata.metas("belongs-to-collection")]
    series += [" ".join(meta.get("content", "").split()) for meta in metadata.metas("calibre:series")]
    categories, tags = _subjects(metadata)
    return BookRecord(
        row=1,
        isbn=isbn,
        id=book_id,
        other_ids=other_ids,
        title=titles.get("main") or titles.get("") or next(iter(titles.values())),
        subtitle=titles.get("subtitle"),
        authors=tuple(dict.fromkeys(authors)) or None,
        description=next((plain_text(inner_markup(blurb)) for blurb in blurbs), None) or None,
        series=next(filter(None, series), titles.get("collection")),
        categories=categories or None,
        language=language_code(metadata.first("language")),
        publisher=metadata.first("publisher") or None,
        year=_year(metadata),
        tags=tags or None,
        warnings=tuple(check_digit_warnings(isbn)),
    )


def read_package(stream: IO[bytes]) -> Iterator[BookRecord | Skipped]:
    for metadata in stream_elements(stream, "metadata"):
        yield _book(metadata)
        return
    raise UserError(_("The package file has no metadata."))


def read_epub(stream: IO[bytes]) -> Iterator[BookRecord | Skipped]:
    with TemporaryFile() as file:
        shutil.copyfileobj(stream, file)
        file.flush()
        archive = open_zip(file)
        names = archive.namelist()
        if _CONTAINER in names:
            for listing in stream_elements(open_member(archive, _CONTAINER, file), "rootfiles"):
                for entry in listing.iter("{*}rootfile"):
                    if (name := unquote(entry.get("full-path", ""))) in names:
                        yield from read_package(open_member(archive, name, file))
                        return
    raise UserError(_("The EPUB has no package file."))
