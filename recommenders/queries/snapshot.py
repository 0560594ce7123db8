"""What a query model learns from: one archive at one moment."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Item:
    """`fields` is the searchable metadata by name, without addresses. Several values of one field are joined by `;`.

    Any field is searched and can be a conditional layer. `title`, `series` and `artist` also make phrases and reasons.
    """

    id: str
    fields: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Term:
    """An entry of the curators' dictionary. `reading` is in kana or romaji."""

    text: str
    reading: str = ""


@dataclass(frozen=True, slots=True)
class Decision:
    """A curator's standing approval or rejection of one suggestion for one query."""

    query: str
    suggestion: str
    approved: bool


@dataclass(frozen=True)
class Snapshot:
    """`clicks` holds (query, item id, count). Pairs may repeat, and an id need not have an item record."""

    items: Sequence[Item] = ()
    clicks: Sequence[tuple[str, str, int]] = ()
    terms: Sequence[Term] = ()
    decisions: Sequence[Decision] = ()
    blocked: Collection[str] = ()

    @property
    def field_names(self) -> list[str]:
        """The fields that some item fills."""
        return list(dict.fromkeys(name for item in self.items for name, value in item.fields.items() if value))
