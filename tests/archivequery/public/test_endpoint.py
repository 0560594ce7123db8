import pytest

from archivequery.desk.decisions import approve, reject
from archivequery.public import limits, views

ENDPOINT = "/public/prints/suggestions"
SITE = "https://archive.example"


@pytest.fixture(autouse=True)
def _published(stocked, curator, monkeypatch):
    stocked.search_url, stocked.allowed_origins = SITE + "/search?keyword={query}", [SITE]
    stocked.save()
    approve(stocked, curator, "美人", "三美人")
    reject(stocked, curator, "美人", "歌麿")
    monkeypatch.setattr(views, "rate_limit", limits.RateLimit())


def test_it_gives_the_approved_suggestions_from_one_read_and_no_session(client_of, curator, django_assert_num_queries):
    client = client_of(curator)
    with django_assert_num_queries(1):
        reply = client.get(ENDPOINT, {"q": "美人"})
    link = SITE + "/search?keyword=%E4%B8%89%E7%BE%8E%E4%BA%BA"
    assert reply.json() == {"query": "美人", "suggestions": [{"text": "三美人", "url": link}]}
    assert (reply["Vary"], reply["X-Content-Type-Options"], reply.cookies) == ("Origin", "nosniff", {})


def test_it_speaks_opensearch(client):
    reply = client.get("/public/prints/opensearch", {"q": "美人"})
    assert reply["Content-Type"] == "application/x-suggestions+json; charset=utf-8"
    assert reply.json() == ["美人", ["三美人"]]


@pytest.mark.parametrize("query", ["東海道", "never typed", "", "\0", "美" * 1000, "%", "' OR ''='"])
def test_a_logged_query_cannot_be_told_from_any_other(client, query):
    assert client.get(ENDPOINT, {"q": query}).json() == {"query": query, "suggestions": []}


def test_it_is_read_only_and_knows_its_archives(client):
    assert client.post(ENDPOINT).status_code == 405
    assert client.get("/public/other/suggestions").status_code == 404


def test_the_etag_holds_until_the_suggestions_change(client, stocked, curator):
    def status(tag):
        return client.get(ENDPOINT, {"q": "美人"}, headers={"If-None-Match": tag}).status_code

    reply = client.get(ENDPOINT, {"q": "美人"})
    assert reply["Cache-Control"] == "no-cache"
    assert (status(reply["ETag"]), status(f'"other", W/{reply["ETag"]}'), status('"other"')) == (304, 304, 200)
    reject(stocked, curator, "美人", "三美人")
    assert status(reply["ETag"]) == 200


@pytest.mark.parametrize("method", ["get", "options"])
def test_only_the_archives_own_origins_may_read_it(client, method):
    for origin in [SITE, SITE + ".other.example", "http://archive.example", "null"]:
        allowed = getattr(client, method)(ENDPOINT, headers={"Origin": origin}).get("Access-Control-Allow-Origin")
        assert allowed == (SITE if origin == SITE else None)


@pytest.mark.parametrize(
    ("proxies", "first", "second", "is_same_visitor"),
    [
        (0, "192.0.2.1", "192.0.2.2", True),  # with no proxy the header is the visitor's own word
        (1, "192.0.2.1", "192.0.2.2", False),
        (1, "198.51.100.1, 192.0.2.1", "198.51.100.2, 192.0.2.1", True),
        (2, "192.0.2.1, 10.0.0.1", "192.0.2.2, 10.0.0.1", False),
        (1, "192.0.2.1:1000", "::ffff:192.0.2.1", True),
        (1, "2001:db8::1", "[2001:db8::2]:443", True),
        (1, "2001:db8::1", "2001:db8:0:1::1", False),
    ],
)
def test_the_rate_limit_counts_each_visitor(client, settings, proxies, first, second, is_same_visitor):
    settings.PROXIES, settings.PUBLIC_RATE_LIMIT = proxies, 2
    replies = [client.get(ENDPOINT, headers={"X-Forwarded-For": chain}) for chain in (first, first, first, second)]
    assert [reply.status_code for reply in replies] == [200, 200, 429, 429 if is_same_visitor else 200]
    assert 0 < int(replies[2]["Retry-After"]) <= 60


def test_the_limit_starts_afresh_each_window_and_can_be_turned_off(client, settings, monkeypatch):
    settings.PUBLIC_RATE_LIMIT = 1
    with monkeypatch.context() as patch:
        patch.setattr(limits, "WINDOW_SECONDS", 0)
        assert [client.get(ENDPOINT).status_code for _ in range(2)] == [200, 200]
    assert [client.get(ENDPOINT).status_code for _ in range(2)] == [200, 429]
    settings.PUBLIC_RATE_LIMIT = 0
    assert client.get(ENDPOINT).status_code == 200
