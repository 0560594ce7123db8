from archivequery.commands import ImportCommand
from archivequery.imports import Kind


class Command(ImportCommand):
    help = "Import items from CSV or XLSX: id, title, series, artist, genre, date, addresses and any further fields."
    kind = Kind.ITEMS
