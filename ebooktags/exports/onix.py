"""Each book's own ONIX record, with only its keywords changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from functools import reduce
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from ebooktags.exports import OLD_RECORD
from ebooktags.exports.ledger import Ledger
from ebooktags.exports.tables import tagged_books
from ebooktags.formats import OnixProduct
from ebooktags.formats.onix import Change, NotExportable, merge_update, record_age, with_keywords
from ebooktags.imports.statements import published_imports, statements_of, unpack_product
from ebooktags.models import ExportNote, VocabularyChange
from recommenders.text.keys import key

Kind = ExportNote.Kind
Stored = tuple[bytes, date | None]  # A packed product, and when it was sent.


def _stored_products(books: list[int]) -> dict[int, list[Stored]]:
    imports = published_imports()
    packed: dict[int, Any] = {}
    stored: dict[int, list[Stored]] = defaultdict(list)
    for pk, book, brought_by, repeats, product, sent in statements_of(books).values_list(
        "pk", "book", "brought_by", "repeats", "product", "sent"
    ):
        packed[pk] = packed[repeats] if repeats else product
        if packed[pk] and brought_by in imports:
            stored[book].append((packed[pk], sent))
    return stored


def _present_record(stored: list[Stored]) -> OnixProduct:
    """The last full record, with the block updates since merged into it."""
    if not stored:
        raise NotExportable(_("It did not come from ONIX, and keywords sent alone would erase its title at retailers."))
    since = []
    for packed, sent in reversed(stored):
        product, is_update = unpack_product(packed, sent)
        since.append(product)
        if not is_update:
            break
    return reduce(merge_update, reversed(since))


def _change(record: OnixProduct, tags: Iterable[str], renamed: set[str]) -> Change:
    """A keyword keeps the record's spelling: a tag shows that of whichever book had it first, unless renamed."""
    change = with_keywords(record, tags)
    own = {folded: word for word in change.before if (folded := key(word)) not in renamed}
    respelt = tuple(own.get(key(tag), tag) for tag in change.after)
    return change if respelt == change.after else with_keywords(record, respelt)


def onix_products(books: list[int], ledger: Ledger) -> Iterator[OnixProduct]:
    stored, today = _stored_products(books), timezone.localdate()
    renames = VocabularyChange.objects.filter(action=VocabularyChange.Action.RENAME, undone_by=None)
    renamed = set(renames.values_list("tag__key", flat=True))
    for book, tags in tagged_books(books, (), ledger):
        try:
            change = _change(_present_record(stored[book.id]), tags, renamed)
        except NotExportable as reason:
            ledger.note(Kind.LEFT_OUT, book.id, str(reason))
            continue
        if ledger.admits(book.id, change.after, known=change.before):
            age = record_age(change.product, today)
            ledger.counts["old"] += age is None or age > OLD_RECORD
            kind = Kind.CHANGED if change.changed else Kind.SAME
            message = _("Only their order or spelling.") if change.changed and not change.added + change.removed else ""
            ledger.note(kind, book.id, message, added=change.added, removed=change.removed, age=age)
            yield change.product
