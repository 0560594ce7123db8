import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archivequery.logs import spool
from tests.archivequery.lines import clicks, line, read, search, view, visit


@pytest.mark.parametrize(
    "agent", ["Googlebot/2.1", "python-requests/2.31", "-", "CakePHP", "Mozilla/5.0 HeadlessChrome/120.0"]
)
def test_robots_of_either_list_are_removed(agent):
    found, reader = read([visit(0, "fuji", 1, agent=agent), visit(0, "edo", 2)])
    assert found == {("edo", "2"): 1}
    assert reader.funnel.fates["robots"] == 2


def test_a_phone_whose_name_ends_in_bot_is_no_robot():
    assert clicks([visit(0, "fuji", 1, agent="Mozilla/5.0 (Linux; Android 12; Cubot X50) Chrome/120.0 Mobile")])


def _burst(start, requests, seconds):
    return [view(start + n * seconds // (requests - 1), "b", "burst") for n in range(requests)]


@pytest.mark.parametrize(("requests", "seconds", "kept"), [(50, 0, 50), (51, 9, 0), (51, 10, 51), (600, 60, 0)])
def test_a_burst_is_over_fifty_requests_in_under_ten_seconds(requests, seconds, kept):
    assert clicks(_burst(5, requests, seconds))["burst", "b"] == kept


def test_a_burst_takes_its_own_requests_but_not_the_visitors_others():
    log = [visit(0, "before", 1), *_burst(100, 51, 2), visit(200, "after", 2)]
    assert clicks(log) == {("before", "1"): 1, ("after", "2"): 1}


def test_every_kind_of_request_makes_a_burst_and_a_search_in_it_is_no_last_search():
    assert not clicks([search(0, "fuji"), *(line(1, f"/{n}.jpg") for n in range(50)), view(60, 1)])


def test_visitors_behind_one_proxy_are_not_one_burst():
    log = [view(0, 1, "fuji", address="10.0.0.1").replace("\n", f' "203.0.113.{n}, 10.0.0.2"\n') for n in range(60)]
    assert clicks(log) == {("fuji", "1"): 60}


def test_every_line_has_one_place_in_the_funnel():
    log = [visit(0, "fuji", 1), "garbage\n", "\n", search(9, "x", "artist"), view(2000, 2), line(2001, "/about")]
    _found, reader = read([*log, visit(0, "x", 1, agent="bingbot"), *_burst(3000, 51, 1)])
    assert [step.removed for step in reader.funnel.steps()] == [1, 2, 0, 51, 1, 1, 0, 1, 1]
    assert (reader.funnel.lines, reader.funnel.steps()[-1].left, reader.bad_lines) == (59, 1, [(0, 3)])


def _by_the_wording(requests):
    """The rules of section 5.1.1, written out slowly."""
    found = Counter()
    for visitor in {request[0] for request in requests}:
        own = sorted(request[1:] for request in requests if request[0] == visitor for _ in range(request[-1]))
        windows = [[other for other in own if 0 <= other[0] - first[0] < 10] for first in own]
        bursts = {request for window in windows if len(window) > 50 for request in window}
        last = None
        for second, kind, query, _times in (request for request in own if request not in bursts):
            if kind in ("keyword", "artist"):
                last = second, query if kind == "keyword" else None
            elif kind == "referred":
                found[query, "1"] += 1
            elif last and last[1] and second - last[0] <= 900:
                found[last[1], "1"] += 1
    return found


REQUEST = st.tuples(
    st.integers(1, 2),
    st.integers(0, 24) | st.integers(895, 925),
    st.sampled_from(["keyword", "artist", "referred", "bare"]),
    st.sampled_from("abc"),
    st.sampled_from([1, 1, 1, 25]),
)


@settings(max_examples=40)
@given(st.lists(REQUEST, min_size=4, max_size=25, unique_by=lambda request: request[:2]), st.randoms())
def test_any_log_in_any_order_gives_what_the_rules_say(requests, chance):
    log = []
    for visitor, second, kind, query, times in requests:
        who = {"address": f"192.0.2.{visitor}"}
        if kind in ("keyword", "artist"):
            log += [search(second, query, kind, **who)] * times
        else:
            log += [view(second, 1, query if kind == "referred" else None, **who)] * times
    random.Random(chance.random()).shuffle(log)
    assert clicks(log) == _by_the_wording(requests)


def test_a_log_too_large_for_memory_gives_the_same(monkeypatch):
    log = [search(n, f"q{n % 7}", address=f"198.51.100.{n}") for n in range(100)] + _burst(0, 51, 3)
    log += [view(n + 5, n % 3, address=f"198.51.100.{n}") for n in range(100)]
    whole, whole_reader = read(log)
    monkeypatch.setattr(spool, "ROWS_IN_MEMORY", 40)
    spilled, spilled_reader = read(log, block_size=4000)
    assert (spilled, spilled_reader.funnel.fates) == (whole, whole_reader.funnel.fates)
    assert whole.total() == 100
