from archivequery.commands import TableCommand
from archivequery.imports import Kind


class Command(TableCommand):
    help = "Import items from CSV or XLSX: id, title, series, artist, genre, date, addresses and any further fields."
    kind = Kind.ITEMS
