"""Log lines as a table of requests: Apache and nginx formats, usual or custom, and JSON lines."""

import re
from functools import lru_cache

import polars as pl
from django.utils.translation import gettext as _

from archivequery.logs.json_lines import parse_json_lines
from workbench.errors import UserError

FIELDS = ("address", "forwarded", "time", "request", "method", "url", "path", "args", "status", "referrer", "agent")
DIRECTIVES = {
    "address": "%h %a %{c}a $remote_addr $realip_remote_addr",
    "forwarded": "%{x-forwarded-for}i %{x-real-ip}i $http_x_forwarded_for $http_x_real_ip $http_cf_connecting_ip",
    "time": "%t $time_local $time_iso8601 $msec",
    "request": "%r $request",
    "method": "%m $request_method",
    "url": "$request_uri",
    "path": "%U $uri",
    "args": "%q $args $query_string",
    "status": "%s $status",
    "referrer": "%{referer}i $http_referer",
    "agent": "%{user-agent}i $http_user_agent",
}
FIELD_OF = {directive: field for field, directives in DIRECTIVES.items() for directive in directives.split()}
DIRECTIVE = re.compile(r"%%|%[!\d,]*[<>]?(?P<name>\{[^}]*\})?[<>]?(?P<letter>[a-zA-Z])|\$\{?(?P<variable>\w+)\}?")
TIME_FORMATS: tuple[str, ...] = (
    "%d/%b/%Y:%H:%M:%S%.f %z",
    "%Y-%m-%dT%H:%M:%S%.f%#z",
    "%Y-%m-%d %H:%M:%S%.f%#z",
    "%Y-%m-%d %H:%M:%S%.f",
    "%Y-%m-%dT%H:%M:%S%.f",
    "%d/%b/%Y:%H:%M:%S%.f",
)
QUOTED = r'(?:[^"\\]|\\.)*'
PRIVATE_ADDRESS = r"^(?:10\.|127\.|192\.168\.|172\.(?:1[6-9]|2[0-9]|3[01])\.|::1$|f[cd][0-9a-f]{2}:|unix:|-$)"

_REQUEST = rf'\[(?P<time>[^\]]+)\] "(?P<request>{QUOTED})" (?P<status>[0-9]+|-) [^ ]+'
_IP = r"[0-9]+(?:\.[0-9]+){3}|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*"
# What follows the agent may be X-Forwarded-For, as in nginx's usual format.
_HEADERS = rf' "(?P<referrer>{QUOTED})" "(?P<agent>{QUOTED})"(?P<forwarded>.*)'
# After a virtual host or a syslog prefix, and before a list of proxies or a user name with spaces.
_ANY_CLIENT = rf"(?:^|\s)(?P<address>{_IP})(?:, [^ ]+)* - [^\[]*"
_HOST_AND_CLIENT = r"^(?:[^ ]+ )?(?P<address>[^ ]+) [^ ]+ [^ ]+ "
#: Each line takes the first that fits. The first fits most lines, and several times faster than the others.
USUAL_PATTERNS = (
    rf"^(?P<address>[^ ]+) [^ ]+ [^ ]+ {_REQUEST}{_HEADERS}",
    _ANY_CLIENT + _REQUEST + _HEADERS,
    _HOST_AND_CLIENT + _REQUEST + _HEADERS,
    _HOST_AND_CLIENT + _REQUEST + '(?: [^"]*)?$',
)


def parse_lines(lines: pl.DataFrame, log_format: str = "") -> pl.DataFrame:
    """The readable ones of `lines` (file, number, line), with address, time, method, url, status, referrer and agent.

    Times are milliseconds since 1970. A field that the format lacks is null.
    """
    patterns, time_formats = compile_format(log_format)
    is_json = pl.col("line").str.starts_with("{")
    rest = lines.filter(~is_json)
    parts = [parse_json_lines(lines.filter(is_json))] if len(rest) < len(lines) else []
    for pattern in patterns:
        if rest.is_empty():
            break
        matched = rest.with_columns(found=pl.col("line").str.extract_groups(pattern)).unnest("found")
        parts.append(matched.drop_nulls("time"))
        rest = matched.filter(pl.col("time").is_null()).select(lines.columns)
    every_field = pl.DataFrame(schema={**lines.schema, **dict.fromkeys(FIELDS, pl.String)})
    return _requests(pl.concat([every_field, *parts], how="diagonal"), time_formats)


def _requests(fields: pl.DataFrame, time_formats: tuple[str, ...]) -> pl.DataFrame:
    request = pl.col("request").str.splitn(" ", 2).struct
    target = request.field("field_1")
    for protocol in (" HTTP/1.1", " HTTP/2.0", " HTTP/1.0", " HTTP/2", " HTTP/3.0", " HTTP/3"):
        target = target.str.strip_suffix(protocol)
    path_and_args = pl.col("path") + "?" + pl.col("args").str.strip_prefix("?").fill_null("")
    # Behind a proxy every line has the proxy's address, and all its visitors together would look like a burst.
    behind_proxy = pl.col("address").str.contains(PRIVATE_ADDRESS).fill_null(True)
    forwarded = pl.when(behind_proxy).then(pl.col("forwarded").str.extract(f'^(?: ")?({_IP})(?:[", ]|$)'))
    return (
        fields.lazy()
        .select(
            "file",
            "number",
            "line",
            "referrer",
            "agent",
            address=pl.coalesce(forwarded, "address") if fields["forwarded"].str.len_bytes().max() else "address",
            time=_milliseconds(fields["time"], time_formats),
            method=pl.coalesce("method", request.field("field_0")),
            url=pl.coalesce("url", path_and_args, target),
            status=pl.col("status").cast(pl.Int16, strict=False),
        )
        .drop_nulls("time")
        .collect()
    )


