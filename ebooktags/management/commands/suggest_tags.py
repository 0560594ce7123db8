from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from more_itertools import chunked

from ebooktags.formats import BookRecord, Skipped, detect
from ebooktags.suggesting.algorithms import RANKER
from ebooktags.suggesting.records import suggest_for_records
from ebooktags.suggesting.suggestions import Asking, present_model
from ebooktags.suggesting.wording import Wording
from workbench.commands import HeadwordCommand
from workbench.errors import UserError
from workbench.tables import write_csv

BOOKS_PER_STEP = 4000


class Command(HeadwordCommand):
    help = "Write id,tag,score,reason as CSV for the books in a file. They are not stored, and their tags are ignored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="any file that import_books reads")
        parser.add_argument("--algorithm", default=RANKER, metavar="NAME", help="default: %(default)s")
        parser.add_argument("--limit", type=int, default=10, metavar="N", help="suggestions for each book; default: 10")
        parser.add_argument("--unfiltered", action="store_true", help="keep variants, unlikely and forbidden tags")
        parser.add_argument(
            "--readers", type=float, default=0.5, metavar="SHARE", help="from 0, editors' words, to 1, readers' words"
        )
        parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")

    def handle(self, *args: Any, **options: Any) -> None:
        asking = Asking(options["algorithm"], options["readers"], options["limit"], clean=not options["unfiltered"])
        rows = self._rows(options["file"], asking)
        first = next(rows, None)  # So that a refusal comes before any output.
        with self.output(options["output"]) as stream:
            write_csv(stream, ["id", "tag", "score", "reason"], chain([first] if first else [], rows), bom=False)

    def _rows(self, path: Path, asking: Asking) -> Iterator[tuple[str, str, float, str]]:
        model, version = present_model()
        if version is None:
            self.terminal.log("There is no model yet, so these are key phrases. Run train_tags to make one.")
        for records in chunked(self._books(path), BOOKS_PER_STEP):
            lists = suggest_for_records(records, asking, model)
            wording = Wording(chain.from_iterable(lists))
            for record, suggestions in zip(records, lists, strict=True):
                for suggestion in suggestions:
                    reason = "; ".join(map(str, wording.reasons(suggestion)))
                    yield record.id or record.isbn or "", suggestion.tag, round(suggestion.score, 4), reason

    def _books(self, path: Path) -> Iterator[BookRecord]:
        found = 0
        with detect(path, "books").open(path) as reading:
            for record in reading:
                if isinstance(record, Skipped):
                    self.terminal.log(f"Row {record.row} is skipped: {record.reason}")
                elif isinstance(record, BookRecord):
                    found += 1
                    if found % BOOKS_PER_STEP == 0:
                        self.terminal.progress(reading.progress, "Suggesting")
                    yield record
        if not found:
            raise UserError(f"{path} holds no books.")
