"""The archive desk's readers of logs, log rules and harvest replies, as targets for `tests.fuzz.targets`."""

import io
import json
from contextlib import suppress
from pathlib import Path

from archivequery.harvest import europeana, oai
from archivequery.logs.addresses import decode
from archivequery.logs.formats import parse_lines
from archivequery.logs.guessing import guess_item_url, guess_search_param
from archivequery.logs.reader import read_blocks
from archivequery.text import is_usable
from tests.archivequery.lines import line, read, visit
from workbench.errors import UserError

_LOG = (visit(0, "富士", "a%2C1") + line(9, "/db/7/x/?artist=\\x95x", status=304)).encode()
_JSON_LINE = b'{"ts": 1709294400.5, "request": {"remote_ip": "::1", "uri": "/item?id=1&keyword=\\u5bcc"}}\n'
_EUROPEANA = {"totalResults": 1, "nextCursor": "A", "items": [{"id": "/1/a", "dcTitleLangAware": {"de": ["Fuji"]}}]}
_OAI = b"""<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords><record><header status="x">
<identifier>1</identifier></header><metadata><title xmlns="http://purl.org/dc/elements/1.1/">Fuji</title></metadata>
</record><resumptionToken completeListSize="2">a</resumptionToken></ListRecords></OAI-PMH>"""


def log_lines(data: bytes, _scratch: Path) -> None:
    """The steps that meet raw bytes. They take a fraction of the whole reader's time, so far more inputs are tried."""
    for lines in read_blocks(io.BufferedReader(io.BytesIO(data))):
        requests = parse_lines(lines)
        assert set(requests["number"]) <= set(lines["number"])
        assert requests["number"].is_unique().all()
        for url in requests["url"].drop_nulls():
            decode(url, "shift_jis")
    urls = data.decode(errors="ignore").split()
    guess_item_url(urls, guess_search_param(urls), lambda identifiers: identifiers)


def logs(data: bytes, _scratch: Path) -> None:
    with suppress(UserError):
        clicks, reader = read(data, item_urls=["/item?id={id}", "/db/{id}/"], encoding="shift_jis")
        assert all(query and item and is_usable(query) and is_usable(item) for query, item in clicks)
        assert reader.funnel.clicks == clicks.total()


def log_rules(data: bytes, _scratch: Path) -> None:
    parameter, item_url, log_format = [*data.decode(errors="ignore").split("\n", 2), "", ""][:3]
    with suppress(UserError):
        read(_LOG, search_params=[parameter], item_urls=[item_url], log_format=log_format)


def harvest_replies(data: bytes, _scratch: Path) -> None:
    with suppress(UserError):
        json.dumps(europeana.read_page(200, data, "").records, ensure_ascii=False).encode()
    with suppress(UserError):
        oai.read_page(200, data)


ARCHIVE_TARGETS = {
    "log_lines": (log_lines, [_LOG, _JSON_LINE]),
    "logs": (logs, [_LOG, _JSON_LINE]),
    "log_rules": (
        log_rules,
        [
            b'keyword\n/item?id={id}\n%h %l %u [%{%d/%b/%Y:%H:%M:%S %z}t] "%r" %>s %b "%{Referer}i"',
            b"s[all]\n/db/*/{id*}/?a=b\nlog_format main '$remote_addr - - [$time_local] ' '\"$request\"';",
        ],
    ),
    "harvest_replies": (harvest_replies, [json.dumps(_EUROPEANA).encode(), _OAI]),
}
