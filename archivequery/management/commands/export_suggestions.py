from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from archivequery.commands import ArchiveCommand
from archivequery.desk.refresh import refresh_order, refresh_under_way
from archivequery.public.exports import FILE_TYPES, export_suggestions
from workbench.jobs.execution import run_now


class Command(ArchiveCommand):
    help = "Write the approved suggestions as a table (query, suggestion, rank) or as the widget's static JSON file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--format", choices=FILE_TYPES, help="by default that of the output's name, or else csv")
        parser.add_argument("--output", type=Path, metavar="FILE", help="standard output by default")

    def handle(self, *args: Any, **options: Any) -> None:
        archive, path = self.archive(options), options["output"]
        # That job withholds dead ends and publishes automatically, and there may be no worker to do it.
        if refresh_under_way(archive):
            run_now(refresh_order(archive), self.terminal)
        suffix = path.suffix[1:].lower() if path else ""
        with self.output(path) as stream:
            file_type = options["format"] or (suffix if suffix in FILE_TYPES else "csv")
            export_suggestions(archive, stream, file_type, bom=bool(path))
