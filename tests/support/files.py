"""Small files for the readers' tests."""

import io
import zipfile

import openpyxl

from ebooktags.formats import detect


def saved(folder, content, encoding="utf-8"):
    """A file with no telling suffix, since readers go by content."""
    path = folder / "upload"
    path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return path


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(**sheets):
    """XLSX bytes. A sheet is a list of rows, or cells by their address."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        if isinstance(content, dict):
            for address, value in content.items():
                sheet[address] = value
        else:
            for row in content:
                sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def edited(archive, name, change):
    """A zip with one member passed through `change`."""
    with zipfile.ZipFile(io.BytesIO(archive)) as source:
        members = {member: source.read(member) for member in source.namelist()}
    return zipped(members | {name: change(members[name])})


def records_in(path, kind=None):
    with detect(path, kind).open(path) as reading:
        return list(reading)
