"""What the archive commands share."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from archivequery.archives import choose_archive
from archivequery.imports import DESK, Kind
from archivequery.models import Archive
from workbench.commands import HeadwordCommand
from workbench.imports.verbs import import_now


class ArchiveCommand(HeadwordCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--archive", metavar="SLUG", help="optional while there is at most one archive")

    def archive(self, options: dict[str, Any]) -> Archive:
        return choose_archive(options["archive"])


class ImportCommand(ArchiveCommand):
    kind: Kind

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", metavar="FILE", nargs="+", type=Path)
        super().add_arguments(parser)

    def import_options(self, path: Path, options: dict[str, Any]) -> dict[str, Any]:
        return {}

    def handle(self, *args: Any, **options: Any) -> None:
        scope = str(choose_archive(options["archive"], create=True).pk)
        for path in options["files"]:
            chosen = self.import_options(path, options)
            source = import_now(DESK, path, scope=scope, kind=self.kind, options=chosen, watcher=self.terminal)
            self.terminal.list_problems(source)
