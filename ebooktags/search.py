"""Finding books: the filter that the queue, bulk edits, exports and the API share."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

from django.db import connection
from django.db.models import F, Func, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.lookups import Exact, In, IsNull, Lookup
from django.utils.translation import gettext as _

from ebooktags.formats.identifiers import isbn_or_none
from ebooktags.models import Book, BookCategory, BookTag, Facet, Identifier
from ebooktags.models.books import MAX_NAME, search_words
from workbench.errors import UserError

#: Up to this many matches are fetched one by one and sorted; more are picked out while walking the queue's index.
FEW = 3000
MAX_WORDS = 12
NOBODY = "none"

Ids = tuple[str, tuple[Any, ...]]  # A query for book ids, and its parameters.


@dataclass(frozen=True)
class BookFilter:
    """Each field is a query parameter, and a blank one lets every book through."""

    q: str = ""
    publisher: str = ""
    category: str = ""
    language: str = ""
    assignee: str = ""  # A user's id, or NOBODY.
    status: str = ""
    tag: str = ""  # A tag's id.

    @classmethod
    def parse(cls, query: Mapping[str, Any]) -> Self:
        return cls(**{f.name: str(query.get(f.name) or "").replace("\0", "").strip()[:MAX_NAME] for f in fields(cls)})

    def as_dict(self) -> dict[str, str]:
        return {name: value for name, value in asdict(self).items() if value}

    def books(self) -> QuerySet[Book]:
        """The matching books, fewest tags first."""
        matches = [
            *([_ids(BookCategory.objects.filter(name=self.category))] if self.category else []),
            *([_ids(BookTag.objects.filter(tag=_number(self.tag)))] if self.tag else []),
            *([_matching(self.q)] if self.q else []),
        ]
        few = [_are_few(*ids) for ids in matches]
        conditions: list[Lookup[Any]] = [
            In(_column("pk", indexed=short), RawSQL(*ids)) for ids, short in zip(matches, few, strict=True)
        ]
        for name in ("publisher", "language", "status", "assignee"):
            column, value = _column(name, indexed=not any(few)), getattr(self, name)
            if value and name == "assignee":
                conditions.append(IsNull(column, True) if value == NOBODY else Exact(column, _number(value)))
            elif value:
                conditions.append(Exact(column, value))
        return Book.objects.filter(*conditions).order_by("tag_count", "pk")


def facet_values(kind: str, limit: int = 200, containing: str = "") -> list[str]:
    """The largest publishers, categories or languages, in alphabetical order."""
    facets = Facet.objects.filter(kind=kind, value__icontains=containing).order_by("-books")
    return sorted(facets.values_list("value", flat=True)[:limit], key=str.casefold)


def identified_by(text: str) -> QuerySet[Identifier]:
    """The identifiers that a typed ISBN, id or ASIN stands for."""
    return Identifier.objects.filter(value__in=[text, f"asin:{text.upper()}", isbn_or_none(text) or text])


def find_book(text: str) -> Book:
    """The one book that an ISBN, an id or a few words stand for."""
    text = text.strip()
    found = Book.objects.filter(pk__in=identified_by(text).values("book"))[:2] or BookFilter(q=text).books()[:2]
    if not text or not found:
        raise UserError(_("No book matches “%s”.") % text)
    if len(found) > 1:
        raise UserError(_("Several books match “%s”. Give the ISBN or the id.") % text)
    return found[0]


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 18 else -1


def _ids(rows: QuerySet[Any]) -> Ids:
    return rows.values("book").query.sql_with_params()


def _matching(text: str) -> Ids:
    """The books with this identifier, or with all these words; the last one may be unfinished."""
    known = _ids(identified_by(text))
    words = search_words(text)[:MAX_WORDS]
    if not words:
        return known
    unfinished = len(words[-1]) > 2 or not words[-1].isascii()
    if connection.vendor == "sqlite":
        sql = "SELECT rowid FROM ebooktags_book_search WHERE ebooktags_book_search MATCH %s"
        query = " ".join(f'"{word}"' for word in words) + "*" * unfinished
    else:
        sql = "SELECT id FROM ebooktags_book WHERE to_tsvector('simple', search_text) @@ to_tsquery('simple', %s)"
        query = " & ".join(f"'{word}'" for word in words) + ":*" * unfinished
    return f"{sql} UNION ALL {known[0]}", (query, *known[1])


def _are_few(sql: str, params: tuple[Any, ...]) -> bool:
    if connection.vendor != "sqlite":
        return False
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT COUNT(*) FROM ({sql} LIMIT {FEW + 1})", params)
        return bool(cursor.fetchone()[0] <= FEW)


def _column(name: str, indexed: bool) -> F | Func:
    """SQLite cannot guess the size of a subquery, so it is told which index not to use: that is its plus sign."""
    return F(name) if indexed or connection.vendor != "sqlite" else Func(F(name), template="+%(expressions)s")
