import contextlib
import json
from datetime import datetime
from itertools import count

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from archivequery.logs.formats import parse_lines
from archivequery.logs.guessing import guess_item_url, guess_search_param
from archivequery.logs.rules import encoding_name
from tests.archivequery.lines import BROWSER, SITE, clicks, line, read, search, view, visit
from workbench.errors import UserError

FUJI = {("富士", "1"): 1}
PLAIN = search(0, "富士") + view(5, 1)
SHIFT_JIS = "%95x%8Em"


@pytest.mark.parametrize(
    "log",
    [
        PLAIN.replace("192.0.2.1", "2001:db8::1") + view(6, 2, address="192.0.2.7"),
        PLAIN.replace("192.0.2.1", "client.isp.example"),
        PLAIN.replace("Firefox", '\\"Firefox\\" \\\\'),
        PLAIN.replace("192.0.2.1", "prints.example:443 192.0.2.1", 1),
        PLAIN.replace("192.0.2.1", "Mar  1 12:00:00 web1 nginx: 192.0.2.1"),
        PLAIN.replace("- - [", "- Hana Sato [", 1),
        PLAIN.replace("\n", " 1534\n"),
        PLAIN.replace("\n", ' "-"\n'),
        PLAIN.replace("192.0.2.1", "10.0.0.1").replace("\n", ' "0.012"\n', 1),
        PLAIN.replace(" HTTP", "#top HTTP"),
        PLAIN.replace(f' "{BROWSER}"', "").replace(' "-"', "").replace(f' "{SITE}/"', ""),
        PLAIN.replace(" 512 ", " - "),
        PLAIN.replace(" HTTP/1.1", ""),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.rstrip(),
        "\ufeff" + PLAIN,
        "\0\0\0" + PLAIN,
        PLAIN.replace("12:00:05 +0000", "21:00:05 +0900"),
        PLAIN.replace("01/Mar/2024:", "2024-03-01T").replace(" +0000", "+00:00"),
        PLAIN.replace("%", "\\x"),
        PLAIN.replace("%E5%AF%8C%E5%A3%AB", "富士"),
        PLAIN.encode().replace(b"Firefox", b"Fire\xff"),
        PLAIN.encode("utf-16"),
        PLAIN + line(3, "/", status=408).replace("GET / HTTP/1.1", "-"),
        PLAIN + line(3, "/", status=400).replace("GET / HTTP/1.1", "\\x16\\x03\\x01"),
    ],
    ids=count(),
)
def test_variants_of_the_usual_formats_need_no_setting(log):
    found, reader = read(log)
    assert (found, reader.funnel.fates["bad_lines"]) == (FUJI, 0)


def test_bad_lines_are_counted_and_cost_nothing_else():
    cut_short, no_date = view(1, 2, "x")[:-30] + "\n", view(2, 3, "x").replace("01/Mar", "31/Feb")
    found, reader = read([search(0, "富士"), cut_short, no_date, "{not json\n", "x" * 5000 + "\n", view(5, 1)])
    assert (found, reader.bad_lines) == (FUJI, [(0, 2), (0, 3), (0, 4), (0, 5)])


@pytest.mark.parametrize("spelling", [SHIFT_JIS.encode(), b"\\x95x\\x8em", b"\x95x\x8em"])
def test_old_addresses_in_shift_jis_join_those_in_utf8(spelling):
    log = visit(0, "富士", 1).encode() + visit(20, "OLD", 1).encode().replace(b"OLD", spelling)
    assert clicks(log, encoding="shift_jis") == {("富士", "1"): 2}


def test_shift_jis_whose_second_byte_is_a_backslash():
    assert clicks(view(0, 1, "OLD").replace("OLD", "\\x94\\\\"), encoding="shift_jis") == {("能", "1"): 1}


@pytest.mark.parametrize("keyword", [SHIFT_JIS, "a%00b", "x" * 301])
def test_an_undecodable_query_is_reported_and_credited_to_no_other(keyword):
    found, reader = read([search(0, "edo"), line(1, f"/search?keyword={keyword}"), view(2, 1)])
    assert (found, reader.funnel.fates["unreadable"]) == ({}, 2)
    assert "Shift_JIS" in reader.funnel.advice(reader.rules)[-1]


def test_encodings_are_known_by_their_usual_names():
    assert set(map(encoding_name, ["SJIS", "Shift-JIS", "cp932"])) == {"shift_jis"}
    assert encoding_name("ISO-8859-1") == "latin-1"


@pytest.mark.parametrize(
    ("log_format", "template"),
    [
        (
            r'LogFormat "%v %{X-Forwarded-For}i %D %t \"%r\" %>s \"%{User-agent}i\" \"%{Referer}i\"" mine',
            'site 192.0.2.1, 10.0.0.1 35 [01/Mar/2024:12:00:0{s} +0000] "GET {path}?{args} HTTP/2" 200 "{agent}" "-"',
        ),
        (
            r"%{%Y-%m-%d %H:%M:%S}t\t%a\t%m\t%U%q\t%s\t%{User-Agent}i",
            "2024-03-01 12:00:0{s}\t192.0.2.1\tGET\t{path}?{args}\t200\t{agent}",
        ),
        (
            "log_format main '$time_iso8601|$remote_addr|'\n  '$uri|$args|$status|$http_user_agent';",
            "2024-03-01T12:00:0{s}+09:00|192.0.2.1|{path}|{args}|200|{agent}",
        ),
        ("$msec $remote_addr $request $status", "170929440{s}.123 192.0.2.1 GET {path}?{args} HTTP/1.1 200"),
        ("$time_local ${remote_addr} $request_uri", "01/Mar/2024:12:00:0{s} +0000 192.0.2.1 {path}?{args}"),
    ],
)
def test_custom_formats_as_pasted_from_the_configuration(log_format, template):
    log = [
        template.format(s=5, path="/item", args="id=1", agent=BROWSER) + "\n",
        template.format(s=0, path="/search", args="keyword=富士", agent=BROWSER) + "\n",
    ]
    assert clicks(log, log_format=log_format) == FUJI


