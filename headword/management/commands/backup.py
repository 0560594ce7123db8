from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from headword.backups.writing import back_up
from workbench.commands import HeadwordCommand


class Command(HeadwordCommand):
    help = "Write the whole installation to one file. It is safe while Headword is running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        back_up(file, self.terminal.progress)
        self.terminal.log(f"Backed up to {file}. It holds password hashes and visitors' queries: keep it private.")
