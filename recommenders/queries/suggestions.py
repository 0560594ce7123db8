"""What curators and visitors are shown. Importing this is cheap."""

from dataclasses import dataclass
from enum import StrEnum


class Label(StrEnum):
    NARROWER = "narrower"  # Finds some of the typed query's items, and fewer items in all.
    RELATED = "related"
    SPELLING = "spelling"  # What was typed, corrected, completed or in another script.


class Ground(StrEnum):
    """A kind of reason, with what its `count` and `text` hold."""

    CLICKS = "clicks"  # How many items were reached by both queries.
    ITEMS = "items"  # How many items have both in their metadata.
    SERIES = "series"  # The series of most of those items, or one that both queries find items of.
    ARTIST = "artist"  # Likewise.
    SPELLING = "spelling"  # The typed text that it contains, is part of or corrects.
    READING = "reading"  # The typed kana or romaji that it is read as.
    DICTIONARY = "dictionary"  # It is a dictionary term.
    APPROVED = "approved"  # For how many queries curators approved it.


@dataclass(frozen=True, slots=True)
class Reason:
    kind: Ground
    count: int = 0
    text: str = ""


@dataclass(frozen=True, slots=True)
class Suggestion:
    query: str  # A key.
    spelling: str  # As the catalogue or dictionary writes it, or else the key.
    score: float  # From 0 to 1, falling down the list.
    label: Label
    expert: bool
    results: int  # How many items it finds: at least one.
    item_ids: tuple[str, ...]  # A few of the items that link it to the typed query.
    reasons: tuple[Reason, ...]
    logged: bool  # False if it comes from the catalogue or dictionary alone.
    in_catalogue: bool  # Whether it occurs in the catalogue or dictionary. If not, it may be private.
    variants: tuple["Suggestion", ...] = ()  # The fragments and spellings that collapsed into it.


@dataclass(frozen=True, slots=True)
class SuggestionList:
    query: str
    results: int  # How many items the typed query finds.
    read_as: str  # What a query that finds nothing was taken to mean, or "".
    from_catalogue: bool  # The archive has no log, so all this comes from titles, series and the dictionary.
    suggestions: tuple[Suggestion, ...]  # Empty when there is no evidence.
