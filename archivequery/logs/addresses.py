"""What an address in a log says: which item, which keyword, or a search in some other field."""

import re
from binascii import unhexlify
from collections.abc import Callable
from urllib.parse import quote

import polars as pl

from archivequery.logs.rules import ENCODINGS, ID_GROUP, ItemPattern, LogRules
from archivequery.text import MAX_TEXT_LENGTH, is_usable
from recommenders.text.keys import key

#: Stands for a query or id that is there but cannot be used: another encoding, control characters or too long.
UNREADABLE = ""

#: Parameters that mean a search in another field on whatever page.
FIELD_PARAMETER = (
    r"(?i)&(?:artist|author|creator|series|genre|title|subject|year|date|publisher|place|actor|category)=[^&]"
)
#: Parameters of a search page that are no search field.
CONTROL_PARAMETER = (
    r"(?i)&(?:p|page|start|offset|skip|limit|rows|max|size|per_?page|sort\w*|order\w*|view|display|"
    r"lang\w*|locale|submit|utm_\w+|\w+clid|_\w*)=[^&]*"
)
ASSET = r"(?i)\.(?:css|js|png|jpe?g|gif|svg|ico|webp|avif|woff2?|ttf|map)$"
#: These carry the keyword parameter too, once for each key pressed.
COMPLETION = r"(?i)suggest|autocomplete|typeahead"
BLANKS = ["", "+", "++", "%20", "%20%20", "%E3%80%80", "%81%40"]
LOG_ESCAPE = re.compile(r'\\x([0-9a-fA-F]{2})|\\(["\\])')
PERCENT_ESCAPES = re.compile(rb"(?:%[0-9a-fA-F]{2})+")


def decode(value: str, encoding: str) -> str | None:
    """A percent-encoded value, which the server may have escaped again as `\\xNN`. None if it is not text."""
    if "\\" in value:
        value = LOG_ESCAPE.sub(lambda escape: f"%{escape[1]}" if escape[1] else escape[2], value)
    # Run by run, which for Japanese is several times faster than urllib's byte by byte.
    data = PERCENT_ESCAPES.sub(lambda run: unhexlify(run[0].replace(b"%", b"")), value.encode())
    for codec in ("utf-8", ENCODINGS[encoding]):
        try:
            return data.decode(codec)
        except UnicodeDecodeError:
            continue
    return None


def decode_queries(values: pl.Series, encoding: str) -> pl.Series:
    """Keyword parameters as the queries that we store."""
    return _decode_distinct(values, values, lambda value: key(decode(value.replace("+", " "), encoding) or ""))


def decode_identifiers(values: pl.Series, encoding: str) -> pl.Series:
    is_coded = values.str.contains(r"[^!-$&-\[\]-~]") | (values.str.len_bytes() > MAX_TEXT_LENGTH)
    return _decode_distinct(values, values.filter(is_coded), lambda value: (decode(value, encoding) or "").strip())


def _decode_distinct(values: pl.Series, coded: pl.Series, to_text: Callable[[str], str]) -> pl.Series:
    distinct = coded.drop_nulls().unique()
    texts = [text if is_usable(text) else UNREADABLE for text in map(to_text, distinct.to_list())]
    return values.replace(distinct, pl.Series(texts, dtype=pl.String))


def split(urls: pl.Series) -> pl.DataFrame:
    """The page (origin and path) and the parameters of addresses. The parameters begin with "&"."""
    parts = (
        urls.str.splitn("#", 2)
        .struct[0]
        .str.splitn("?", 2)
        .struct.rename_fields(["page", "parameters"])
        .struct.unnest()
    )
    return parts.with_columns(parameters="&" + pl.col("parameters"))


def parameter(name: str) -> pl.Expr:
    """A parameter's value, still encoded, or null if blank. Browsers may escape the brackets of `search[all]`."""
    values = []
    for start in dict.fromkeys(f"&{spelling}=" if name else "&" for spelling in (name, quote(name, errors="replace"))):
        values.append(pl.col("parameters").str.splitn(start, 2).struct[1].str.splitn("&", 2).struct[0])
    return pl.coalesce(values).replace(BLANKS, None)


def host(pages: pl.Expr) -> pl.Expr:
    return pages.str.extract(r"^[a-zA-Z][\w+.-]*://(?:www\.)?([^/:?]+)").str.to_lowercase()


def path(pages: pl.Expr) -> pl.Expr:
    """Without the origin, or the session id that Java servers append."""
    return pages.str.replace_all(r"^[a-zA-Z][\w+.-]*://[^/]*|(?i:;jsessionid=).*", "")


class AddressReader:
    def __init__(self, rules: LogRules) -> None:
        self._patterns = [ItemPattern.parse(url) for url in rules.item_urls]
        self._assets_are_items = any(re.search(ASSET, url) for url in rules.item_urls)
        self._keyword = pl.coalesce(parameter(name) for name in rules.search_params)
        self._item = self._item_id()

    def read(self, urls: pl.Series) -> pl.DataFrame:
        """For each address: host, path, item and query (possibly null, still encoded), and two hints at other fields.

        `names_field` is sure. `has_parameter` counts only if the path proves to be that of a search page.
        """
        frame = split(urls)
        frame = frame.join(self._pages(frame["page"].unique()), on="page", how="left", maintain_order="left")
        frame = frame.with_columns(item=self._item, query=pl.when("can_search").then(self._keyword))
        frame = frame.with_columns(other=pl.when("can_search", pl.col("query").is_null()).then("parameters"))
        other = pl.col("other")
        filled = pl.when(pl.col("item").is_null()).then(other).str.replace_all(CONTROL_PARAMETER, "")
        return frame.select(
            "host",
            "path",
            "item",
            "query",
            names_field=other.str.contains(FIELD_PARAMETER).fill_null(False),
            has_parameter=filled.str.contains("=[^&]").fill_null(False),
        )

    def _pages(self, pages: pl.Series) -> pl.DataFrame:
        """What follows from the page alone. A log has far fewer pages than addresses."""
        frame = pages.to_frame().with_columns(host=host(pl.col("page")), path=path(pl.col("page")))
        paths = pl.col("path")
        is_asset = paths.str.contains(ASSET)
        item_paths = paths if self._assets_are_items else pl.when(~is_asset).then(paths)
        return frame.with_columns(
            *(
                item_paths.str.extract(pattern.path, int(ID_GROUP in pattern.path)).alias(f"match {number}")
                for number, pattern in enumerate(self._patterns)
            ),
            can_search=~is_asset & ~paths.str.contains(COMPLETION),
        )

    def _item_id(self) -> pl.Expr:
        choices = []
        for number, pattern in enumerate(self._patterns):
            identifier = pl.col(f"match {number}")
            fits = identifier.is_not_null()
            for name, value in pattern.parameters:
                if ID_GROUP not in value:
                    fits &= parameter(name).str.contains(value)
                    continue
                identifier = parameter(name) if value == f"^{ID_GROUP}.+)$" else parameter(name).str.extract(value)
                identifier = identifier.str.replace_all("+", " ", literal=True)
            choices.append(pl.when(fits).then(identifier))
        return pl.coalesce(choices)
