from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from headword.backups.restoring import restore
from workbench.commands import HeadwordCommand


class Command(HeadwordCommand):
    help = "Fill an empty installation, on SQLite or PostgreSQL, from a backup."
    sets_up = False  # the backup says which schema to begin with

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        restore(file, self.terminal.progress)
        self.terminal.log(f"Restored from {file}.")
