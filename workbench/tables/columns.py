"""The columns that a caller wants, and which of a file's headers they are."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from django.utils.functional import _StrOrPromise

MAX_HEADER_LENGTH = 200
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_REMARK = re.compile(r"[(\[（][^(\[（]*[)\]）]\s*$")


@dataclass(frozen=True)
class Column:
    """`aliases` are other headers for it, best first. `example` fills the template's one row."""

    name: str
    label: "_StrOrPromise"
    aliases: Sequence[str] = ()
    required: bool = False
    example: str = ""

    @cached_property
    def keys(self) -> list[str]:
        return [header_key(header) for header in (self.name, *self.aliases)]


def header_key(header: str) -> str:
    """What is left of a header without case, width, spaces and punctuation."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKC", header).casefold())


def match_columns(headers: Sequence[str], columns: Sequence[Column]) -> dict[str, int]:
    """The position of each column that is among the headers. "Title (required)" counts, if less than "Title"."""
    short = [(place, header) for place, header in enumerate(headers) if 0 < len(header) <= MAX_HEADER_LENGTH]
    plain = [(place, _REMARK.sub("", header)) for place, header in short if header.rstrip()[-1:] in ")]）"]
    found: dict[str, int] = {}
    for spellings in (short, plain):
        free = {header_key(header): place for place, header in reversed(spellings) if place not in found.values()}
        for column in columns:
            if column.name not in found and (key := next((key for key in column.keys if key in free), None)):
                found[column.name] = free.pop(key)
    return found


def name_headers(cells: Sequence[str]) -> list[str]:
    """Distinct names for a header row: a blank cell is named by its position, and so is a repeated one."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = " ".join(cell.split())[:MAX_HEADER_LENGTH]
        while not name or name in names:
            name = f"{name} #{number}".lstrip()
        names[name] = None
    return list(names)
