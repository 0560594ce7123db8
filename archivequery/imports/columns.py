"""The tables that an archive can import, and which of them a file is."""

import re
from contextlib import closing
from pathlib import Path

from django.utils.translation import gettext_lazy as _

from archivequery.imports import Kind
from workbench.errors import UserError
from workbench.files import open_files
from workbench.tables import Column, Table, open_table

ITEM_ID_ALIASES = (
    "item_id",
    "identifier",
    "dc:identifier",
    "object id",
    "record id",
    "object number",
    "accession number",
    "inventory number",
    "inventarnummer",
    "作品番号",
    "資料番号",
    "管理番号",
)

COLUMNS = {
    Kind.ITEMS: [
        Column("id", _("Id"), ITEM_ID_ALIASES, required=True, example="arcUP0001"),
        Column("title", _("Title"), ("dc:title", "name", "titel", "タイトル", "画題", "作品名"), example="凱風快晴"),
        Column("series", _("Series"), ("series name", "serie", "シリーズ", "シリーズ名"), example="冨嶽三十六景"),
        Column(
            "artist",
            _("Artist"),
            ("artists", "creator", "dc:creator", "author", "künstler", "絵師", "作者"),
            example="北斎",
        ),
        Column("genre", _("Genre"), ("genres", "category", "gattung", "分類", "ジャンル"), example="名所絵"),
        Column("date", _("Date"), ("year", "dc:date", "datierung", "jahr", "出版年", "年代"), example="1831"),
        Column(
            "page_url",
            _("Page address"),
            ("page address", "page", "url", "link", "item url", "permalink"),
            example="https://archive.example/item?id=arcUP0001",
        ),
        Column(
            "image_url",
            _("Image address"),
            ("image address", "image", "thumbnail", "thumbnail url", "bild", "画像", "画像URL"),
            example="https://archive.example/images/arcUP0001.jpg",
        ),
        Column("deleted", _("Deleted")),
    ],
    Kind.COUNTS: [
        Column(
            "query",
            _("Query"),
            ("search term", "search query", "keyword", "search keyword", "suchbegriff", "検索語", "クエリ", "label"),
            required=True,
            example="富士",
        ),
        Column("item_id", _("Item id"), ("item", "id", *ITEM_ID_ALIASES[1:]), required=True, example="arcUP0001"),
        Column(
            "count",
            _("Count"),
            ("clicks", "counts", "click count", "frequency", "freq", "hits", "n", "anzahl", "klicks", "回数", "件数"),
            example="12",
        ),
    ],
    Kind.TERMS: [
        Column(
            "term",
            _("Term"),
            ("terms", "expert term", "word", "headword", "begriff", "用語", "見出し", "見出し語"),
            example="八犬伝",
        ),
        Column("reading", _("Reading"), ("kana", "yomi", "romaji", "lesung", "読み", "よみ"), example="はっけんでん"),
    ],
}
#: What Matomo, GA4 and the like count for each keyword.
TOTALS = Column(
    "totals", "", ("searches", "nb_visits", "visits", "event count", "total users", "sessions", "suchen", "イベント数")
)
LOG_LINE = re.compile(rb'^\s*\{\s*".*\}\s*$|\b(?:GET|POST|HEAD)[ \t|,;]+(?:/|https?://)|\d\d/[A-Z][a-z]{2}/\d{4}:\d\d')
SNIFFED_BYTES = 16_384


class KeywordTotals(UserError):
    """A table of searches that names no clicked item."""


def detect_kind(path: Path) -> Kind:
    """Raises `UserError` for a file that is nothing we can use."""
    with closing(open_files(path)) as streams:
        start = next(streams).read(SNIFFED_BYTES).replace(b"\0", b"")
    lines = [line for line in start.splitlines() if line.strip()]
    if 2 * sum(bool(LOG_LINE.search(line)) for line in lines) >= max(len(lines), 1) and not start.startswith(b"PK"):
        return Kind.LOG
    with open_table(path, [*COLUMNS[Kind.COUNTS], TOTALS, *COLUMNS[Kind.TERMS]], preview=True) as table:
        found = table.mapping.keys()
        if {"query", "item_id"} <= found and ("count" in found or len(table.headers) <= 3):
            return Kind.COUNTS
        if {"count", "totals"} & found:
            refuse_keyword_totals(table)
        is_dictionary = "term" in found and ("item_id" not in found or "reading" in found or len(table.headers) == 2)
        return Kind.TERMS if is_dictionary or (len(table.headers) == 1 and not found) else Kind.ITEMS


def refuse_keyword_totals(table: Table) -> None:
    if "query" in table.mapping and "item_id" not in table.mapping:
        raise KeywordTotals(
            _(
                "This table has queries but no item_id column. Keyword totals, such as Matomo's and Google "
                "Analytics', name no clicked item, so they cannot train the model. Import the web server's "
                "access log, or a table of query, item_id and count."
            )
        )


def is_plain_list(table: Table) -> bool:
    """Terms, and perhaps their readings, with no header."""
    return not table.mapping and len(table.headers) <= 2
