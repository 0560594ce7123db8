from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from ebooktags.formats import Kind
from ebooktags.imports import DESK
from workbench.commands import HeadwordCommand, add_column_option
from workbench.errors import UserError
from workbench.imports.report import Outcome
from workbench.imports.verbs import import_now


class ImportCommand(HeadwordCommand):
    """Imports each file on its own, in order, and stops at the first that fails."""

    kind: Kind

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        add_column_option(parser)

    def import_options(self, options: dict[str, Any]) -> dict[str, Any]:
        return {"kind": self.kind, "columns": dict(options["column"])}

    def handle(self, *args: Any, **options: Any) -> None:
        chosen = self.import_options(options)
        skipped_all = True
        for path in options["files"]:
            source = import_now(DESK, path, options=chosen, watcher=self.terminal)
            self.terminal.list_problems(source)
            skipped_all &= Outcome.SKIPPED in source.counts and source.counts.keys() <= {
                Outcome.SKIPPED,
                Outcome.WARNING,
            }
        if skipped_all:
            raise UserError("Every row was skipped.")
