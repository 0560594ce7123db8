"""What the tag recommenders return. Reasons and objections are data: the desk words and translates them."""

from enum import StrEnum
from typing import NamedTuple


class Source(StrEnum):
    EDITORS = "editors"
    READERS = "readers"
    #: A key phrase from the book's own text, which no other book has: a new tag.
    TEXT = "text"


class ReasonKind(StrEnum):
    #: On `count` of the `total` other books that share the author, series, category or publisher `name`.
    AUTHOR = "author"
    SERIES = "series"
    CATEGORY = "category"
    PUBLISHER = "publisher"
    #: On `count` of the `total` most similar books. `books` are the closest that have it.
    SIMILAR_BOOKS = "similar_books"
    #: The `words` occur in the title, subtitle or series.
    IN_TITLE = "in_title"
    #: The `words` occur in the description, at `spans`.
    IN_DESCRIPTION = "in_description"
    #: Readers searched this `count` times for this book.
    SEARCHED = "searched"
    #: It is one of this book's review keywords.
    IN_REVIEWS = "in_reviews"
    #: It goes with the book's tags `words`, on `count` of the `total` books that are tagged most alike.
    WITH_TAGS = "with_tags"
    #: On `count` of the `total` other books in this language.
    POPULAR = "popular"


class Reason(NamedTuple):
    kind: ReasonKind
    count: int = 0  # type: ignore[assignment]  # tuple.count is of no use here
    total: int = 0
    name: str = ""
    books: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    #: (start, end) offsets into `Book.description`, in order and without overlap.
    spans: tuple[tuple[int, int], ...] = ()


class ObjectionKind(StrEnum):
    OTHER_AUTHOR = "other_author"
    OTHER_TITLE = "other_title"
    RANK_CLAIM = "rank_claim"
    PROMOTION = "promotion"
    RETAILER_PROGRAMME = "retailer_programme"


class Objection(NamedTuple):
    """Why retailers would refuse a tag. `words` is the author, title or wording at fault."""

    kind: ObjectionKind
    words: str


class Suggestion(NamedTuple):
    tag: str
    #: From the ranker, the probability that the tag is right. From the paper's algorithms, a share of the top score.
    score: float
    source: Source
    #: Strongest first.
    reasons: tuple[Reason, ...] = ()
    #: Set in a clean list when the tag is held back. Show it apart, and never accept it in bulk.
    objection: Objection | None = None

    @property
    def is_new(self) -> bool:
        return self.source is Source.TEXT
