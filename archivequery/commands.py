"""What the archive commands share."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from archivequery.archives import choose_archive
from archivequery.imports import DESK, Kind
from archivequery.models import Archive
from workbench.commands import HeadwordCommand, add_column_option
from workbench.imports.verbs import import_now


class ArchiveCommand(HeadwordCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--archive", metavar="SLUG", help="optional while there is at most one archive")

    def archive(self, options: dict[str, Any], *, create: bool = False) -> Archive:
        known = Archive.objects.count()
        archive = choose_archive(options["archive"], create=create)
        if Archive.objects.count() > known:
            self.terminal.log(_("Created the archive “%s”.") % archive.slug)
        return archive


class ImportCommand(ArchiveCommand):
    kind: Kind

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", metavar="FILE", nargs="+", type=Path)
        super().add_arguments(parser)

    def import_file(self, archive: Archive, path: Path, chosen: dict[str, Any], name: str = "") -> None:
        scope = str(archive.pk)
        source = import_now(DESK, path, scope=scope, kind=self.kind, name=name, options=chosen, watcher=self.terminal)
        self.terminal.list_problems(source)


class TableCommand(ImportCommand):
    """Imports each table on its own."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add_column_option(parser)

    def import_options(self, path: Path, options: dict[str, Any]) -> dict[str, Any]:
        return {"mapping": dict(options["column"])}

    def handle(self, *args: Any, **options: Any) -> None:
        archive = self.archive(options, create=True)
        for path in options["files"]:
            self.import_file(archive, path, self.import_options(path, options))
