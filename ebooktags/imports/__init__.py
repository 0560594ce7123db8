"""Bringing publishers' files into the catalogue, and taking them out again."""

#: Names this desk's importer, and its imports.
DESK = "books"
#: The model that is retrained after an import.
LEARNER = "tags"
