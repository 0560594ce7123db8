"""An experiment's results as a person reads them: on the page, in a download or on a terminal."""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.charts import Chart
from workbench.tables import write_csv

Cell = str | int | float | None


def decimals(value: float) -> str:
    """Three places, or two significant digits for the likes of a p-value."""
    return f"{value:.1e}" if 0 < abs(value) < 0.0005 else f"{value:.3f}"


@dataclass(frozen=True)
class Table:
    """The first cell of a row names it."""

    title: str
    columns: Sequence[str]
    cells: Sequence[Sequence[Cell]]

    def headers(self) -> list[str]:
        return list(self.columns)

    def rows(self) -> list[list[str]]:
        return [list(map(_written, row)) for row in self.cells]

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it is set flush right."""
        return [not any(isinstance(row[place], str) for row in self.cells) for place in range(len(self.columns))]

    def aligned_rows(self) -> list[list[tuple[str, bool]]]:
        numeric = self.numeric
        return [list(zip(row, numeric, strict=True)) for row in [self.headers(), *self.rows()]]


def _written(cell: Cell) -> str:
    if isinstance(cell, float):
        return decimals(cell)
    return "–" if cell is None else f"{cell:,}" if isinstance(cell, int) else cell


Exhibit = Table | Chart


@dataclass(frozen=True)
class Section:
    title: str
    #: How it was measured, in a sentence or two.
    method: str
    #: By the name of their downloads, which is a slug and unique in the report.
    exhibits: Mapping[str, Exhibit]

    @property
    def tables(self) -> dict[str, Table]:
        return {name: exhibit for name, exhibit in self.exhibits.items() if isinstance(exhibit, Table)}

    @property
    def charts(self) -> dict[str, Chart]:
        return {name: exhibit for name, exhibit in self.exhibits.items() if isinstance(exhibit, Chart)}


@dataclass(frozen=True)
class Report:
    #: What an admin needs in order to decide, a sentence each.
    findings: Sequence[str] = ()
    sections: Sequence[Section] = ()
    #: Training settings that the results speak for.
    advised_settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def exhibits(self) -> dict[str, Exhibit]:
        return {name: exhibit for section in self.sections for name, exhibit in section.exhibits.items()}

    def file_names(self) -> list[str]:
        charts = [name for section in self.sections for name in section.charts]
        return [f"{name}.csv" for name in self.exhibits] + [f"{name}.svg" for name in charts]

    def file(self, file_name: str) -> bytes:
        """One of `file_names`. A CSV has its numbers unrounded."""
        name, _, file_type = file_name.rpartition(".")
        exhibit = self.exhibits[name]
        if isinstance(exhibit, Chart) and file_type == "svg":
            return exhibit.svg().encode()
        rows = exhibit.cells if isinstance(exhibit, Table) else replace(exhibit, write=_unrounded).rows()
        stream = io.BytesIO()
        write_csv(stream, exhibit.headers(), rows)
        return stream.getvalue()

    def paragraphs(self) -> Iterator[str]:
        """The whole report as Markdown, with the findings last, where a terminal leaves them on view."""
        from tabulate import tabulate

        for section in self.sections:
            yield from (f"# {section.title}", section.method)
            for exhibit in section.exhibits.values():
                yield f"## {exhibit.title}"
                yield tabulate(exhibit.rows(), exhibit.headers(), "github", disable_numparse=True)
        yield from self.findings


def _unrounded(value: float) -> Any:
    return value
