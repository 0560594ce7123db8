"""Item tables: staging their rows, and merging those of all imports into an edition."""

import json
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.utils.translation import gettext as _

from archivequery.imports.storage import batches_of, chunks, save_batch, write_rows
from archivequery.models import Archive, Edition, Item
from archivequery.models.items import METADATA_FIELDS
from archivequery.text import MAX_TEXT_LENGTH, is_usable, is_web_address
from recommenders.text.keys import key
from recommenders.text.matching import searchable
from workbench.errors import UserError
from workbench.imports.report import Outcome, Report
from workbench.jobs.run import Run
from workbench.models import Import
from workbench.tables import CellError, Row, Skipped, Table, text_or_none
from workbench.tables.cells import shorten

ADDRESS_FIELDS = ("page_url", "image_url")
OWN_FIELDS = (*METADATA_FIELDS, *ADDRESS_FIELDS)
YES = {"1", "true", "yes", "y", "x", "ja", "wahr", "deleted"}

#: The filled fields of an item, by name.
Fields = dict[str, str]
#: Row number, identifier, and its fields or None if the item is deleted.
Record = tuple[int, str, Fields | None]


def stage(archive: Archive, source: Import, table: Table, run: Run, report: Report) -> None:
    names = {header: _field_name(header) for header in table.spare}
    usable = 0
    for chunk in chunks(table.read(lambda row: _record(row, names, report))):
        for skipped in (row for row in chunk if isinstance(row, Skipped)):
            report.note(Outcome.SKIPPED, skipped.row, skipped.reason)
        records = [row for row in chunk if not isinstance(row, Skipped)]
        usable += len(records)
        save_batch(archive, source, zlib.compress(json.dumps(records, ensure_ascii=False).encode(), 1))
        run.progress(0.4 * table.progress, _("Reading items"))
    if not usable:
        raise UserError(_("The file has no row with a usable id."))


def build_edition(archive: Archive, sources: Sequence[Import], run: Run, report: Report | None = None) -> Edition:
    """The items that these imports give. `report` learns what the last of them changes."""
    items: dict[str, Fields] = {}
    for source in sources:
        _apply(_records(source), items, report if source is sources[-1] else None)
    edition = Edition.objects.create(archive=archive, kind=Edition.Kind.ITEMS)
    rows = (_row(edition, position, *item) for position, item in enumerate(items.items()))
    for written in write_rows(Item, ["edition", "position", "identifier", *OWN_FIELDS, "extra", "search_text"], rows):
        run.progress(0.5 + 0.5 * written / len(items), _("Storing items"))
    filled = Counter(name for fields in items.values() for name in fields if name not in ADDRESS_FIELDS)
    names = [name for name in METADATA_FIELDS if name in filled] + sorted(filled.keys() - METADATA_FIELDS)
    logged = archive.clicks.values_list("item_id", flat=True).distinct()
    edition.statistics = {
        "items": len(items),
        "fields": names,
        "matched_items": sum(identifier in items for identifier in logged),
    }
    return edition


def identifier_in(text: str) -> str:
    if not text_or_none(text):
        raise CellError(_("The row has no item id."))
    if not is_usable(text):
        raise CellError(_("An id is one line of at most %d characters.") % MAX_TEXT_LENGTH)
    return text


def _field_name(header: str) -> str:
    name = key(header)
    return f"{name} (2)" if name in OWN_FIELDS else name


def _record(row: Row, names: dict[str, str], report: Report) -> Record:
    identifier = identifier_in(row["id"])
    if row["deleted"].lower() in YES:
        return row.number, identifier, None
    cells = {name: row[name] for name in OWN_FIELDS} | {names[header]: text for header, text in row.extra.items()}
    fields = {name: text for name, text in cells.items() if text_or_none(text)}
    for name in ADDRESS_FIELDS:
        if name in fields and not is_web_address(fields[name]):
            message = _("“%s” is not an http or https address, so it was left out.")
            report.note(Outcome.WARNING, row.number, message % shorten(fields.pop(name)))
    return row.number, identifier, fields


def _records(source: Import) -> Iterator[Record]:
    for data in batches_of(source):
        yield from json.loads(zlib.decompress(data))


def _apply(records: Iterable[Record], items: dict[str, Fields], report: Report | None) -> None:
    """Absent columns and blank cells change nothing."""
    first_rows: dict[str, int] = {}
    for row, identifier, fields in records:
        if report is not None:
            _report(row, identifier, fields, items.get(identifier), first_rows.setdefault(identifier, row), report)
        if fields is None:
            items.pop(identifier, None)
        else:
            items.setdefault(identifier, {}).update(fields)


def _report(row: int, identifier: str, new: Fields | None, old: Fields | None, first_row: int, report: Report) -> None:
    if first_row != row:
        message = _("%(id)s is in row %(row)d too. Where both are filled, this row's cells count.")
        report.note(Outcome.WARNING, row, message % {"id": identifier, "row": first_row})
    elif old is None and new is not None:
        report.note(Outcome.ADDED, row, f"{identifier} {shorten(new.get('title', ''))}")
    elif old is not None and new is None:
        report.note(Outcome.CHANGED, row, _("%s is deleted.") % identifier)
    elif changed := [name for name, text in (new or {}).items() if text != (old or {}).get(name)]:
        report.note(Outcome.CHANGED, row, f"{identifier}: {', '.join(changed)}")
    else:
        report.count(Outcome.UNCHANGED)


def _row(edition: Edition, position: int, identifier: str, fields: Fields) -> tuple[Any, ...]:
    own = [fields.get(name, "") for name in OWN_FIELDS]
    extra = {name: text for name, text in fields.items() if name not in OWN_FIELDS}
    words = [*own[: len(METADATA_FIELDS)], *(t for t in extra.values() if not t.startswith(("http://", "https://")))]
    return edition.pk, position, identifier, *own, json.dumps(extra, ensure_ascii=False), searchable(words)
