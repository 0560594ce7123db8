from archivequery.commands import TableCommand
from archivequery.imports import Kind


class Command(TableCommand):
    help = "Import expert terms into the dictionary: a table of term and reading, or one term a line."
    kind = Kind.TERMS
