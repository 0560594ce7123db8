"""What every algorithm is, and what it gives."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from recommenders.tags.suggestions import Reason, Suggestion


@dataclass(frozen=True)
class Request:
    #: How many suggestions per book may be needed.
    depth: int
    #: 0 asks for editors' words alone, 1 for readers' alone.
    readers: float


class Ranking(Protocol):
    """Ranked tags for a batch of books, which are known by their rows."""

    def suggestions(self, row: int) -> Iterator[Suggestion]:
        """Best first, without reasons."""

    def reasons(self, tags: list[list[str]]) -> list[list[tuple[Reason, ...]]]:
        """For some of the suggested tags of each book."""
