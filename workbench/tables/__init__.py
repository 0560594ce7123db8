"""Reading and writing tables (CSV, TSV and workbooks) for both desks."""

from workbench.tables.cells import CellError, parse_count, parse_year, text_or_none
from workbench.tables.columns import Column
from workbench.tables.dates import date_parser
from workbench.tables.lists import join_list, list_separator, split_list
from workbench.tables.reader import Row, Skipped, Table, open_table
from workbench.tables.writers import CONTENT_TYPES, write_csv, write_table, write_template, write_xlsx

__all__ = [
    "CONTENT_TYPES",
    "CellError",
    "Column",
    "Row",
    "Skipped",
    "Table",
    "date_parser",
    "join_list",
    "list_separator",
    "open_table",
    "parse_count",
    "parse_year",
    "split_list",
    "text_or_none",
    "write_csv",
    "write_table",
    "write_template",
    "write_xlsx",
]
