"""What every reader gives: plain values that know nothing of the database.

None means that the file does not say, so whatever is stored stays. `row` is the row that a spreadsheet shows,
or the product's position in an ONIX file.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from workbench.tables import Skipped

__all__ = ["BookRecord", "BookReference", "OnixProduct", "Record", "ReviewRecord", "SearchTermRecord", "Skipped"]


@dataclass(frozen=True, slots=True)
class OnixProduct:
    """A <Product> as it came, without its namespace. Store every field to export it again."""

    xml: str
    release: str  # "2.1", "3.0" or "3.1"
    sent: date | None = None  # The date of its message.
    header: str = ""  # The sender and defaults of its message, as XML: prices mean nothing without them.


@dataclass(frozen=True, slots=True)
class BookRecord:
    """A book has an `isbn` (13 digits) or an `id`, or both."""

    row: int = 0
    isbn: str | None = None
    id: str | None = None
    other_ids: tuple[str, ...] = ()  # Each with its scheme: "asin:B00ABC1234", "doi:10.1000/1", "uuid:…".
    title: str | None = None
    subtitle: str | None = None
    authors: tuple[str, ...] | None = None
    description: str | None = None
    series: str | None = None
    categories: tuple[str, ...] | None = None
    language: str | None = None  # Two letters where the language has such a code.
    publisher: str | None = None
    year: int | None = None
    tags: tuple[str, ...] | None = None  # Empty, not None, when a full ONIX record has no keywords.
    tag_origins: Mapping[str, str] = field(default_factory=dict)  # From our own export; keyed as spelled in `tags`.
    hidden_keywords: tuple[str, ...] | None = None  # ONIX scheme B2: never to be shown or exported as tags.
    withdrawn: bool | None = None
    onix: OnixProduct | None = None
    is_block_update: bool = False  # If so, `onix` is whole only after onix.merge_update.
    warnings: tuple[str, ...] = ()  # Values that were left out or look wrong, for the report.


@dataclass(frozen=True, slots=True)
class BookReference:
    """How a row names its book. Try the ISBN first; a cell that could be either fills both."""

    isbn: str | None = None
    id: str | None = None


@dataclass(frozen=True, slots=True)
class SearchTermRecord:
    """With no `book`, `campaign` or `asin`, the user must say which book the whole file is about.

    `start` and `end` are the first and last day counted: the same for a single day, None where undated.
    Rows that differ only in `channel` (ad group, targeting, match type) are separate counts, to be added up.
    """

    row: int
    term: str
    count: int = 1
    book: BookReference | None = None
    campaign: str | None = None
    asin: str | None = None
    channel: str = ""
    start: date | None = None
    end: date | None = None


@dataclass(frozen=True, slots=True)
class ReviewRecord:
    """Review keywords, each with the same `count`, or a review's `text` to draw them from, or both."""

    row: int
    book: BookReference
    keywords: tuple[str, ...] = ()
    count: int = 1
    text: str | None = None


Record = BookRecord | SearchTermRecord | ReviewRecord | Skipped