REFERRER = f"{SITE}/search?keyword=富士"


@pytest.mark.parametrize(
    "record",
    [
        {
            "time_local": "01/Mar/2024:12:00:00 +0000",
            "remote_addr": "192.0.2.1",
            "request": "GET /item?id=1 HTTP/1.1",
            "status": "200",
            "http_referer": REFERRER,
            "http_user_agent": BROWSER,
        },
        {"time": "2024-03-01T12:00:00.5Z", "remoteIP": "::1", "request": "/item", "query": "?id=1&keyword=富士"},
        {"time_iso8601": "2024-03-01T12:00:00+09:00", "ip": "::1", "uri": "/item", "args": "id=1&keyword=富士"},
        {
            "ts": 1709294400.52,
            "request": {"remote_ip": "::1", "method": "GET", "uri": "/item?id=1", "headers": {"Referer": [REFERRER]}},
            "status": 200,
        },
        {
            "@timestamp": "2024-03-01T12:00:00Z",
            "source": {"ip": "::1"},
            "url": {"original": "/item?id=1"},
            "http": {"request": {"method": "GET", "referrer": REFERRER}},
        },
    ],
)
def test_json_lines(record):
    assert clicks(json.dumps(record) + "\n") == FUJI


def test_json_lines_with_the_servers_own_escapes():
    log = '{"time": "[01/Mar/2024:12:00:00 +0000]", "ip": "::1", "url": "/item?id=1&keyword=\\xE5\\xAF\\x8C士"}'
    assert clicks(log) == FUJI


@pytest.mark.parametrize(
    ("log", "rules", "reason"),
    [
        ("\n\n", {}, "empty"),
        ("a,b\n1,2\n", {}, "combined or common"),
        (PLAIN, {"log_format": "$remote_addr|$msec|$request"}, "No line fits"),
        (PLAIN, {"log_format": "%h %r"}, "lacks the time"),
        (PLAIN, {"search_params": []}, "keyword parameter"),
        (PLAIN, {"search_params": ["?keyword="]}, "only the name"),
        (PLAIN, {"item_urls": ["/item"]}, "needs one {id}"),
        (PLAIN, {"item_urls": ["/#/item/{id}"]}, "only the path"),
    ],
)
def test_refusals_name_the_cause(log, rules, reason):
    with pytest.raises(UserError, match=reason):
        read(log, **rules)


@pytest.mark.parametrize(
    ("rules", "reason"),
    [({"search_params": ["q"]}, "no site search"), ({"item_urls": ["/o/{id}"]}, "led to an address like")],
)
def test_a_log_without_clicks_says_why(rules, reason):
    _found, reader = read(PLAIN, **rules)
    assert reason in reader.funnel.advice(reader.rules)[0]


@given(st.integers(0, len(PLAIN)), st.binary(max_size=8))
def test_damage_to_some_lines_never_costs_another(place, junk):
    damaged = PLAIN.encode()[:place] + junk + PLAIN.encode()[place:]
    assert clicks(view(9000, 9, "safe").encode() + damaged)["safe", "9"] == 1


@given(st.text("%{}$\\\"'htrsi[]( .*?=&/d#", max_size=12))
def test_any_rule_works_or_is_refused_cleanly(text):
    for rules in ({"log_format": "%h %t %r" + text}, {"item_urls": [text + "{id}"]}, {"search_params": [text]}):
        with contextlib.suppress(UserError):
            assert read(PLAIN, **rules)[1].funnel.lines == 2


def test_rules_are_guessed_from_known_ids_or_from_the_shape():
    urls = ["/find?q=a&page=1", "/find?q=b&page=2", "/db/A1/x/", "/db/B2/y/", "/logo.png", "/object/7"]
    assert guess_search_param(urls) == "q"
    assert guess_item_url(urls, "q", lambda ids: ids & {"A1", "B2"}) == "/db/{id}/"
    assert guess_item_url(urls, "q", lambda ids: ()) == "/object/{id}"


def test_rules_are_guessed_for_a_site_in_any_language():
    urls = [f"/suche?sprache=de&begriff={word}&seite={page}" for word in ("burg", "alter+dom") for page in range(4)]
    urls += [f"/blatt/{number}" for number in range(12)]
    assert guess_search_param(urls) == "begriff"
    assert guess_item_url(urls, "begriff", lambda ids: ()) == "/blatt/{id}"


@pytest.mark.parametrize("zone", ["+0000", "+0900", "-0330", "+0545", "-0030", "+09:00"])
def test_times_are_read_in_their_zone(zone):
    times = [f"29/Feb/2024:23:59:58 {zone}", f"30/Feb/2024:00:00:00 {zone}"]
    lines = [f'::1 - - [{time}] "GET / HTTP/1.1" 200 1' for time in times]
    requests = parse_lines(pl.DataFrame({"file": 0, "number": [1, 2], "line": lines}))
    assert requests["time"].to_list() == [datetime.strptime(times[0], "%d/%b/%Y:%H:%M:%S %z").timestamp() * 1000]
