"""The public book sets, for the tag benchmarks."""

import csv
import gzip
from pathlib import Path

from benchmarks.site import DATA
from recommenders.tags.books import Book

#: Each set's language.
SETS = {"goodreads": "en", "library-en": "en", "library-de": "de"}


def path_of(name: str, part: str) -> Path:
    if not (path := DATA / "books" / name / f"{part}.csv.gz").is_file():
        raise SystemExit(f"There is no {path}. Set HEADWORD_TEST_DATA to the folder of public test data.")
    return path


def read_books(path: Path) -> list[Book]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        return [_book(row) for row in csv.DictReader(file)]


def _book(row: dict[str, str]) -> Book:
    def several(column: str) -> tuple[str, ...]:
        return tuple(value.strip() for value in row[column].split(";") if value.strip())

    return Book(
        id=row["id"],
        isbn=row["isbn"],
        title=row["title"],
        authors=several("authors"),
        description=row["description"],
        categories=several("categories"),
        language=row["language"],
        publisher=row["publisher"],
        year=int(row["year"]) if row["year"] else None,
        tags=several("tags"),
    )
