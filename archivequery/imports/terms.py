"""Dictionary uploads: a table of terms and readings, or a plain list with no header."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from archivequery.dictionary import MAX_TERM_LENGTH
from archivequery.imports.columns import is_plain_list
from archivequery.imports.storage import write_rows
from archivequery.models import Archive, Term
from recommenders.text.folding import fold
from recommenders.text.keys import tidy
from workbench.errors import UserError
from workbench.imports.report import Outcome, Report
from workbench.jobs.run import Run
from workbench.models import Import
from workbench.tables import Row, Skipped, Table

Entry = tuple[int, str, str]


def stage(archive: Archive, source: Import, table: Table, run: Run, report: Report) -> None:
    known = dict(archive.terms.values_list("folded", "reading"))
    edited = set(Term.objects.filter(archive=archive, source=None).values_list("folded", flat=True))
    terms: dict[str, tuple[str, str]] = {}
    for entry in _entries(table, report):
        if isinstance(entry, Skipped):
            report.note(Outcome.SKIPPED, entry.row, entry.reason)
            continue
        row, text, reading = entry
        folded = fold(text)
        if not folded or max(len(text), len(reading)) > MAX_TERM_LENGTH:
            report.note(Outcome.SKIPPED, row, _("The term is missing or over %d characters.") % MAX_TERM_LENGTH)
        elif folded in terms:
            report.count(Outcome.UNCHANGED)
            terms[folded] = (terms[folded][0], terms[folded][1] or reading)
        else:
            terms[folded] = (text, reading)
            if folded in edited and folded not in known:
                report.note(Outcome.WARNING, row, _("A curator removed %s, so it stays out.") % text)
            elif folded not in known:
                report.note(Outcome.ADDED, row, text)
            elif reading and reading != known[folded] and folded not in edited:
                report.note(Outcome.CHANGED, row, f"{text}: {reading}")
            else:
                report.count(Outcome.UNCHANGED)
    if not terms:
        raise UserError(_("The file has no term."))
    rows = ((archive.pk, source.pk, folded, *entry, False) for folded, entry in terms.items())
    for written in write_rows(Term, ["archive", "source", "folded", "text", "reading", "is_removed"], rows):
        run.progress(written / len(terms), _("Storing terms"))


def _entries(table: Table, report: Report) -> Iterator[Entry | Skipped]:
    if not is_plain_list(table):
        table.require("term")
        yield from table.read(lambda row: (row.number, tidy(row["term"]), tidy(row["reading"])))
        return
    # What the table reader takes for the header is the first term.
    term, reading = [*table.headers, ""][:2]
    report.note(Outcome.WARNING, table.header_row, _("No column is headed “term”, so %s is a term too.") % term)
    for number, cells in enumerate(table.above_header, 1):
        if any(cells):
            yield number, tidy(cells[0]), tidy("".join(cells[1:2]))
    yield table.header_row, term, "" if reading.startswith("#") else reading

    def entry(row: Row) -> Entry:
        cells = row.extra
        return row.number, tidy(cells.get(term, "")), tidy(cells.get(reading, ""))

    yield from table.read(entry)
