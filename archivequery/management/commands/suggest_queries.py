from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from archivequery.commands import ArchiveCommand
from archivequery.desk.suggestions import rank_many, suggest_many
from archivequery.imports import Kind
from archivequery.imports.columns import COLUMNS
from archivequery.learner import DEFAULT_METHOD, methods
from archivequery.models import Archive
from workbench.tables import Skipped, open_table, write_csv


class Command(ArchiveCommand):
    help = "Write suggestions as CSV (query, suggestion, score) for each distinct value in a file's query column."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        super().add_arguments(parser)
        parser.add_argument("--algorithm", choices=methods(), default=DEFAULT_METHOD)
        parser.add_argument("--limit", type=int, default=10, metavar="N", help="suggestions for each query; 10")
        parser.add_argument("--unfiltered", action="store_true", help="the ranking before any filter")
        parser.add_argument("--output", type=Path, metavar="FILE", help="standard output by default")

    def handle(self, *args: Any, **options: Any) -> None:
        archive = self.archive(options)
        queries = list(dict.fromkeys(self._read(options["file"])))
        lists = _lists(archive, queries, options["algorithm"], options["limit"], options["unfiltered"])
        if not options["unfiltered"] and not archive.item_count:
            self.terminal.log(_("No query finds an item, as the archive has none. Import items, or use --unfiltered."))
        with self.output(options["output"]) as stream:
            write_csv(stream, ["query", "suggestion", "score"], self._rows(queries, lists), bom=False)

    def _read(self, path: Path) -> Iterator[str]:
        with open_table(path, [column for column in COLUMNS[Kind.COUNTS] if column.name == "query"]) as table:
            for query in table.read(lambda row: row["query"]):
                if isinstance(query, Skipped):
                    self.terminal.log(_("Row %(row)d: %(message)s") % {"row": query.row, "message": query.reason})
                elif query:
                    yield query

    def _rows(self, queries: list[str], lists: Iterable[Iterable[tuple[str, float]]]) -> Iterator[tuple[Any, ...]]:
        for done, (query, suggestions) in enumerate(zip(queries, lists, strict=True)):
            self.terminal.progress(done / len(queries), _("Suggesting"))
            yield from ((query, text, float(f"{score:.6g}")) for text, score in suggestions)


def _lists(
    archive: Archive, queries: list[str], method: str, limit: int, unfiltered: bool
) -> Iterable[list[tuple[str, float]]]:
    if unfiltered:
        return rank_many(archive, queries, method, limit)
    return ([(s.spelling, s.score) for s in found] for found in suggest_many(archive, queries, method, limit))
