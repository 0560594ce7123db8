import pytest

from tests.archivequery.lines import SITE, clicks, line, read, search, view, visit


def test_the_items_address_outranks_the_referrer_which_outranks_the_last_search():
    log = [
        search(0, "last"),
        line(1, "/item?id=1&keyword=own", f"{SITE}/search?keyword=referred"),
        view(2, 2, "referred"),
        view(3, 3),
    ]
    found, reader = read(log)
    assert found == {("own", "1"): 1, ("referred", "2"): 1, ("last", "3"): 1}
    assert [count for _label, count in reader.funnel.sources()] == [1, 1, 1]


@pytest.mark.parametrize("referrer", ["-", "", f"{SITE}/", f"{SITE}/search", f"{SITE}/item?id=7"])
def test_a_referrer_without_the_query_leaves_it_to_the_last_search(referrer):
    log = [search(0, "first"), search(10, "second"), line(20, "/item?id=1", referrer)]
    assert clicks(log) == {("second", "1"): 1}


def test_the_last_search_lasts_fifteen_minutes_however_busy_the_visitor_is():
    assert clicks([search(0, "fuji"), view(900, 1), view(901, 2)]) == {("fuji", "1"): 1}


@pytest.mark.parametrize("other", [{"address": "192.0.2.2"}, {"agent": "Mozilla/5.0 (iPad) Safari/604.1"}])
def test_one_visitors_search_is_not_anothers(other):
    assert not clicks([search(0, "fuji"), view(5, 1, **other)])


@pytest.mark.parametrize(
    "url", ["/search?artist=x", "/search?f23=x", "/search?keyword=&f23=x", "/search?keyword=+&f2=x", "/more?genre=x"]
)
def test_a_search_in_another_field_ends_the_fallback(url):
    log = [search(0, "fuji"), line(5, url), view(10, 1), search(20, "edo"), view(25, 2)]
    assert clicks(log) == {("edo", "2"): 1}


def test_an_item_reached_from_another_field_counts_for_nothing_even_after_a_keyword_search():
    found, reader = read([search(0, "fuji"), view(5, 1, "hokusai", field="f23"), line(6, "/item?id=2&artist=x")])
    assert not found
    assert reader.funnel.fates["other_field"] == 2


@pytest.mark.parametrize("url", ["/search", "/search?page=2&sort=date", "/style.css?v=3", "/suggest?keyword=fujis"])
def test_other_requests_leave_the_last_search_alone(url):
    assert clicks([search(0, "fuji"), line(5, url), view(10, 1)]) == {("fuji", "1"): 1}


@pytest.mark.parametrize("site", ["https://www.google.co.jp", "https://other-museum.example"])
def test_another_sites_keyword_is_not_ours(site):
    log = [visit(0, "fuji", 1), line(9, "/item?id=2", f"{site}/search?keyword=private", address="192.0.2.9")]
    assert clicks(log) == {("fuji", "1"): 1}


def test_a_subdomain_is_the_same_site():
    log = [visit(0, "fuji", 1), line(2000, "/item?id=2", "https://en.prints.example/search?keyword=edo")]
    assert clicks(log) == {("fuji", "1"): 1, ("edo", "2"): 1}


def test_the_search_page_names_the_site_where_another_refers_more():
    log = [visit(0, "fuji", 1), *(line(2000 + n, "/item?id=2", "https://big.example/?keyword=x") for n in range(5))]
    assert clicks(log, search_url="https://www.prints.example/search?keyword={query}") == {("fuji", "1"): 1}


def test_only_an_item_that_was_reached_is_a_click():
    attempts = [view(1, status, "fuji", status=status) for status in (200, 304, 301, 404, 500)]
    assert clicks([*attempts, view(2, "head", "fuji", method="HEAD")]) == {("fuji", "200"): 1, ("fuji", "304"): 1}


def test_queries_keep_their_spelling_but_for_width_case_and_spacing():
    log = [view(0, 1, " ＦＵＪＩ\u3000Views "), view(1, 1, "廣重"), view(2, 1, "ｶﾌﾞｷ"), view(3, 1, "a+b&c")]
    assert {query for query, _item in clicks(log)} == {"fuji views", "廣重", "カブキ", "a+b&c"}


@pytest.mark.parametrize(
    ("pattern", "url", "item"),
    [
        ("results-big.php?f1={id}", "/db/nishikie/results-big.php?skip=3&f1=arcUP0542&enter=portal", "arcUP0542"),
        ("/db/nishikie/{id}/", "/db/nishikie/arcUP0542/2021d7/", "arcUP0542"),
        ("/db/*/{id}/*", "/db/nishikie/arcUP0542/", "arcUP0542"),
        ("https://prints.example/o/{id}.html", "/o/BM-2008%2C30+1.html", "BM-2008,30+1"),
        ("/item{id*}", "/item/2022704/abc", "/2022704/abc"),
        ("/index.php?do=show&id=no-{id}", "/index.php?id=no-12&do=show", "12"),
        ("/index.php?do=show&id={id}", "/index.php?id=12&do=edit", None),
        ("/view?{id}", "/view?12", "12"),
        ("/作品/{id}", "/%E4%BD%9C%E5%93%81/%E7%94%B2", "甲"),
        ("/item/{id}", "https://prints.example/item/12;jsessionid=AB", "12"),
        ("/item/{id}", "/item/12/image", None),
        ("/item/{id}/", "/item/12/thumbnail.jpg", None),
        ("/item?id={id}", "/item?grid=12", None),
        ("/item?id={id}", "/admin/item?id=12", None),
    ],
)
def test_item_addresses(pattern, url, item):
    found = clicks([line(0, url, f"{SITE}/search?keyword=fuji")], item_urls=["/other/{id}", pattern])
    assert found == ({("fuji", item): 1} if item else {})


def test_the_keyword_parameter_may_have_several_names_and_brackets():
    log = [line(0, "/item?id=1&s%5Ball%5D=a"), line(1, "/item?id=1&s[all]=b"), line(2, "/item?id=1&s[all]=&q=c&faq=d")]
    assert {query for query, _item in clicks(log, search_params=["s[all]", "q"])} == {"a", "b", "c"}
