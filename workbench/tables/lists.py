"""Several values in one cell."""

import re
from collections.abc import Iterable

from workbench.tables.reader import Table

# Best first. Commas come last because they are common inside values.
_SEPARATORS = {
    ";": re.compile(r"(?<!\\)[;；]"),
    "|": re.compile(r"[|\n]"),
    "、": re.compile(r"[、，\n]"),
    ",": re.compile(r"[,，\n]"),
}
_ANY_SEPARATOR = re.compile(r"[|\n、,，]")
_ESCAPED = re.compile(r"\\([;；])")


def list_separator(table: Table, name: str) -> str:
    """The one separator for the whole of a column: semicolons win, then bars, commas and line breaks."""
    seen: set[str] = set()
    for _number, text in table.values(name):
        if ";" in text or "；" in text:
            return ";"
        seen.update(_ANY_SEPARATOR.findall(text))
    return next((separator for separator in "|、," if separator in seen), "," if seen else ";")


def split_list(text: str, separator: str = ";") -> tuple[str, ...]:
    """The distinct values of a cell, in order, with single spaces."""
    if separator == ";" and "\\" not in text and "；" not in text:
        parts = text.split(";")
    else:
        parts = [_ESCAPED.sub(r"\1", part) for part in _SEPARATORS[separator].split(text)]
    values = dict.fromkeys([" ".join(part.split()) for part in parts])
    values.pop("", None)
    return tuple(values)


def join_list(values: Iterable[str]) -> str:
    """A cell that is read back as the same values, whatever else its column holds."""
    parts = [value.replace(";", r"\;").replace("；", r"\；") for value in values]
    text = "; ".join(part + " " if part.endswith("\\") else part for part in parts)
    # A lone “Paris, Texas” needs a semicolon after it, or it might be taken for two.
    return text + ";" if len(parts) == 1 and (_ANY_SEPARATOR.search(text) or " & " in text) else text
