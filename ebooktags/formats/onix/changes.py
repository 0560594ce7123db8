"""The two ways in which a stored product changes: a publisher's block update, and an editor's keywords."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date

from django.utils.translation import gettext as _

from ebooktags.formats.markup import Element
from ebooktags.formats.onix.dialects import dialect_of, parse, serialise
from ebooktags.formats.onix.keywords import HIDDEN, PUBLIC, read_keywords, write_keywords
from ebooktags.formats.records import OnixProduct
from recommenders.text.keys import key
from workbench.errors import UserError
from workbench.tables.cells import clean_text


class NotExportable(UserError):
    """Sending this one record would harm the book's listing. The others can still go."""


@dataclass(frozen=True)
class Change:
    """A product with new keywords, and how they differ. `hidden` are the tags held back as hidden keywords."""

    product: OnixProduct
    before: tuple[str, ...]
    after: tuple[str, ...]
    hidden: tuple[str, ...]

    @property
    def changed(self) -> bool:
        return self.before != self.after

    @property
    def added(self) -> list[str]:
        return _without(self.after, self.before)

    @property
    def removed(self) -> list[str]:
        return _without(self.before, self.after)


def _without(words: Iterable[str], others: Iterable[str]) -> list[str]:
    keys = set(map(key, others))
    return [word for word in words if key(word) not in keys]


def record_age(product: OnixProduct, today: date) -> int | None:
    """Days since the record's prices were sent; None if its message had no date."""
    return max(0, (today - product.sent).days) if product.sent else None


def merge_update(stored: OnixProduct, update: OnixProduct) -> OnixProduct:
    """The stored product with each block that the update supplies replaced whole (in 2.1, each kind of element)."""
    if stored.release[0] != update.release[0]:
        raise NotExportable(
            _("Its record is ONIX %(old)s and its update %(new)s. Import a full record.")
            % {"old": stored.release, "new": update.release}
        )
    product = parse(stored.xml)
    onix = dialect_of(stored.release, product)
    known = set(onix.order["Product"]) - {"NotificationType"}
    supplied = [child for child in onix.restyle(parse(update.xml)) if onix.name(child) in known]
    names = set(map(onix.name, supplied))
    for child in [child for child in product if onix.name(child) in names]:
        product.remove(child)
    last: dict[str, Element] = {}
    # An empty block is how an update deletes one.
    for child in (child for child in supplied if not onix.has_blocks or len(child) or (child.text or "").strip()):
        if child.tag in last:
            last[child.tag].addnext(child)
        else:
            onix.place(product, child)
        last[child.tag] = child
    # The date and the default currency belong to the prices, so they change only when those do.
    pricing = stored if names.isdisjoint(("ProductSupply", "SupplyDetail")) else update
    return OnixProduct(serialise(product), stored.release, pricing.sent, pricing.header)


def with_keywords(original: OnixProduct, tags: Iterable[str]) -> Change:
    """The product with these tags as its public keywords, in the style it came in, and nothing else touched."""
    product = parse(original.xml)
    onix = dialect_of(original.release, product)
    detail = onix.block(product, "DescriptiveDetail")
    if detail is None:
        raise NotExportable(
            _("Only a partial update was imported. Keywords sent alone would erase the title and contributors.")
        )
    before = read_keywords(onix, detail, PUBLIC)
    secret = _without(read_keywords(onix, detail, HIDDEN), before)
    # ONIX has no way to write a semicolon inside a keyword.
    spelled = (" ".join(clean_text(tag).replace(";", ",").split()) for tag in tags)
    wanted: dict[str, str] = {}
    for tag in filter(None, spelled):
        wanted.setdefault(key(tag), tag)
    public = _without(wanted.values(), secret)
    hidden = tuple(_without(wanted.values(), public))
    if tuple(public) == before:
        return Change(original, before, before, hidden)
    write_keywords(onix, detail, public)
    return Change(replace(original, xml=serialise(product)), before, read_keywords(onix, detail, PUBLIC), hidden)
