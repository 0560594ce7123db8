from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from archivequery.commands import ArchiveCommand
from archivequery.exports import write_clicks


class Command(ArchiveCommand):
    help = "Write the archive's clicks as CSV: query, item_id, count."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--output", type=Path, metavar="FILE", help="standard output by default")

    def handle(self, *args: Any, **options: Any) -> None:
        archive = self.archive(options)
        with self.output(options["output"]) as stream:
            write_clicks(archive, stream, bom=False)
