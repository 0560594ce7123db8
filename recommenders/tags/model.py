"""A trained tag model: the one door to suggestions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from recommenders import storage
from recommenders.tags.algorithms import ALGORITHMS, DEFAULT_ALGORITHM, rank
from recommenders.tags.books import Book, Settings
from recommenders.tags.cleaning import clean_list, undecided
from recommenders.tags.learned.network import Network
from recommenders.tags.learned.ranker import Ranker
from recommenders.tags.ranking import Request
from recommenders.tags.rules import RetailerRules
from recommenders.tags.shelves.batch import Batch
from recommenders.tags.shelves.groups import Counts, Members, Usage
from recommenders.tags.shelves.library import Library
from recommenders.tags.shelves.regression import Regression
from recommenders.tags.shelves.shelf import Shelf
from recommenders.tags.shelves.terms import TermFinder, Terms
from recommenders.tags.suggestions import Objection, Suggestion
from recommenders.text.words import Analyser

#: Raise it whenever a stored array or the ranker's signals change.
FORMAT = 3


@dataclass
class TagModel:
    """Immutable once trained, and safe to share between threads."""

    settings: Settings
    library: Library
    ranker: Ranker
    #: The algorithms that each hybrid combines.
    members: dict[str, list[str]] = field(default_factory=dict)
    #: Figures about the catalogue and the validation slice, ready for JSON: see `validation.validate`.
    metrics: dict[str, Any] = field(default_factory=dict)
    #: The ranker's nDCG@10 on each scored book of the validation slice, by id.
    validation: dict[str, float] = field(default_factory=dict)

    def suggest(
        self,
        books: Sequence[Book],
        *,
        algorithm: str = DEFAULT_ALGORITHM,
        limit: int = 10,
        readers: float = 0.5,
        clean: bool = True,
        held_back: bool = False,
        reasons: bool = True,
    ) -> list[list[Suggestion]]:
        """For each book, up to `limit` suggestions, best first.

        A book's tags and rejections are never suggested, and the ranker takes them as evidence. To ignore
        them, pass `book.undecided()`.

        `readers` slides the ranker from editors' words alone (0) through both (0.5) to readers' alone (1).
        `clean` drops variants, very unlikely tags and what retailers forbid. With `held_back`, the forbidden
        ones stay in their places, with their `objection` and on top of `limit`.
        """
        if algorithm not in ALGORITHMS:
            raise ValueError(f"There is no algorithm {algorithm!r}.")
        if not 0 <= readers <= 1 or limit < 0:
            raise ValueError("readers must be between 0 and 1, and limit must not be negative.")

        def for_batch(batch: Batch) -> list[tuple[int, list[Suggestion]]]:
            decided = max(len(book.tags) + len(book.rejected_tags) for book in batch.books)
            spare = limit + 30 if clean else 1
            ranking = rank(algorithm, self, batch, Request(limit + decided + spare, readers))
            lists = []
            for row, book in enumerate(batch.books):
                ranked = undecided(ranking.suggestions(row), book)
                if clean:
                    chosen = clean_list(ranked, book, batch.shelf.analyser.language, self._rules, limit)
                    lists.append([suggestion for suggestion in chosen if held_back or not suggestion.objection])
                else:
                    lists.append(list(islice(ranked, limit)))
            if reasons:
                found = ranking.reasons([[suggestion.tag for suggestion in chosen] for chosen in lists])
                lists = [
                    [suggestion._replace(reasons=why) for suggestion, why in zip(*of_book, strict=True)]
                    for of_book in zip(lists, found, strict=True)
                ]
            batch.rankings.clear()  # they point back at the batch, and should not wait for the cycle collector
            return list(zip(map(id, batch.books), lists, strict=True))

        by_book = dict(pair for pairs in self.library.map(for_batch, books) for pair in pairs)
        return [list(by_book[id(book)]) for book in books]

    def objection(self, book: Book, tag: str) -> Objection | None:
        """Why retailers would refuse any tag, suggested or typed, on this book."""
        return self._rules.objection(book, tag)

    @cached_property
    def _rules(self) -> RetailerRules:
        return RetailerRules(self.library.shelves.values())

    def save(self, folder: Path | str) -> None:
        storage.save(self, Path(folder), FORMAT)

    @classmethod
    def load(cls, folder: Path | str) -> "TagModel":
        """Raises `storage.UnreadableModel`. The arrays stay on disk, so the files must not be rewritten in place."""
        parts = (
            cls,
            Settings,
            Library,
            Shelf,
            Analyser,
            Terms,
            TermFinder,
            Counts,
            Members,
            Usage,
            Regression,
            Ranker,
            Network,
        )
        return storage.load(Path(folder), FORMAT, parts)
