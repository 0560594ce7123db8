"""What every protocol turns a reply into."""

from collections.abc import Iterable
from dataclasses import dataclass

from workbench.errors import UserError

#: The columns of the item table that a harvest becomes.
FIELDS = (
    "id",
    "title",
    "series",
    "artist",
    "genre",
    "date",
    "page_url",
    "image_url",
    "subject",
    "description",
    "deleted",
)
MAX_FIELD_LENGTH = 20_000


@dataclass(frozen=True)
class Page:
    records: list[dict[str, str]]
    #: Blank on the last page.
    next_token: str = ""
    #: How many records the service expects to give in all, if it says.
    total: int | None = None


class TokenExpired(UserError):
    """The service no longer knows where an interrupted harvest stood."""


def joined(values: Iterable[str]) -> str:
    """Distinct values in one cell. Links to vocabularies are no words that a visitor would type."""
    words = (" ".join(value.split()) for value in values if not is_link(value))
    return "; ".join(dict.fromkeys(filter(None, words)))[:MAX_FIELD_LENGTH]


def is_link(value: str) -> bool:
    return value.lstrip().startswith(("http://", "https://"))
