from ebooktags.imports.command import ImportCommand


class Command(ImportCommand):
    help = "Import review keywords, or reviews to draw them from."
    kind = "reviews"
