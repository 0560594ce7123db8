"""Logs with one JSON object a line, under the names that nginx, Apache, Caddy, Traefik and Elastic's schema use."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import polars as pl

#: Names in lower case without punctuation, those of nested objects joined; the best first.
NAMES = {
    "address": "requestclientip clientip remoteaddr remoteip remotehost clienthost sourceip sourceaddress "
    "requestremoteip httprequestremoteip remote client ip address",
    "forwarded": "httpxforwardedfor xforwardedfor forwardedfor xff",
    "time": "timeiso8601 timestamp time timelocal ts msec startutc datetime edgestarttimestamp date",
    "request": "request requestline req",
    "method": "requestmethod method httprequestmethod httpmethod verb clientrequestmethod httprequestrequestmethod",
    "url": "requesturi urloriginal requestpath clientrequesturi httprequestrequesturl url",
    "path": "uri path urlpath",
    "args": "args querystring query urlquery",
    "status": "status statuscode httpresponsestatuscode downstreamstatus httprequeststatus edgeresponsestatus "
    "response code",
    "referrer": "httpreferer httpreferrer referer referrer httprequestreferrer httprequestreferer "
    "requestheadersreferer requestreferer clientrequestreferer",
    "agent": "httpuseragent useragent useragentoriginal requestheadersuseragent requestuseragent "
    "httprequestuseragent clientrequestuseragent agent ua",
}
MAX_DEPTH = 3


def parse_json_lines(lines: pl.DataFrame) -> pl.DataFrame:
    """`lines` with a text column for each field, null where a line lacks it or is not JSON."""
    rows = [_fields(line) for line in lines["line"].str.strip_suffix(",")]
    fields = pl.DataFrame(rows, schema=dict.fromkeys(NAMES, pl.String), orient="row")
    # Apache's usual JSON format puts the bare path under "request"; others put the parameters in "uri" as well.
    bare = pl.col("request").str.starts_with("/")
    path = pl.coalesce("path", pl.when(bare).then("request"))
    whole = path.str.contains("?", literal=True)
    has_request_line = ~bare.fill_null(True)
    return (
        lines.hstack(fields)
        .filter(pl.any_horizontal(pl.col("request", "url", "path").is_not_null()))
        .with_columns(
            time=pl.col("time").str.strip_chars("[]"),
            request=pl.when(has_request_line).then("request"),
            url=pl.coalesce("url", pl.when(whole).then(path)),
            path=pl.when(~has_request_line).then(path),
        )
    )


def _fields(line: str) -> list[str | None]:
    try:
        # nginx and Apache write \xNN into JSON formats unless told otherwise. It is decoded with the address.
        record = json.loads(re.sub(r"(?<!\\)\\x", r"\\\\x", line) if "\\x" in line else line, strict=False)
    except (ValueError, RecursionError):
        record = {}
    values = dict(_flattened(record, "", MAX_DEPTH))
    return [_text(values[name]) if name else None for name in _chosen_names(tuple(values))]


def _text(value: object) -> str:
    return str(value).encode(errors="replace").decode()


def _flattened(record: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, object]]:
    for name, value in record.items():
        if isinstance(value, dict):
            if depth > 1:
                yield from _flattened(value, prefix + name, depth - 1)
        elif value not in (None, []):
            yield prefix + name, value[0] if isinstance(value, list) else value


@lru_cache(maxsize=256)
def _chosen_names(names: tuple[str, ...]) -> list[str | None]:
    plain = {re.sub("[^a-z0-9]", "", name.lower()): name for name in names}
    return [next((plain[name] for name in known.split() if name in plain), None) for known in NAMES.values()]
