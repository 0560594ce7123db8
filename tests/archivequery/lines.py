"""Writing small access logs, and reading them."""

import io
from collections import Counter
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

from archivequery.logs.reader import LogReader, read_blocks
from archivequery.logs.rules import LogRules

SITE = "https://prints.example"
BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:121.0) Gecko/20100101 Firefox/121.0"
START = datetime(2024, 3, 1, 12, tzinfo=UTC)
RULES = {"search_params": ["keyword"], "item_urls": ["/item?id={id}"]}


def line(second, url, referrer="-", *, address="192.0.2.1", agent=BROWSER, status=200, method="GET"):
    time = f"{START + timedelta(seconds=second):%d/%b/%Y:%H:%M:%S %z}"
    return f'{address} - - [{time}] "{method} {url} HTTP/1.1" {status} 512 "{referrer}" "{agent}"\n'


def search(second, query, field="keyword", **visitor):
    return line(second, f"/search?{field}={quote(query)}", f"{SITE}/", **visitor)


def view(second, item, query=None, field="keyword", **visitor):
    referrer = "-" if query is None else f"{SITE}/search?{field}={quote(query)}"
    return line(second, f"/item?id={item}", referrer, **visitor)


def visit(second, query, item, **visitor):
    return search(second, query, **visitor) + view(second + 5, item, query, **visitor)


def read(log, block_size=10**6, **rules):
    """The clicks by (query, item), and the reader."""
    stream = io.BufferedReader(io.BytesIO(log if isinstance(log, bytes) else "".join(log).encode()))
    reader = LogReader(LogRules.from_dict(RULES | rules), b"key")
    frames = reader.events(read_blocks(stream, block_size))
    return Counter(row for frame in frames for row in frame.drop_nulls("item").select("query", "item").rows()), reader


def clicks(log, **rules):
    return read(log, **rules)[0]


def stored_clicks(archive):
    return {(query, item): count for query, item, count in archive.clicks.values_list("query", "item_id", "count")}
