import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from archivequery.desk.bulk import Criteria, approve_in_bulk, plan_approval
from archivequery.desk.decisions import approve
from archivequery.desk.publishing import origin_of
from tests.support.prints import COUNTS, ITEMS
from workbench.errors import UserError

#: The most database queries that each page may make, however much there is to show.
PAGES = {
    "": 22,
    "?view=published": 22,
    "query/?q=美人": 12,
    "dead-ends/": 7,
    "dead-ends/?kind=no-results": 6,
    "history/": 4,
    "history/?q=美人": 4,
    "bulk/?queries=50&per_query=5": 8,
    "preview/?q=美人": 6,
    "publishing/": 6,
}


def count_queries(request):
    request()  # loads the model and the catalogue's text
    with CaptureQueriesContext(connection) as queries:
        assert request().status_code == 200
    return len(queries)


def test_no_page_asks_the_database_more_as_the_data_grows(trained, curator, client_of, load, train):
    client = client_of(curator)

    def counts():
        return {path: count_queries(lambda path=path: client.get(f"/archives/prints/{path}")) for path in PAGES}

    approve(trained, curator, "美人", "三美人")
    few = counts()
    load("items", "id,title\n" + "".join(f"x{n},美人{chr(0x4F00 + n)}図\n" for n in range(40)))
    load(
        "counts",
        "query,item_id\n" + "".join(f"美人{chr(0x4F00 + n)},x{n}\n美人,x{n}\n" for n in range(40)),
        name="more",
    )
    train()
    for text in ("歌麿", "英泉", "師宣"):
        approve(trained, curator, "美人", text)
    approve_in_bulk(trained, curator, Criteria(queries=3), plan_approval(trained, Criteria(queries=3)).digest)
    assert counts() == few
    assert {path: count for path, count in few.items() if count > PAGES[path]} == {}


def test_a_decision_takes_a_fixed_number_of_queries(trained, curator, client_of, django_assert_max_num_queries):
    client = client_of(curator)
    client.get("/archives/prints/query/?q=美人")
    for verb, text in [("approve", "三美人"), ("approve", "見返り美人"), ("reject", "三美人")]:
        with django_assert_max_num_queries(32):
            reply = client.post("/archives/prints/query/decide/?q=美人", {"verb": verb, "suggestion": text})
        assert reply.status_code == 200
    assert [verdict.suggestion for verdict in reply.context["sheet"].approved] == ["見返り美人"]


def test_every_page_opens_on_an_empty_archive_and_only_for_curators(archive, curator, editor, client_of):
    for path in [*PAGES, "suggestions.csv", "suggestions.json", "suggestions.xlsx"]:
        assert client_of(curator).get(f"/archives/prints/{path}").status_code == 200
        assert client_of(editor).get(f"/archives/prints/{path}").status_code == 403


def test_a_suggestion_shows_its_labels_results_reasons_and_linking_items(trained, curator, client_of):
    page = client_of(curator).get("/archives/prints/query/?q=美人")
    (row,) = (row for row in page.context["sheet"].rows if row.suggestion.query == "三美人")
    assert (row.label, row.suggestion.results) == ("Narrower", 2)
    assert {item.identifier for item in row.items} == {"1", "2"}
    assert "2 items opened from both" in row.reasons
    assert row.reasons in page.text
    assert "No evidence" in client_of(curator).get("/archives/prints/query/?q=qqqq").text


def test_odd_requests_get_an_answer_and_decide_nothing(trained, curator, client_of):
    client = client_of(curator)
    for query in ["", "\0", "\u0301", "a" * 5000, "ﷺ" * 300, "' OR 1=1 --", "%"]:
        for path in ("query/", "query/next/", "history/", "preview/"):
            extras = {"method": query, "view": query, "batch": query, "page": query}
            assert client.get(f"/archives/prints/{path}", {"q": query} | extras).status_code in {200, 302, 422}
    for verb in ["", "undo", "undo " + "9" * 40, "move", "move -1", "move 1", "approve"]:
        assert client.post("/archives/prints/query/decide/?q=美人", {"verb": verb}).status_code in {404, 422}
    assert client.get("/archives/prints/bulk/?queries=0&per_query=x").context["plan"].rows == []
    assert not trained.decisions.exists()


def test_markup_stays_text_on_every_page(trained, curator, client_of):
    approve(trained, curator, "<i>q</i>", "<b>雪</b>")
    for path in ["?view=published", "history/", "query/?q=<i>q</i>", "preview/?q=<i>q</i>", "publishing/"]:
        page = client_of(curator).get(f"/archives/prints/{path}").text
        assert "&lt;i&gt;q" in page
        assert "<i>" not in page
        assert "<b>" not in page


def test_the_publishing_page_saves_origins_and_names_a_wrong_one(archive, curator, client_of):
    client, page = client_of(curator), "/archives/prints/publishing/"
    client.post(page, {"sites": "https://a.example/search?q=1\r\nA.example, http://b.example:8080"})
    assert "“*” is not the address of a site" in client.post(page, {"sites": "*"}).text
    archive.refresh_from_db()
    assert archive.allowed_origins == ["https://a.example", "http://b.example:8080"]
    assert not archive.publish_automatically


@pytest.mark.parametrize(
    ("address", "origin"),
    [
        ("HTTPS://Archive.Example:443/db/", "https://archive.example"),
        ("www.bücher.example", "https://www.xn--bcher-kva.example"),
        ("http://intranet:81", "http://intranet:81"),
        ("http://[::1]:8000/", "http://[::1]:8000"),
    ],
)
def test_an_address_becomes_the_origin_that_browsers_send(address, origin):
    assert origin_of(address) == origin


@pytest.mark.parametrize("address", ["", "ftp://a.example", "javascript:alert(1)", "https://", "*.example", "a..b"])
def test_what_is_no_site_is_refused(address):
    with pytest.raises(UserError):
        origin_of(address)


@pytest.mark.parametrize(
    ("search_url", "box"),
    [("", "input[name=kw]"), ("https://a.example/?lang=ja&s%5Ball%5D={query}", "input[name=&#x27;s[all]&#x27;]")],
)
def test_the_snippet_names_the_search_box(archive, curator, client_of, search_url, box):
    archive.search_url, archive.log_rules = search_url, {"search_params": ["kw"]}
    archive.save()
    assert f'data-input="{box}"' in client_of(curator).get("/archives/prints/publishing/").context["snippet"]


def test_with_clicks_alone_the_desk_asks_for_the_items(archive, load, train, curator, client_of):
    load("counts", COUNTS)
    train()
    pages = [f"/archives/prints/{path}" for path in ("", "query/?q=美人")]
    assert all("Import the items" in client_of(curator).get(page).text for page in pages)
    load("items", ITEMS)
    train()
    assert not any("Import the items" in client_of(curator).get(page).text for page in pages)
