"""A table: its header, which columns are which, and its rows."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import TypeVar

from django.utils.translation import gettext as _

from workbench.errors import UserError
from workbench.files import FilePath
from workbench.tables.cells import CellError, clean_text, shorten
from workbench.tables.columns import Column, match_columns, name_headers
from workbench.tables.formulas import unguard
from workbench.tables.sheets import MAX_COLUMNS, Sheet, open_sheets

HEADER_ROWS = 50
PREVIEW_ROWS = 8

_TOTALS = re.compile(r"(?:(?:grand )?totals?|sum|summe|(?:ins)?gesamt(?:summe|ergebnis)?|合計|総計):?", re.IGNORECASE)
_AMOUNT = re.compile(r"[-\d\s.,%$€£¥]+")

Record = TypeVar("Record")


@dataclass(frozen=True, slots=True)
class Skipped:
    """A row that could not be used: its number as a spreadsheet shows it, and why."""

    row: int
    reason: str


class Row:
    """`row["title"]` is the clean text of a declared column; empty where it is blank or not in the file."""

    __slots__ = ("_cells", "_table", "number")

    def __init__(self, number: int, cells: list[str], table: "Table") -> None:
        self.number, self._cells, self._table = number, cells, table

    def __getitem__(self, name: str) -> str:
        place = self._table.places.get(name)
        return "" if place is None or not (cell := self._cells[place]) else self._table.clean(cell)

    @property
    def extra(self) -> dict[str, str]:
        """The filled cells of the columns that were not declared, by header."""
        table = self._table
        return {header: text for header, place in table.spare.items() if (text := table.clean(self._cells[place]))}


def _filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _is_totals(cells: Sequence[str]) -> bool:
    label, *sums = [cell.strip() for cell in cells if cell.strip()]
    return bool(_TOTALS.fullmatch(label) and sums) and all(map(_AMOUNT.fullmatch, sums))


def _find_header(sheet: Sheet, columns: Sequence[Column]) -> tuple[int, int]:
    """How many of the columns the sheet's header names, and its index. If none, it is the first full row."""
    head = sheet.head[:HEADER_ROWS]
    scores = [len(match_columns(cells, columns)) for cells in head]
    if best := max(scores, default=0):
        ties = [index for index, score in enumerate(scores) if score == best]
        return best, max(ties, key=lambda index: _filled(head[index]))
    widest = max(map(_filled, head), default=0)
    return 0, next((index for index, cells in enumerate(head) if 2 * _filled(cells) > widest), 0)


def _fitness(sheet: Sheet, columns: Sequence[Column]) -> tuple[int, ...]:
    """Most columns found; between delimiters, then the one that splits most rows as it splits the header."""
    score, index = _find_header(sheet, columns)
    rows = sheet.head[index:]
    if sheet.name or not rows:
        return score, 0
    width = len(rows[0])
    return score, Counter(map(len, rows))[width] if width > 1 else 0


