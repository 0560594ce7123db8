from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from django.db.models import QuerySet
from django.http import HttpRequest

Row = TypeVar("Row")

LAST_PAGE = 1_000_000


@dataclass(frozen=True)
class Page(Generic[Row]):
    """One page of a list. Django's paginator counts the whole list first, which is the slow part."""

    rows: list[Row]
    number: int
    has_next: bool

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


def page_of(rows: "QuerySet[Row] | Sequence[Row]", request: HttpRequest, size: int = 50) -> Page[Row]:  # type: ignore[type-var]
    """The page that `?page=` asks for. `workbench/parts/pager.html` draws its links."""
    asked = request.GET.get("page", "")
    number = min(max(int(asked[:9]), 1), LAST_PAGE) if asked.isdecimal() else 1
    found = list(rows[(number - 1) * size : number * size + 1])
    return Page(found[:size], number, len(found) > size)
