"""Filling the catalogue from text, and reading it back."""

import tempfile
from pathlib import Path

from ebooktags.models import Book, BookCategory, BookTag, Facet, Identifier, Tag
from ebooktags.models.books import METADATA, unpublished
from workbench.imports import verbs
from workbench.jobs.execution import run_queued

EMMA, DRACULA = "9780306406157", "9783161484100"


def load(content, watcher=None, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "file")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return verbs.import_now("books", path, options=options, watcher=watcher)


def withdraw(source):
    job = verbs.withdraw(source, None)
    run_queued(job.pk)
    job.refresh_from_db()
    assert job.state == "done", job.error


class Meanwhile:
    """Watches an import, and acts once when everything is staged and nothing is published."""

    def __init__(self, act):
        self.act = act

    def progress(self, share, step):
        if step == "Finishing":
            self.act()

    def log(self, message):
        pass


def book(reference):
    return Book.objects.get(reference=reference)


def tags(reference):
    rows = BookTag.objects.filter(book=book(reference)).order_by("position", "pk")
    return list(rows.values_list("tag__display", flat=True))


def notes(source, outcome):
    return list(source.notes.filter(outcome=outcome).order_by("row").values_list("row", "message"))


def terms(reference, source="search"):
    return dict(book(reference).reader_terms.filter(source=source).values_list("display", "count"))


def visible():
    """All that a person can see of the catalogue, without the database's own ids."""
    return {
        "books": {
            (row.isbn, row.reference): {
                **{name: getattr(row, name) for name in (*METADATA, "tag_count", "search_text")},
                "tags": list(row.book_tags.order_by("position", "pk").values_list("tag__key", "origin")),
                "names": set(Identifier.objects.filter(~unpublished(), book=row).values_list("value", flat=True)),
                "indexed": set(BookCategory.objects.filter(book=row).values_list("name", flat=True)),
                "terms": set(row.reader_terms.values_list("source", "key", "count")),
            }
            for row in Book.objects.all()
        },
        "uses": dict(Tag.objects.filter(use_count__gt=0).values_list("key", "use_count")),
        "facets": set(Facet.objects.values_list("kind", "value", "books")),
    }
