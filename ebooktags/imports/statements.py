"""What an import says about a book, and what a book's statements add up to."""

import hashlib
import json
import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from ebooktags.formats import BookRecord, OnixProduct
from ebooktags.models import BookTag, Identifier, Statement
from ebooktags.models.books import MAX_NAME, METADATA, joined
from recommenders.text.keys import key
from workbench.models import Import
from workbench.tables.cells import shorten

#: A statement as it is stored: the metadata that was filled, `ids`, and perhaps `tags`, `origins` and `withdrawn`.
Said = dict[str, Any]
Name = tuple[str, str]  # An identifier's kind and value.

ISBN, ID = Identifier.Kind.ISBN.value, Identifier.Kind.ID.value
IMPORTED = BookTag.Origin.IMPORT.value
BLANK: dict[str, Any] = dict.fromkeys(METADATA, "") | {"year": None}
MAX_TAGS = 1000

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def fits(name: str) -> bool:
    """Whether a tag or term can be stored. Folding makes a few characters much longer."""
    return len(name) <= MAX_NAME and (name.isascii() or len(key(name)) <= MAX_NAME)


def names_in(said: Said) -> list[Name]:
    return ([(ISBN, said["isbn"])] if "isbn" in said else []) + [(ID, value) for value in said["ids"]]


def _joined(values: Iterable[str] | None, limit: int | None = None) -> str:
    return joined(dict.fromkeys(value.replace(";", ",")[:limit] for value in values)) if values else ""


def _pack_product(product: OnixProduct, is_update: bool) -> bytes:
    """Without its date, so that a product which is sent again unchanged is stored once."""
    return zlib.compress(_encode([product.xml, product.release, product.header, is_update]).encode(), level=1)


def unpack_product(packed: bytes, sent: date | None) -> tuple[OnixProduct, bool]:
    """The product, and whether it is a block update."""
    xml, release, header, is_update = json.loads(zlib.decompress(packed))
    return OnixProduct(xml, release, sent, header), is_update


class Entry:
    """A record made ready for the database, so that none of this work is done while the write lock is held."""

    def __init__(self, record: BookRecord) -> None:
        self.row = record.row
        self.warnings = list(record.warnings)
        self.sent = record.onix.sent.isoformat() if record.onix and record.onix.sent else None
        self.product: bytes | None = None

        metadata = {
            "isbn": record.isbn,
            "reference": record.id,
            "title": record.title,
            "subtitle": record.subtitle,
            "authors": _joined(record.authors),
            "description": record.description,
            "series": record.series,
            "categories": _joined(record.categories, MAX_NAME),
            "language": (record.language or "")[:MAX_NAME],
            "publisher": (record.publisher or "")[:MAX_NAME],
            "year": record.year,
        }
        self.said: Said = {name: value for name, value in metadata.items() if value}
        others = (other.removeprefix("id:") for other in record.other_ids if len(other) <= MAX_NAME)
        self.said["ids"] = list(dict.fromkeys(filter(None, (record.id, *others))))
        self._add_tags(record)
        if record.withdrawn is not None:
            self.said["withdrawn"] = record.withdrawn
        if record.onix and not record.withdrawn:
            self.product = _pack_product(record.onix, record.is_block_update)
            self.said["product"] = hashlib.blake2b(self.product, digest_size=12).hexdigest()
        self.text = _encode(self.said)

    def _add_tags(self, record: BookRecord) -> None:
        given = record.tags or ()
        tags = [tag for tag in given if fits(tag)]
        if len(tags) < len(given):
            too_long = shorten(next(tag for tag in given if not fits(tag)))
            self.warnings.append(_("“%s” is too long for a tag, and was left out.") % too_long)
        if len(tags) > MAX_TAGS:
            self.warnings.append(_("Only the first %d tags were taken.") % MAX_TAGS)
        if tags or (record.onix and record.tags is not None):
            self.said["tags"] = tags[:MAX_TAGS]
        if record.tag_origins:
            known = set(BookTag.Origin.values)
            self.said["origins"] = {tag: origin for tag, origin in record.tag_origins.items() if origin in known}
        if record.hidden_keywords is not None:
            public = set(map(key, tags))
            self.said["hidden_keywords"] = _joined(word for word in record.hidden_keywords if key(word) not in public)

    @property
    def label(self) -> str:
        return self.said.get("title") or self.said.get("isbn") or self.said["reference"]


class Heard(NamedTuple):
    """A stored statement."""

    brought_by: int
    said: Said


@dataclass
class Account:
    """What the imports say about a book, taken together."""

    #: The first import that gave it a title, without which it is no book.
    brought_by: int | None = None
    metadata: dict[str, Any] = field(default_factory=BLANK.copy)
    tags: dict[str, str] = field(default_factory=dict)  # Spelling → origin, in order.
    withdrawn: bool = False


def add_up(statements: Iterable[Heard], by_hand: bool = False) -> Account | None:
    """Later statements replace what they fill and leave the rest. None if they do not amount to a book."""
    account = Account() if by_hand else None
    tagged_by, tagged_in_onix = None, False
    for brought_by, said in statements:
        if account is None:
            if "title" not in said:
                continue
            account = Account(brought_by)
        kept = {name: value for name in ("isbn", "reference") if (value := account.metadata[name])}
        account.metadata |= {name: said[name] for name in METADATA if name in said} | kept
        account.withdrawn = said.get("withdrawn", account.withdrawn)
        is_onix = "product" in said
        # A record without keywords takes away those of an earlier record, but not those of a table.
        if said.get("tags") or ("tags" in said and tagged_in_onix):
            origins = said.get("origins", {})
            # Two rows of one table complete each other, where a later ONIX record replaces an earlier one.
            earlier: dict[str, str] = account.tags if tagged_by == brought_by and not is_onix else {}
            account.tags = earlier | {tag: origins.get(tag, IMPORTED) for tag in said["tags"]}
            tagged_by, tagged_in_onix = brought_by, is_onix
    return account


def published_imports() -> set[int]:
    return set(Import.objects.filter(state=Import.State.PUBLISHED).values_list("pk", flat=True))


def statements_of(books: Iterable[int]) -> QuerySet[Statement]:
    """In the order in which they were made, since imports run one at a time."""
    return Statement.objects.filter(book__in=books).order_by("book", "pk")


def hear(books: Iterable[int]) -> dict[int, list[Heard]]:
    """Every statement about these books, whatever the state of its import."""
    heard: dict[int, list[Heard]] = defaultdict(list)
    said: dict[int, Said] = {}
    rows = statements_of(books).values_list("pk", "book", "brought_by", "repeats", "said")
    for pk, book, brought_by, repeats, text in rows:
        said[pk] = said[repeats] if repeats else json.loads(text)
        heard[book].append(Heard(brought_by, said[pk]))
    return heard
