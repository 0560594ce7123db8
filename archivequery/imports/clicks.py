"""Staging logs and count tables as batches of Parquet."""

import hashlib
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import polars as pl
from django.utils.translation import gettext as _

from archivequery.imports import Kind
from archivequery.imports.columns import refuse_keyword_totals
from archivequery.imports.items import identifier_in
from archivequery.imports.storage import chunks, published_imports, save_batch
from archivequery.logs.reader import LogReader, read_blocks
from archivequery.logs.rules import LogRules
from archivequery.models import Archive
from archivequery.text import MAX_TEXT_LENGTH, is_usable
from recommenders.text.keys import key
from workbench.errors import UserError
from workbench.files import open_files
from workbench.imports.report import Outcome, Report
from workbench.jobs.run import Run
from workbench.models import Import
from workbench.tables import CellError, Row, Skipped, Table, parse_count

ROWS_PER_BATCH = 200_000
COUNTS_SCHEMA = {"query": pl.String, "item": pl.String, "count": pl.Int64}
FILE_SUFFIXES = re.compile(r"(\.(csv|tsv|txt|xlsx?|ods|gz|zip))+$")


def stage_log(archive: Archive, source: Import, path: Path, rules: LogRules, run: Run, report: Report) -> None:
    """The members of a zip, or the files that one command names, are read as one log."""
    paths = [path, *map(Path, source.options.pop("further_files", []))]
    names: list[str] = []
    share_read = 0.0

    def blocks() -> Iterator[pl.DataFrame]:
        nonlocal share_read
        for done, file in enumerate(paths):
            with closing(open_files(file)) as streams:
                for stream in streams:
                    names.append(stream.member or file.name)
                    for block in read_blocks(stream, file=len(names) - 1):
                        share_read = (done + stream.progress) / len(paths)
                        yield block

    reader = LogReader(rules, bytes.fromhex(archive.digest_key))
    logged: set[str] = set()
    for events in reader.events(blocks(), lambda: run.progress(0.5 * share_read, _("Reading the log"))):
        run.progress(0.5, _("Following visitors"))
        logged.update(events["item"].drop_nulls().unique().to_list())
        _save(archive, source, events)
    funnel = reader.funnel
    report.details["funnel"] = funnel.fates
    run.log(_("%(name)s has %(lines)s lines.") % {"name": source.name, "lines": f"{funnel.lines:,}"})
    for step in funnel.steps():
        run.log(f"{-step.removed:>12,}  {step.label}")
    run.log(f"{funnel.clicks:>12,}  " + _("Clicks"))
    for file, number in reader.bad_lines:
        where = f" ({names[file]})" if len(names) > 1 else ""
        report.note(Outcome.SKIPPED, number, _("The line is cut short, or does not fit the log format.") + where)
    report.count(Outcome.SKIPPED, funnel.fates["bad_lines"] - len(reader.bad_lines))
    for advice in funnel.advice(rules):
        report.note(Outcome.WARNING, None, advice)
    _report_matches(archive, logged, run, report)


def stage_counts(archive: Archive, source: Import, table: Table, run: Run, report: Report) -> None:
    refuse_keyword_totals(table)
    frames, first_problem = [pl.DataFrame(schema=COUNTS_SCHEMA)], ""
    for chunk in chunks(table.read(lambda row: _count_row(row, "count" in table.mapping, report))):
        for skipped in (row for row in chunk if isinstance(row, Skipped)):
            report.note(Outcome.SKIPPED, skipped.row, skipped.reason)
            first_problem = first_problem or _("Row %(row)d: %(why)s") % {"row": skipped.row, "why": skipped.reason}
        frames.append(pl.DataFrame([row for row in chunk if isinstance(row, tuple)], COUNTS_SCHEMA, orient="row"))
        run.progress(0.5 * table.progress, _("Reading clicks"))
    rows = pl.concat(frames)
    if rows.is_empty():
        raise UserError(f"{_('The file has no usable row.')} {first_problem}".strip())
    if "count" not in table.mapping and table.unmapped:
        message = _("No column is headed “count”, so each row is one click. Not read: %s.")
        report.note(Outcome.WARNING, None, message % ", ".join(table.unmapped))
    counts = rows.group_by("query", "item").sum().filter(pl.col("count") > 0).sort("query", "item")
    _save(archive, source, counts)
    source.options["fingerprint"] = hashlib.sha256(counts.write_csv().encode()).hexdigest()
    earlier = counted_tables(list(published_imports(archive).filter(kind=Kind.COUNTS)))
    replaced = [other for other in earlier if other not in counted_tables([*earlier, source])]
    for other in replaced:
        message = _("This replaces %(name)s of %(date)s, which has the same name or the same rows.")
        report.note(Outcome.WARNING, None, message % {"name": other.name, "date": f"{other.created_at:%Y-%m-%d}"})
    is_repeat = any(other.options["fingerprint"] == source.options["fingerprint"] for other in replaced)
    report.count(Outcome.UNCHANGED if is_repeat else Outcome.CHANGED if replaced else Outcome.ADDED, len(rows))
    _report_matches(archive, counts["item"].unique(), run, report)


def table_name(source: Import) -> str:
    """What makes two count tables the same table, unless their rows do."""
    return FILE_SUFFIXES.sub("", key(source.options.get("table_name") or source.name))


def counted_tables(tables: Sequence[Import]) -> list[Import]:
    """Of count tables in the order of their import, those that no later one replaces."""
    counted, taken = [], set[str]()
    for table in reversed(tables):
        marks = {table_name(table), table.options["fingerprint"]}
        if taken.isdisjoint(marks):
            counted.append(table)
            taken |= marks
    return counted


def _count_row(row: Row, has_counts: bool, report: Report) -> tuple[str, str, int]:
    query = key(row["query"])
    if not query:
        raise CellError(_("The row has no query."))
    if not is_usable(query):
        raise CellError(_("A query is readable text of at most %d characters.") % MAX_TEXT_LENGTH)
    identifier = identifier_in(row["item_id"])
    if has_counts and not row["count"]:
        report.note(Outcome.WARNING, row.number, _("The count is blank, so the row is one click."))
    return query, identifier, parse_count(row["count"])


def _save(archive: Archive, source: Import, frame: pl.DataFrame) -> None:
    for part in frame.iter_slices(ROWS_PER_BATCH):
        part.write_parquet(data := io.BytesIO(), statistics=False)
        save_batch(archive, source, data.getvalue())


def _report_matches(archive: Archive, identifiers: Iterable[str], run: Run, report: Report) -> None:
    if not (logged := set(identifiers)):
        return
    unmatched = logged.difference(archive.items.values_list("identifier", flat=True))
    numbers = {"matched": len(logged) - len(unmatched), "logged": len(logged)}
    report.details["matches"] = numbers | {"unmatched": sorted(unmatched)[:5]}
    run.log(_("%(matched)s of %(logged)s logged items match a record.") % {k: f"{n:,}" for k, n in numbers.items()})
