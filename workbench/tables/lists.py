"""Several values in one cell."""

import html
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
# The semicolon of an entity that a shop system left behind separates nothing.
_ENTITY_NAME = r"&(?:amp|nbsp|quot|apos|[aouAOU]uml|szlig|#\d{2,4})"
_ENTITY = re.compile(_ENTITY_NAME + ";")
_JOINS_SEMICOLON = re.compile(rf"(?:\\|{_ENTITY_NAME})$")


def _decoded(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def list_separator(table: Table, name: str) -> str:
    """The one separator for the whole of a column: semicolons win, then bars, commas and line breaks."""
    seen: set[str] = set()
    for _number, cell in table.values(name):
        text = _decoded(cell)
        if ";" in text or "；" in text:
            return ";"
        seen.update(_ANY_SEPARATOR.findall(text))
    return next((separator for separator in "|、," if separator in seen), "," if seen else ";")


def split_list(text: str, separator: str = ";") -> tuple[str, ...]:
    """The distinct values of a cell, in order, with single spaces."""
    if not text:
        return ()
    text = _decoded(text)
    if separator == ";" and "\\" not in text and "；" not in text:
        # A cell without semicolons may have a value to a line, whatever the other rows do.
        parts = text.split(";" if ";" in text else "\n")
    else:
        parts = [_ESCAPED.sub(r"\1", part) for part in _SEPARATORS[separator].split(text)]
    values = dict.fromkeys([" ".join(part.split()) for part in parts])
    values.pop("", None)
    return tuple(values)


def join_list(values: Iterable[str]) -> str:
    """A cell that is read back as the same values, whatever else its column holds."""
    parts = list(values)
    text = "; ".join(parts)
    if text.count(";") >= len(parts) or "\\" in text or "；" in text or "&" in text:
        escaped = (part.replace(";", r"\;").replace("；", r"\；") for part in parts)
        text = "; ".join(part + " " if _JOINS_SEMICOLON.search(part) else part for part in escaped)
    # A lone “Paris, Texas” needs a semicolon after it, or it might be taken for two.
    return text + ";" if len(parts) == 1 and (_ANY_SEPARATOR.search(text) or " & " in text) else text