def _milliseconds(times: pl.Series, formats: tuple[str, ...]) -> pl.Series:
    parsed = _usual_milliseconds(times)
    for time_format in formats:
        if not parsed.has_nulls():
            return parsed
        parsed = parsed.fill_null(
            times.str.to_datetime(time_format, strict=False, time_unit="ms", cache=False).dt.epoch("ms")
        )
    # Since 1970, in seconds or a finer unit: the first 13 digits are milliseconds from 2001 to 2286.
    digits = times.str.extract(r"^([0-9]{10}\.?[0-9]*)$").str.replace(".", "", literal=True)
    return parsed.fill_null(digits.str.pad_end(13, "0").str.head(13).cast(pl.Int64))


def _usual_milliseconds(times: pl.Series) -> pl.Series:
    """Of times like 01/Mar/2024:12:00:00 +0900. With the zone apart, polars reads them several times faster."""
    local = times.str.head(20).str.to_datetime("%d/%b/%Y:%H:%M:%S", strict=False, time_unit="ms", cache=False)
    zone = times.str.slice(20).str.strip_prefix(" ").cast(pl.Int16, strict=False).cast(pl.Int64)
    zone = zone.set(times.str.len_bytes() != 26, None)
    minutes = zone.sign() * (zone.abs() // 100 * 60 + zone.abs() % 100)
    return local.dt.epoch("ms") - minutes * 60_000


@lru_cache(maxsize=16)
def compile_format(log_format: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The line patterns and time formats for a LogFormat or log_format, bare or pasted from the configuration."""
    text = _bare(log_format)
    if text.lower() in ("", "combined", "common", "vhost_combined", "json") or text.startswith("{"):
        return USUAL_PATTERNS, TIME_FORMATS
    pattern, seen, time_formats, position = "^", set(), TIME_FORMATS, 0
    for directive in DIRECTIVE.finditer(text):
        name, field = directive["name"] or "", _field(directive)
        if field == "time" and "%" in name:
            time_formats = (re.sub("^(begin|end):", "", name[1:-1]),)
        value = _value_pattern(directive, field, following=text[directive.end() :][:1])
        if field and field not in seen:
            value = f"(?P<{field}>{value})"
            seen.add(field)
        pattern += re.escape(text[position : directive.start()]) + (rf"\[{value}\]" if directive[0] == "%t" else value)
        position = directive.end()
    _check_fields(seen)
    pattern += re.escape(text[position:])
    try:
        pl.Series([""]).str.contains(pattern)
        _milliseconds(pl.Series([""]), time_formats)
    except pl.exceptions.PolarsError as error:
        raise UserError(_("The log format has a field or a time format that cannot be read.")) from error
    return (pattern,), time_formats


def _bare(log_format: str) -> str:
    text = log_format.strip()
    if text.startswith("log_format"):
        text = "".join(single or double for single, double in re.findall(rf"'([^']*)'|\"({QUOTED})\"", text))
    elif quoted := re.fullmatch(rf'(?:LogFormat\s+)?"({QUOTED})"(?:\s+[\w-]+)?', text):
        text = quoted[1]
    return text.replace('\\"', '"').replace("\\t", "\t")


def _field(directive: re.Match[str]) -> str | None:
    name = (directive["name"] or "").lower()
    if directive["letter"] == "t":
        return None if "frac" in name else "time"
    return FIELD_OF.get(f"${directive['variable']}" if directive["variable"] else f"%{name}{directive['letter']}")


def _value_pattern(directive: re.Match[str], field: str | None, following: str) -> str:
    if directive[0] == "%%":
        return "%"
    if directive[0] == "%t":
        return r"[^\]]+"
    if following == '"':
        return QUOTED
    if field == "path":
        return r"[^?\s]*"
    if following == " ":
        if field == "request":
            return "(?:[A-Z]+ [^ ]+(?: HTTP/[0-9.]+)?|[^ ]*)"
        if field == "forwarded" or (directive["variable"] or "").startswith("upstream_"):
            return "[^ ,]*(?:, ?[^ ,]+)*"
        spaces = 1 if directive["variable"] == "time_local" else (directive["name"] or "").count(" ")
        return ".*?" if field == "agent" else " ".join(["[^ ]*"] * (spaces + 1))
    return ".*?" if following else ".*"


def _check_fields(fields: set[str]) -> None:
    needs = [
        ({"time"}, _("the time (%t or $time_local)")),
        ({"address", "forwarded"}, _("the visitor's address (%h or $remote_addr)")),
        ({"request", "url", "path"}, _("the request (%r or $request)")),
    ]
    if missing := [str(label) for any_of, label in needs if not any_of & fields]:
        raise UserError(_("The log format lacks %(fields)s.") % {"fields": ", ".join(missing)})
