"""The page between upload and import: what the file seems to hold, and the curator's corrections."""

from pathlib import Path
from typing import Any

from django.http import QueryDict

from archivequery.imports import Kind
from archivequery.imports.columns import COLUMNS, detect_kind, is_plain_list, refuse_keyword_totals
from archivequery.models import Archive
from archivequery.text import typed_text
from workbench.errors import UserError
from workbench.imports.columns import column_choices, corrected_mapping
from workbench.imports.importers import Preview
from workbench.models import Import
from workbench.tables import Table, open_table


def preview(archive: Archive, source: Import, path: Path, form: QueryDict | None) -> Preview:
    context: dict[str, Any] = {"kinds": Kind.choices}
    if form and form.get("kind") in Kind.values and form["kind"] != source.kind:
        source.kind, source.options, form = str(form["kind"]), {}, None
    try:
        source.kind = source.kind or detect_kind(path)
        if source.kind == Kind.LOG:
            from archivequery.imports.log_preview import preview_log

            shown, problem = preview_log(archive, source, path, form)
            return Preview("archivequery/imports/log_preview.html", context | shown, problem)
        _preview_table(source, path, form, context)
        problem = ""
    except UserError as error:  # the curator may still say that the file holds something else
        problem = str(error)
    return Preview("archivequery/imports/table_preview.html", context, problem)


def _preview_table(source: Import, path: Path, form: QueryDict | None, context: dict[str, Any]) -> None:
    columns = COLUMNS[Kind(source.kind)]
    if form and (mapping := corrected_mapping(form, columns)):
        source.options = {"mapping": mapping, "table_name": typed_text(form.get("table_name", ""))}
    with open_table(path, columns, source.options.get("mapping"), preview=True) as table:
        context["notes"] = table.notes
        if source.kind == Kind.TERMS and is_plain_list(table):
            context |= {"labels": [column.label for column in columns], "rows": [table.headers, *table.first_rows]}
            return
        context |= {"columns": column_choices(table), **_first_rows(table)}
        if source.kind == Kind.COUNTS:
            refuse_keyword_totals(table)
        for column in table.missing:
            table.require(column.name)
        if source.kind == Kind.TERMS:
            table.require("term")


def _first_rows(table: Table) -> dict[str, Any]:
    shown = [column for column in table.columns if column.name in table.places and not column.name.endswith("_url")]
    rows = [[cells[table.places[column.name]] for column in shown] for cells in table.first_rows]
    return {"labels": [column.label for column in shown], "rows": rows}
