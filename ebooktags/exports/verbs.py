"""Exporting, for pages, the API and commands alike."""

from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from more_itertools import chunked, peekable

from ebooktags.exports.ledger import Ledger
from ebooktags.exports.tables import book_records, packed_headers, packed_rows
from ebooktags.formats.books import write_books
from ebooktags.models import Export, ExportedBook, RetailerProfile
from ebooktags.search import BookFilter
from workbench.errors import UserError
from workbench.jobs.execution import run_now
from workbench.jobs.kinds import job_kind
from workbench.jobs.queueing import Order, enqueue
from workbench.jobs.run import Run, Watcher
from workbench.models import Role, User
from workbench.storage import fresh_name
from workbench.tables import write_table

BOOKS_PER_STEP = 2000
ONIX_BOOKS_PER_STEP = 200
KEPT_FILES = 25


def plan_export(
    file_format: str, chosen: BookFilter, *, profile: RetailerProfile | None = None, only_changed: bool = False
) -> Export:
    """An export yet to be started. With a `profile`, the table holds that retailer's keyword boxes."""
    if file_format not in Export.Format.values or (profile and file_format == Export.Format.ONIX):
        raise UserError(_("Export as xlsx, csv or onix; a retailer’s keywords as xlsx or csv."))
    channel = f"keywords-{profile.slug}" if profile else "onix" if file_format == Export.Format.ONIX else "books"
    return Export(
        format=file_format, profile=profile, channel=channel, filters=chosen.as_dict(), only_changed=only_changed
    )


@transaction.atomic
def start_export(export: Export, user: User | None) -> Export:
    export.user = user
    export.save()
    export.job = enqueue(_order(export, bom=True), user)
    export.save(update_fields=["job"])
    return export


def export_now(export: Export, watcher: Watcher | None = None) -> Export:
    """Write the file in this process. Its CSV is for programs, so it lacks the byte-order mark that Excel needs."""
    export.save()
    run_now(_order(export, bom=False), watcher)
    export.refresh_from_db()
    return export


def open_export(export: Export) -> IO[bytes]:
    if not export.file:
        raise UserError(_("This export has no file. Export again."))
    return default_storage.open(export.file)


def mark_downloaded(export: Export) -> None:
    """From now on this is the last export of its books."""
    Export.objects.filter(pk=export.pk, downloaded_at=None).update(downloaded_at=timezone.now())


def _order(export: Export, bom: bool) -> Order:
    return Order(export_job, _("Export books: %s") % export, Role.EDITOR, {"export_id": export.pk, "bom": bom})


@job_kind("export_books", can_retry=False)
def export_job(run: Run, export_id: int, bom: bool) -> dict[str, Any]:
    Export.objects.filter(pk=export_id).update(job=run.job)
    export = Export.objects.get(pk=export_id)
    if not export.counts:  # else a killed attempt got to the end
        ledger = Ledger(export)
        with TemporaryFile() as stream:
            file_type = _write(export, stream, ledger, run, bom)
            ledger.save()
            stored = default_storage.save(fresh_name("exports"), File(stream)) if file_type else ""
        Export.objects.filter(pk=export.pk).update(file=stored, file_type=file_type, counts=ledger.counts)
        run.log(_("Books exported: %s.") % f"{ledger.counts['books']:,}")
    _prune()
    return {"url": export.get_absolute_url()}


def _write(export: Export, stream: IO[bytes], ledger: Ledger, run: Run, bom: bool) -> str:
    """Returns the type of the file, or nothing if there is none: an ONIX message cannot be empty."""
    books = sorted(BookFilter.parse(export.filters).books().order_by().values_list("pk", flat=True))

    def each(rows: Any, size: int, *arguments: Any) -> Iterator[Any]:
        for number, some in enumerate(chunked(books, size)):
            run.progress(number * size / len(books), _("Writing the file"))
            yield from rows(some, ledger, *arguments)

    if export.format == Export.Format.ONIX:
        from ebooktags.exports.onix import onix_products
        from ebooktags.formats.onix import write_onix

        products = peekable(each(onix_products, ONIX_BOOKS_PER_STEP))
        return write_onix(stream, products) if products else ""
    if export.profile:
        budget = export.profile.budget
        write_table(stream, export.format, packed_headers(budget), each(packed_rows, BOOKS_PER_STEP, budget), bom=bom)
    elif export.channel == "books":
        write_books(stream, export.format, each(book_records, BOOKS_PER_STEP), bom=bom)
    else:
        raise UserError(_("The retailer profile has been deleted."))
    return export.format


def _prune() -> None:
    for old in Export.objects.exclude(file="").order_by("-pk")[KEPT_FILES:]:
        default_storage.delete(old.file)
        Export.objects.filter(pk=old.pk).update(file="")
        old.notes.all().delete()
        ExportedBook.objects.filter(export=old, export__downloaded_at=None).delete()
