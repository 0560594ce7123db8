"""The catalogue as indexes and counts, one shelf per language. All tag algorithms read from it."""
