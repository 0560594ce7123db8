"""Applying the staged books, set-wise, inside the one transaction that publishes or withdraws an import.

Editors have gone on working since the books were staged, so their decisions are respected here, in SQL.
"""

from django.db import connection
from django.db.models import Q
from more_itertools import chunked

from ebooktags.counts import recount_books
from ebooktags.models import Book, BookCategory, BookTag, StagedBook, Tag
from ebooktags.models.books import METADATA, search_text
from ebooktags.vocabulary.lock import keep_vocabulary
from workbench.database import VALUES_PER_QUERY

STAGED = "SELECT book_id FROM ebooktags_stagedbook"
NEVER_REORDERED = f"""{STAGED} b WHERE NOT EXISTS (
    SELECT 1 FROM ebooktags_decision d WHERE d.book_id = b.book_id AND d.action = 'reorder')"""
STAGED_TAG = "FROM ebooktags_stagedvalue s WHERE s.book_id = t.book_id AND s.tag_id = t.tag_id"

DROP_TAGS = f"""
DELETE FROM ebooktags_booktag AS t
WHERE book_id IN ({STAGED}) AND NOT touched AND NOT EXISTS (SELECT 1 {STAGED_TAG})
"""
APPEND_TAGS = """
INSERT INTO ebooktags_booktag (book_id, tag_id, origin, touched, position)
SELECT s.book_id, s.tag_id, s.origin, FALSE,
       s.position + (SELECT COALESCE(MAX(position) + 1, 0) FROM ebooktags_booktag t WHERE t.book_id = s.book_id)
FROM ebooktags_stagedvalue s
WHERE s.tag_id IS NOT NULL
  AND NOT EXISTS (SELECT 1 FROM ebooktags_booktag t WHERE t.book_id = s.book_id AND t.tag_id = s.tag_id)
  AND NOT EXISTS (SELECT 1 FROM ebooktags_rejection r WHERE r.book_id = s.book_id AND r.tag_id = s.tag_id)
"""
# The file's order comes first, then the editors' own tags, unless an editor has chosen the order.
ORDER_IMPORTED_TAGS = f"""
UPDATE ebooktags_booktag AS t SET position = (SELECT s.position {STAGED_TAG})
WHERE book_id IN ({NEVER_REORDERED}) AND NOT touched AND position != (SELECT s.position {STAGED_TAG})
"""
ORDER_EDITORS_TAGS = f"""
UPDATE ebooktags_booktag AS t
SET position = position + (SELECT COUNT(*) FROM ebooktags_stagedvalue s WHERE s.book_id = t.book_id)
WHERE book_id IN ({NEVER_REORDERED}) AND touched
"""
DROP_CATEGORIES = f"""
DELETE FROM ebooktags_bookcategory AS c WHERE book_id IN ({STAGED})
AND NOT EXISTS (SELECT 1 FROM ebooktags_stagedvalue s WHERE s.book_id = c.book_id AND s.category = c.name)
"""
ADD_CATEGORIES = """
INSERT INTO ebooktags_bookcategory (book_id, name)
SELECT book_id, category FROM ebooktags_stagedvalue WHERE tag_id IS NULL ON CONFLICT DO NOTHING
"""
UPDATE_BOOKS = f"""
UPDATE ebooktags_book AS b
SET {", ".join(f"{name} = s.{name}" for name in ("brought_by_id", "withdrawn", "search_text", *METADATA))},
    tag_count = (SELECT COUNT(*) FROM ebooktags_booktag t WHERE t.book_id = b.id)
FROM ebooktags_stagedbook s WHERE s.book_id = b.id
"""
FOLLOW_ALIASES = """
INSERT INTO ebooktags_booktag (book_id, tag_id, origin, touched, position)
SELECT t.book_id, target.id, t.origin, t.touched, t.position
FROM ebooktags_booktag t
JOIN ebooktags_tag a ON a.id = t.tag_id JOIN ebooktags_tag target ON target.id = a.merged_into_id
WHERE t.tag_id IN (SELECT id FROM ebooktags_tag WHERE merged_into_id > 0) AND NOT target.blocked
  AND NOT EXISTS (SELECT 1 FROM ebooktags_rejection r WHERE r.book_id = t.book_id AND r.tag_id = target.id)
ON CONFLICT DO NOTHING
"""


def publish_books() -> None:
    keep_vocabulary()
    staged = Book.stored.filter(pk__in=StagedBook.objects.values("book"))
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":  # Wait for the decisions under way on these books.
            cursor.execute(f"SELECT 1 FROM ebooktags_book WHERE id IN ({STAGED}) ORDER BY id FOR UPDATE")
        for step in DROP_TAGS, APPEND_TAGS, ORDER_IMPORTED_TAGS, ORDER_EDITORS_TAGS, DROP_CATEGORIES, ADD_CATEGORIES:
            cursor.execute(step)
        cursor.execute(UPDATE_BOOKS)
    for book in staged.filter(corrections__isnull=False):
        store_metadata(book)
    _follow_vocabulary()


def store_metadata(book: Book) -> None:
    """Write a book's metadata with the editors' corrections on top."""
    metadata = {name: getattr(book, name) for name in METADATA} | (book.corrections or {})
    vars(book).update(metadata)
    Book.stored.filter(pk=book.pk).update(**metadata, search_text=search_text(metadata), corrections=book.corrections)
    BookCategory.objects.filter(book=book).delete()
    BookCategory.objects.bulk_create(BookCategory(book=book, name=name) for name in book.category_list)


def _follow_vocabulary() -> None:
    """Catch up with the tags that editors merged or blocked while the import was being read."""
    gone = Q(tag__in=Tag.objects.filter(merged_into__gt=0)) | Q(tag__in=Tag.objects.filter(blocked=True))
    stale = BookTag.objects.filter(gone)
    if books := set(stale.values_list("book", flat=True)):
        with connection.cursor() as cursor:
            cursor.execute(FOLLOW_ALIASES)
        stale.delete()
        for some in chunked(books, VALUES_PER_QUERY):
            recount_books(Book.stored.filter(pk__in=some))
