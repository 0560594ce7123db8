"""Tables out: text stays text, and what is written is read back the same."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import IO, BinaryIO, cast

from django.utils.translation import gettext as _

from workbench.errors import UserError
from workbench.tables.columns import Column
from workbench.tables.formulas import guard

CONTENT_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
}
XLSX_MAX_ROWS = 1_048_576
XLSX_MAX_CELL_LENGTH = 32_767

Cell = str | int | float | date | None
Rows = Iterable[Sequence[Cell]]


def write_csv(stream: IO[bytes], headers: Sequence[str], rows: Rows, *, bom: bool = True) -> None:
    """UTF-8 with commas. Excel needs the byte-order mark; leave it out for standard output."""
    text = io.TextIOWrapper(stream, "utf-8-sig" if bom else "utf-8", newline="")
    try:
        writer = csv.writer(text)
        writer.writerow(map(guard, headers))
        writer.writerows([guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    finally:
        text.detach()


def _records(headers: Sequence[str], rows: Rows) -> Iterator[dict[str, Cell]]:
    number = 1
    for number, row in enumerate(rows, 2):
        if number > XLSX_MAX_ROWS:
            raise UserError(_("A workbook holds at most 1,048,576 rows. Export as CSV."))
        if max(map(len, map(str, row))) > XLSX_MAX_CELL_LENGTH:
            raise UserError(_("Row %d has more text in a cell than a workbook holds. Export as CSV.") % number)
        yield dict(zip(headers, row, strict=True))
    if number == 1:
        yield dict.fromkeys(headers)  # The library takes the header from the first record.


def write_xlsx(stream: IO[bytes], headers: Sequence[str], rows: Rows) -> None:
    """One sheet in which every string is a text cell: never a formula, and never an ISBN turned number."""
    from rustpy_xlsxwriter import write_worksheet

    write_worksheet(_records(headers, rows), cast(BinaryIO, stream), freeze_row=1, bold_headers=True, column_width=22)


def write_table(stream: IO[bytes], file_type: str, headers: Sequence[str], rows: Rows, *, bom: bool = True) -> None:
    """`file_type` is a key of CONTENT_TYPES."""
    if file_type == "xlsx":
        write_xlsx(stream, headers, rows)
    else:
        write_csv(stream, headers, rows, bom=bom)


def write_template(stream: IO[bytes], file_type: str, columns: Sequence[Column]) -> None:
    """A table to fill in, with one row of examples. If any column has an example, those without are left out."""
    shown = [column for column in columns if column.example or column.required]
    if not any(column.example for column in shown):
        shown = list(columns)
    write_table(stream, file_type, [column.name for column in shown], [[column.example for column in shown]])
