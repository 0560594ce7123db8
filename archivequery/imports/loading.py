"""The steps of an import and of a withdrawal: stage, work out the new state unseen, switch, clear up."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from archivequery.desk.entries import update_traffic
from archivequery.desk.refresh import queue_refresh
from archivequery.dictionary import folded_terms, relabel_queries
from archivequery.imports import Kind, items, terms
from archivequery.imports.columns import COLUMNS, KeywordTotals, detect_kind
from archivequery.imports.storage import clear_unused, go_live, published_imports
from archivequery.logs.funnel import Funnel
from archivequery.logs.rules import LogRules
from archivequery.models import Archive, Edition
from workbench.errors import UserError
from workbench.imports.importers import publishing, withdrawing
from workbench.imports.report import Outcome, Report
from workbench.jobs.run import Run
from workbench.models import Import
from workbench.tables import open_table


def rules_for(archive: Archive, source: Import) -> LogRules:
    """The archive's remembered rules, except where this import was given its own."""
    return LogRules.from_dict(archive.log_rules | source.options.get("rules", {}) | {"search_url": archive.search_url})


def load(archive: Archive, source: Import, path: Path, run: Run, report: Report) -> None:
    source.kind = source.kind or detect_kind(path)
    if source.kind == Kind.LOG:
        _stage_log(archive, source, path, run, report)
    else:
        _stage_table(archive, source, path, run, report)
    sources = [*published_imports(archive), source]
    _switch(archive, source, sources, run, partial(publishing, source, run, report), report)


def withdraw(archive: Archive, source: Import, run: Run) -> None:
    sources = list(published_imports(archive).exclude(pk=source.pk))
    _switch(archive, source, sources, run, partial(withdrawing, source, run))


def _stage_log(archive: Archive, source: Import, path: Path, run: Run, report: Report) -> None:
    from archivequery.imports.clicks import stage_log

    rules = rules_for(archive, source)
    source.options["rules"] = rules.to_dict()
    try:
        stage_log(archive, source, path, rules, run, report)
    except UserError:
        _refuse_if_keyword_totals(path)
        raise


def _refuse_if_keyword_totals(path: Path) -> None:
    """People bring them as "the search log", and no rule or format would help."""
    try:
        detect_kind(path)
    except KeywordTotals:
        raise
    except UserError:
        pass


def _stage_table(archive: Archive, source: Import, path: Path, run: Run, report: Report) -> None:
    with open_table(path, COLUMNS[Kind(source.kind)], source.options.get("mapping")) as table:
        if source.kind == Kind.ITEMS:
            items.stage(archive, source, table, run, report)
        elif source.kind == Kind.TERMS:
            terms.stage(archive, source, table, run, report)
        else:
            from archivequery.imports.clicks import stage_counts

            stage_counts(archive, source, table, run, report)
        for note in table.notes:
            report.note(Outcome.WARNING, None, note)


def _switch(
    archive: Archive,
    source: Import,
    sources: list[Import],
    run: Run,
    transaction: Callable[[], AbstractContextManager[None]],
    report: Report | None = None,
) -> None:
    """Make the archive what `sources` give, after `source` has joined or left them."""
    dictionary = folded_terms(archive)
    edition = None
    if source.kind == Kind.ITEMS:
        edition = items.build_edition(archive, [other for other in sources if other.kind == Kind.ITEMS], run, report)
    elif source.kind != Kind.TERMS:
        from archivequery.imports import totals

        edition = totals.build_edition(archive, sources, dictionary, run)
    with transaction():
        if edition and report and source.kind == Kind.LOG:
            _finish_log(archive, source, edition, report)
        if edition:
            go_live(edition)
        if source.kind != Kind.ITEMS:  # the import changed the dictionary, or a curator may have in the meantime
            relabel_queries(archive, dictionary ^ folded_terms(archive))
        if source.kind == Kind.ITEMS:
            queue_refresh(archive)
    if source.kind in (Kind.LOG, Kind.COUNTS):
        update_traffic(archive)
    clear_unused(archive)


def _finish_log(archive: Archive, source: Import, edition: Edition, report: Report) -> None:
    new = edition.statistics["logged_clicks"] - archive.statistics(Edition.Kind.CLICKS).get("logged_clicks", 0)
    report.count(Outcome.ADDED, max(new, 0))
    report.count(Outcome.UNCHANGED, Funnel(report.details["funnel"]).clicks - max(new, 0))
    if not source.options.get("simulated"):
        Archive.objects.filter(pk=archive.pk).update(log_rules=source.options["rules"])
