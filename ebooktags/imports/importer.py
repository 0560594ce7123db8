"""The editor's desk's importer: read, stage, publish in one step, then clear up."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.db import DatabaseError
from django.db.models import Exists, OuterRef, Q
from django.http import QueryDict
from django.urls import reverse
from django.utils.translation import gettext as _
from more_itertools import chunked

from ebooktags.formats import FORMATS_BY_NAME, Reading, Skipped
from ebooktags.imports import DESK, LEARNER
from ebooktags.imports.books import BookLoader
from ebooktags.imports.cleanup import clear_up
from ebooktags.imports.preview import format_of, preview_file
from ebooktags.imports.publishing import publish_books
from ebooktags.imports.staging import Stager
from ebooktags.imports.statements import published_imports
from ebooktags.imports.terms import TermLoader
from ebooktags.imports.totals import books_counted_by, publish_totals, report_totals, stage_totals
from ebooktags.imports.vocabulary import Vocabulary
from ebooktags.models import Book, Statement
from workbench.errors import UserError
from workbench.imports.importers import Importer, Preview, publishing, register, withdrawing
from workbench.imports.report import Outcome, Report
from workbench.jobs.execution import explain
from workbench.jobs.run import Run
from workbench.models import Import, Role

ROWS_PER_STEP = 2000
#: A book can have thousands of search terms.
BOOKS_PER_TOTAL = 200
READING_SHARE = 0.7


@register
class CatalogueImporter(Importer):
    desk = DESK
    role = Role.EDITOR
    learner = LEARNER
    base_template = "ebooktags/base.html"
    report_template = "ebooktags/imports/report.html"

    def list_url(self, scope: str) -> str:
        return reverse("ebooktags:imports")

    def desk_url(self, scope: str) -> str:
        return reverse("ebooktags:queue")

    def kind_label(self, kind: str) -> str:
        return str(FORMATS_BY_NAME[kind].label)

    def preview(self, source: Import, path: Path, form: QueryDict | None) -> Preview:
        return preview_file(source, path, form)

    def load(self, source: Import, path: Path, run: Run, report: Report) -> None:
        file_format = format_of(source, path)
        source.kind = file_format.name
        imports = published_imports() | {source.pk}
        with file_format.open(path, source.options.get("columns")) as reading:
            batches = _batches(reading, run, report)
            if file_format.kind == "books":
                _stage_books(source, batches, imports, run, report)
            else:
                _stage_terms(source, batches, imports, run, report)
            if not report.counts:
                raise UserError(_("The file has nothing in it to import."))
            for note in reading.notes:
                report.note(Outcome.WARNING, None, note)
        with publishing(source, run, report):
            _publish(source)
        _finish(source, run)

    def withdraw(self, source: Import, run: Run) -> None:
        imports = published_imports() - {source.pk}
        _mark_leftovers(source, True)
        if _holds_books(source):
            stager = Stager(source, imports, Vocabulary(source))
            for books in _steps(_shared_books(source, imports), ROWS_PER_STEP, run, 0):
                stager.stage(books)
        else:
            for books in _steps(books_counted_by(source), BOOKS_PER_TOTAL, run, 0):
                stage_totals(books, imports)
        with withdrawing(source, run):
            _publish(source)
        _finish(source, run)

    def discard(self, source: Import) -> None:
        clear_up()


def _holds_books(source: Import) -> bool:
    return FORMATS_BY_NAME[source.kind].kind == "books"


def _batches(reading: Reading, run: Run, report: Report) -> Iterator[list[Any]]:
    for records in chunked(reading, ROWS_PER_STEP):
        run.progress(READING_SHARE * reading.progress, _("Reading the file"))
        for record in records:
            if isinstance(record, Skipped):
                report.note(Outcome.SKIPPED, record.row, record.reason)
        yield [record for record in records if not isinstance(record, Skipped)]


def _steps(books: list[int], size: int, run: Run, start: float = READING_SHARE) -> Iterator[list[int]]:
    for number, some in enumerate(chunked(books, size)):
        run.progress(start + (0.95 - start) * number * size / len(books), _("Comparing with the catalogue"))
        yield some
    run.progress(0.95, _("Finishing"))


def _stage_books(source: Import, batches: Iterator[list[Any]], imports: set[int], run: Run, report: Report) -> None:
    loader = BookLoader(source, report)
    for records in batches:
        loader.load(records)
    stager = Stager(source, imports, loader.vocabulary)
    for books in _steps(sorted(loader.revisited), ROWS_PER_STEP, run):
        outcomes = stager.stage(books)
        for book in books:
            outcome, message = outcomes.get(book) or (Outcome.SKIPPED, _("A new book needs a title."))
            for row in loader.revisited[book]:
                report.note(outcome, row, message)


def _stage_terms(source: Import, batches: Iterator[list[Any]], imports: set[int], run: Run, report: Report) -> None:
    loader = TermLoader(source, report)
    load = loader.load_reviews if FORMATS_BY_NAME[source.kind].kind == "reviews" else loader.load_search_terms
    for records in batches:
        load(records)
    loader.note_unmapped_campaigns()
    for books in _steps(books_counted_by(source), BOOKS_PER_TOTAL, run):
        report_totals(source, books, imports, report)


def _shared_books(source: Import, imports: set[int]) -> list[int]:
    """The import's books that an editor added or another import speaks of. The rest vanish with it, at no cost."""
    books = Book.stored.filter(pk__in=Statement.objects.filter(brought_by=source).values("book"))
    others = Statement.objects.filter(book=OuterRef("pk"), brought_by__in=imports)
    return sorted(books.filter(Q(brought_by=None) | Exists(others)).values_list("pk", flat=True))


def _publish(source: Import) -> None:
    if _holds_books(source):
        publish_books()
    else:
        publish_totals(source)
    _mark_leftovers(source, True)  # Should the clearing up be cut short, the next import does it.


def _finish(source: Import, run: Run) -> None:
    try:
        clear_up()
        _mark_leftovers(source, False)
    except DatabaseError as error:  # A full disk, say. The work itself has taken effect, so the job has not failed.
        run.log(_("The counts of tags and publishers will catch up with the next import: %s") % explain(error))


def _mark_leftovers(source: Import, there_are_some: bool) -> None:
    Import.objects.filter(pk=source.pk).update(has_leftovers=there_are_some)
