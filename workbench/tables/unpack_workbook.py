"""A program that saves each visible sheet of a workbook as CSV: unpack_workbook.py BOOK FOLDER MEMORY [ROWS].

calamine holds a sheet as a dense grid and aborts its process when that does not fit. One cell in a far corner
is enough, so it runs here, apart from the caller and under a memory limit. It prints the sheets' names as JSON.
"""

import csv
import json
import resource
import sys
from contextlib import suppress
from itertools import islice
from pathlib import Path

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum


def as_text(cell: object) -> str:
    if type(cell) is str:
        return cell
    if isinstance(cell, float):
        return f"{cell:.15g}"  # The precision that spreadsheets show; an ISBN keeps its digits and gains no ".0".
    return cell.value if isinstance(cell, CellError) else str(cell)


def main(book: str, folder: str, memory: str, rows: str = "") -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for limit in (resource.RLIMIT_AS, resource.RLIMIT_FSIZE):
        with suppress(ValueError):  # A lower limit is in force already.
            resource.setrlimit(limit, (int(memory), int(memory)))
    with Path(book).open("rb") as file:
        workbook = CalamineWorkbook.from_filelike(file)
    names: list[str] = []
    room = int(memory)
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
        if sheet.start is not None:
            with Path(folder, f"{len(names)}.csv").open("w", encoding="utf-8", newline="") as output:
                grid = (map(as_text, row) for row in sheet.iter_rows(preserve_errors=True))
                csv.writer(output).writerows(islice(grid, int(rows) if rows else None))
                room -= output.tell()
            if room < 0:
                sys.exit("The sheets together are far larger than the file.")
            names.append(about.name)
    print(json.dumps(names))


if __name__ == "__main__":
    main(*sys.argv[1:])
