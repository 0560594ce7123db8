"""What the tag recommenders are given: a snapshot of books, and the settings of a training run."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace


@dataclass(frozen=True, slots=True)
class Book:
    """One book as the recommenders see it.

    Terms travel as display spellings, with aliases already resolved. The recommenders match them by
    `text.keys.key`, and show each in the spelling that most books use.
    """

    #: Stable across model versions. A book whose id the model was trained on is left out of its own evidence.
    id: str
    title: str = ""
    subtitle: str = ""
    authors: tuple[str, ...] = ()
    description: str = ""
    series: str = ""
    categories: tuple[str, ...] = ()
    #: Any usual spelling (de, ger, de-AT, German). Blank means: judge by the text.
    language: str = ""
    publisher: str = ""
    year: int | None = None
    isbn: str = ""
    #: Every tag that the book has now, the unreviewed ones included.
    tags: tuple[str, ...] = ()
    #: How often readers searched each term.
    search_terms: Mapping[str, int] = field(default_factory=dict)
    review_keywords: tuple[str, ...] = ()
    rejected_tags: tuple[str, ...] = ()
    #: Those of `tags` that were accepted in bulk. They are not suggested again, and nothing is learnt from them.
    unreviewed_tags: tuple[str, ...] = ()

    @property
    def chosen_tags(self) -> tuple[str, ...]:
        """The tags that a person chose."""
        if not self.unreviewed_tags:
            return self.tags
        return tuple(tag for tag in self.tags if tag not in self.unreviewed_tags)

    @property
    def has_terms(self) -> bool:
        """Whether a person has described it, in either vocabulary."""
        return bool(self.chosen_tags or self.search_terms or self.review_keywords)

    def undecided(self) -> "Book":
        """The book before anybody tagged it or rejected a suggestion."""
        return replace(self, tags=(), rejected_tags=(), unreviewed_tags=())


@dataclass(frozen=True, slots=True)
class Settings:
    """The settings of a training run. One set of defaults suits every catalogue."""

    seed: int = 0
    #: How many similar books the paper's similarity algorithms draw on.
    neighbours: int = 20
    #: The ranker learns its weights from at most this many books. Every book serves as evidence.
    training_books: int = 12_000
    #: At most this many books of the validation slice are scored.
    validation_books: int = 800
    epochs: int = 4

    def __post_init__(self) -> None:
        for name in ("neighbours", "training_books", "validation_books", "epochs"):
            if getattr(self, name) < 1:
                raise ValueError(f"{name} must be at least 1")
        if self.seed < 0:
            raise ValueError("seed must not be negative")
