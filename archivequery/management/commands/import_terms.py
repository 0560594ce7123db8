from archivequery.commands import ImportCommand
from archivequery.imports import Kind


class Command(ImportCommand):
    help = "Import expert terms into the dictionary: a table of term and reading, or one term a line."
    kind = Kind.TERMS
