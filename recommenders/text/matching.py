"""The one rule for whether a query finds an item."""

from collections.abc import Iterable

from recommenders.text.folding import fold


def searchable(values: Iterable[str]) -> str:
    """An item's metadata as the text that queries are looked up in. No word can span two values."""
    return fold(" ".join(values))


def search_words(query: str) -> list[str]:
    """The distinct folded words of a query."""
    return list(dict.fromkeys(fold(query).split()))


def finds(query: str, text: str) -> bool:
    """Whether each word of the query occurs in an item's `searchable` text. A blank query finds nothing."""
    words = search_words(query)
    return bool(words) and all(word in text for word in words)