class Table:
    """`mapping` gives the header of each column found. Corrections name another header, or "" for none."""

    def __init__(
        self, sheets: Sequence[Sheet], columns: Sequence[Column], corrections: Mapping[str, str | None] | None = None
    ) -> None:
        readable = [sheet for sheet in sheets if any(map(_filled, sheet.head))]
        if not readable:
            for sheet in sheets[:1]:
                for _cells in sheet.rows():  # Let the reason, if there is one, come out.
                    pass
            raise UserError(_("The file is empty."))
        self.columns = columns
        self._sheet = sheet = max(readable, key=lambda sheet: _fitness(sheet, columns))
        index = _find_header(sheet, columns)[1]
        self.header_row = index + 1
        self._header_cells = sheet.head[index]
        if len(self._header_cells) > MAX_COLUMNS:
            raise UserError(_("The table has more than %d columns.") % MAX_COLUMNS)
        self.headers = name_headers([self.clean(cell) for cell in self._header_cells])
        self.above_header = [[self.clean(cell) for cell in cells] for cells in sheet.head[:index]]

        self.places = self._correct(match_columns(self._header_cells, columns), corrections or {})
        self.mapping = {name: self.headers[place] for name, place in self.places.items()}
        self.spare = {header: place for place, header in enumerate(self.headers) if place not in self.places.values()}
        self.missing = [column for column in columns if column.required and column.name not in self.places]

        width = len(self.headers)
        body = [([*map(self.clean, cells)] + [""] * width)[:width] for cells in sheet.head[index + 1 :]]
        self.first_rows = [cells for cells in body if any(cells)][:PREVIEW_ROWS]
        self.unmapped = [
            header
            for header, place in self.spare.items()
            if self._header_cells[place].strip() or any(cells[place] for cells in body)
        ]
        self.notes: list[str] = []
        if others := [other.name for other in readable if other.name and other is not sheet]:
            self.notes.append(
                _("Only the sheet “%(name)s” is read, not: %(others)s.")
                % {"name": sheet.name, "others": shorten(", ".join(others))}
            )

    def _correct(self, guessed: dict[str, int], corrections: Mapping[str, str | None]) -> dict[str, int]:
        names = [column.name for column in self.columns]
        for name in corrections:
            if name not in names:
                raise UserError(
                    _("A column cannot be read as “%(name)s”. Choose from: %(names)s.")
                    % {"name": shorten(name), "names": ", ".join(names)}
                )
        chosen = {}
        for column in self.columns:
            if header := corrections.get(column.name):
                if header not in self.headers:
                    raise UserError(_("The file has no column “%s”.") % shorten(header))
                chosen[column.name] = self.headers.index(header)
        kept = {name: at for name, at in guessed.items() if name not in corrections and at not in chosen.values()}
        return kept | chosen

    def clean(self, cell: str) -> str:
        text = clean_text(cell)
        return unguard(text) if text[:1] == "'" and not self._sheet.name else text

    @property
    def progress(self) -> float:
        return self._sheet.progress

    def require(self, *names: str) -> None:
        """Refuse the file unless it has at least one of these columns."""
        if self.places.keys().isdisjoint(names):
            raise UserError(
                _("The file needs a column for %(wanted)s. Its header (row %(row)d) has: %(headers)s.")
                % {
                    "wanted": _(" or ").join(f"“{column.label}”" for column in self.columns if column.name in names),
                    "row": self.header_row,
                    "headers": ", ".join(map(shorten, self.headers[:20])),
                }
            )

    def _body(self) -> Iterator[tuple[int, list[str]]]:
        width = len(self.headers)
        for number, cells in islice(enumerate(self._sheet.rows(), 1), self.header_row, None):
            # Files that were joined end to end repeat their header, and a pasted one may end in a code fence.
            if any(map(str.strip, cells)) and (cells != self._header_cells or width == 1) and cells != ["```"]:
                yield number, cells + [""] * (width - len(cells))

    def values(self, *names: str) -> Iterator[tuple[int, str]]:
        """The row number and text of each filled cell of some columns, in a pass of its own over the file."""
        if places := [self.places[name] for name in names if name in self.places]:
            for number, cells in self._body():
                for place in places:
                    if cells[place]:
                        yield number, self.clean(cells[place])

    def read(self, build: Callable[[Row], Record]) -> Iterator[Record | Skipped]:
        """What `build` makes of each row that is not empty; a row for which it raises CellError is skipped."""
        for column in self.missing:
            self.require(column.name)
        width = len(self.headers)
        for (number, cells), following in pairwise(chain(self._body(), [(0, [])])):
            try:
                if not following[0] and _is_totals(cells):
                    raise CellError(_("The row holds the table's totals."))
                if len(cells) > width and _filled(cells[width:]):
                    raise CellError(_("The row has more cells than the header. Is a separator inside a value?"))
                record = build(Row(number, cells, self))
            except CellError as error:
                yield Skipped(number, str(error))
            else:
                yield record


@contextmanager
def open_table(
    path: FilePath, columns: Sequence[Column], mapping: Mapping[str, str | None] | None = None, preview: bool = False
) -> Iterator[Table]:
    """A CSV, TSV or workbook file as a table. `preview` is quicker, and promises only the first rows."""
    with open_sheets(path, preview) as sheets:
        yield Table(sheets, columns, mapping)
