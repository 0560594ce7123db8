"""The part of a preview in which the user says what each of a table's columns holds."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.http import QueryDict

from workbench.tables import Column, Table

SAMPLES = 3


@dataclass(frozen=True)
class ColumnChoice:
    """One of the file's columns, for `workbench/imports/columns.html`. `holds` names one of `options`, or nothing."""

    header: str
    holds: str
    samples: str
    options: Sequence[Column]


def _samples(table: Table, place: int) -> str:
    return " · ".join([row[place] for row in table.first_rows if row[place]][:SAMPLES])


def column_choices(table: Table) -> list[ColumnChoice]:
    holds = {header: name for name, header in table.mapping.items()}
    return [
        ColumnChoice(header, holds.get(header, ""), _samples(table, place), table.columns)
        for place, header in enumerate(table.headers)
        if header in holds or header in table.unmapped
    ]


def corrected_mapping(form: QueryDict | None, columns: Sequence[Column]) -> dict[str, str] | None:
    """The mapping for `open_table` that the form asks for; None if it shows no columns yet."""
    if not form or "column" not in form:
        return None
    choices = zip(form.getlist("header"), form.getlist("was"), form.getlist("column"), strict=False)
    # Of two columns set to the same thing, the one that was just changed wins.
    headers = {now: header for header, was, now in sorted(choices, key=lambda choice: choice[1] != choice[2])}
    return {column.name: headers.get(column.name, "") for column in columns}
