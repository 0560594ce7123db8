"""Finding an archive's items by the rule of `recommenders.text.matching`.

Japanese queries are often one or two characters inside a longer run, which no database's text index finds.
Scanning the folded text in memory does, at the same speed on SQLite and PostgreSQL.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from archivequery.models import Archive, Edition, Item
from recommenders.text.matching import search_words

#: By archive: the edition that this process last searched, and its items' texts.
_TEXTS: dict[int, tuple[tuple[int, datetime] | None, list[str]]] = {}


@dataclass(frozen=True)
class Results:
    """The items that a query finds, in catalogue order. Count them with `len`, slice them, or page them."""

    archive: Archive
    positions: Sequence[int]

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, part: slice) -> list[Item]:
        return list(self.archive.items.filter(position__in=self.positions[part]).order_by("position"))


def search_items(archive: Archive, query: str) -> Results:
    """A blank query finds nothing."""
    return Results(archive, _positions(_live_texts(archive), query))


def browse(archive: Archive, query: str) -> Results:
    """For curators: an id finds its item first, and a blank query finds all."""
    if query:
        by_id = list(archive.items.filter(identifier=query).values_list("position", flat=True))
        found = search_items(archive, query).positions
        return Results(archive, list(dict.fromkeys([*by_id, *found])) if by_id else found)
    return Results(archive, range(archive.item_count))


def count_results(archive: Archive, queries: Iterable[str]) -> dict[str, int]:
    """How many items each query finds."""
    texts = _live_texts(archive)
    return {query: len(_positions(texts, query)) for query in queries}


def _positions(texts: list[str], query: str) -> list[int]:
    words = search_words(query)
    if not words:
        return []
    first, *others = sorted(words, key=len, reverse=True)
    found = [position for position, text in enumerate(texts) if first in text]
    for word in others:
        found = [position for position in found if word in texts[position]]
    return found


def _live_texts(archive: Archive) -> list[str]:
    # An edition never changes. Its time is part of its name because a restored database uses ids again.
    edition = archive.editions.live(Edition.Kind.ITEMS).values_list("pk", "created_at").first()
    loaded, texts = _TEXTS.get(archive.pk, (None, []))
    if loaded != edition:
        texts = list(archive.items.order_by("position").values_list("search_text", flat=True))
        _TEXTS[archive.pk] = edition, texts
    return texts
