"""A file as rows of raw text, before anything is known about its columns."""

import csv
import io
import json
import re
import shutil
import subprocess
import sys
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from django.utils.translation import gettext as _

from workbench.errors import UserError
from workbench.files import MIB, ZIP_MAGIC, FilePath, Stream, encoding_of, open_file, open_zip

HEAD_ROWS = 60
MAX_COLUMNS = 1_000
MAX_ROW_LENGTH = 2 * MIB
MAX_WORKBOOK_BYTES = 2048 * MIB
MAX_WORKBOOK_SECONDS = 600

ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp932"]
_XLS_MAGIC = b"\xd0\xcf\x11\xe0"
# The first separates nothing, so that a file with one column may hold commas.
_DELIMITERS = "\x1f,;\t|"
_NOT_A_ROW = re.compile(r'"?sep=."?\s*|```\w*\s*', re.IGNORECASE)

csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_LENGTH))


@dataclass
class Sheet:
    """One way to read a file: a sheet of a workbook (which has a `name`), or text with one delimiter."""

    path: FilePath
    encoding: str
    delimiter: str = ","
    quoted: bool = True
    name: str = ""
    progress: float = 0.0

    def rows(self) -> Generator[list[str], None, None]:
        """Every row, empty ones too, so that the nth is row n in a spreadsheet."""
        done = length = 0

        def lines(stream: Stream) -> Iterator[str]:
            nonlocal length
            text = io.TextIOWrapper(stream, self.encoding, newline="")
            read_line = partial(text.readline, MAX_ROW_LENGTH + 1)
            first = read_line().removeprefix("\ufeff")
            for line in chain([] if _NOT_A_ROW.fullmatch(first) else [first], iter(read_line, "")):
                length += len(line)
                if length > MAX_ROW_LENGTH:
                    raise UserError(_("Row %d is longer than 2 MB, so this is not a table.") % (done + 1))
                yield line

        quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        with open_file(self.path) as stream:
            try:
                for cells in csv.reader(
                    lines(stream), delimiter=self.delimiter, quoting=quoting, skipinitialspace=True, strict=True
                ):
                    done, length, self.progress = done + 1, 0, stream.progress
                    yield cells
            except csv.Error as error:
                raise UserError(
                    _("Row %d has a quotation mark that is not closed or not doubled.") % (done + 1)
                ) from error
            except UnicodeError as error:
                raise UserError(
                    _("The file mixes encodings, somewhere after row %d. Save it as “CSV UTF-8” or XLSX.") % done
                ) from error

    @cached_property
    def head(self) -> list[list[str]]:
        """The first rows, as far as they can be read this way."""
        rows, length = [], 0
        with suppress(UserError), closing(self.rows()) as source:
            for cells in islice(source, HEAD_ROWS):
                rows.append(cells[: MAX_COLUMNS + 1])
                if (length := length + sum(map(len, cells))) > MAX_ROW_LENGTH:
                    break
        return rows


def _encoding(stream: Stream) -> str:
    """The encoding of the first block that is not plain ASCII."""
    block = b""
    while block.isascii() and (following := stream.read(MIB // 4)):
        block = following
    return encoding_of(block, ENCODINGS, is_whole=not stream.peek(1))


def _unpack_workbook(stream: Stream, folder: Path, preview: bool) -> list[Sheet]:
    book = folder / "workbook"
    zipped = stream.peek(4).startswith(ZIP_MAGIC)
    with book.open("w+b") as file:
        shutil.copyfileobj(stream, file)
        file.flush()
        size = sum(member.file_size for member in open_zip(file).infolist()) if zipped else file.tell()
    if size > MAX_WORKBOOK_BYTES:
        raise UserError(_("The workbook unpacks to more than 2 GB. Save it as CSV."))
    memory = 512 * MIB + min(20 * size, 3 * MAX_WORKBOOK_BYTES)
    program = Path(__file__).with_name("unpack_workbook.py")
    command = [sys.executable, "-P", program, book, folder, memory, HEAD_ROWS if preview else ""]
    try:
        result = subprocess.run(list(map(str, command)), capture_output=True, check=True, timeout=MAX_WORKBOOK_SECONDS)
    except subprocess.SubprocessError as error:
        raise UserError(
            _(
                "The file cannot be read as a workbook. It may be damaged, have a password, or have cells far "
                "outside its table. Copy the table into a new workbook, or save it as CSV."
            )
        ) from error
    return [Sheet(folder / f"{n}.csv", "utf_8", name=name) for n, name in enumerate(json.loads(result.stdout))]


@contextmanager
def open_sheets(path: FilePath, preview: bool = False) -> Iterator[list[Sheet]]:
    """The ways to read a file. With `preview`, only their heads are sure to be there."""
    with TemporaryDirectory(prefix="headword-") as folder:
        with open_file(path) as stream:
            start = stream.peek(8)
            if start.startswith((ZIP_MAGIC, _XLS_MAGIC)):
                sheets = _unpack_workbook(stream, Path(folder), preview)
            elif start.startswith((b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b")):
                raise UserError(_("The file is not a table. Use CSV or XLSX."))
            else:
                encoding = _encoding(stream)
                sheets = [Sheet(path, encoding, delimiter) for delimiter in _DELIMITERS]
                # Databases write tabs and no quoting, so a cell may well begin with a quotation mark.
                sheets.append(Sheet(path, encoding, "\t", quoted=False))
        yield sheets
