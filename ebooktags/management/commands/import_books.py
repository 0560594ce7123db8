from ebooktags.imports.command import ImportCommand


class Command(ImportCommand):
    help = "Import books from CSV, XLSX, ONIX, EPUB, OPF or Calibre files."
    kind = "books"
