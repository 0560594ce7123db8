import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from archivequery.forms import ArchiveForm
from archivequery.models import Archive
from tests.archivequery.lines import visit

PAGES = ["items", "dictionary", "statistics", "imports", "harvests", "settings"]
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def client(client_of, curator):
    return client_of(curator)


def url(name):
    return reverse(f"archivequery:{name}", args=["prints"])


def test_a_name_is_enough_for_a_new_archive(client):
    for name in ("浮世絵", "浮世絵", "New", "Old Maps"):
        response = client.post(reverse("archivequery:new_archive"), {"name": name})
    assert set(Archive.objects.values_list("slug", flat=True)) == {"archive", "archive-2", "new-2", "old-maps"}
    assert response.url == "/archives/old-maps/imports/"
    assert not Archive.objects.filter(publish_automatically=True).exists()


def test_the_search_page_makes_links(archive, client):
    client.post(url("settings"), {"name": "Prints", "search_url": "https://prints.example/s?q="})
    assert Archive.objects.get().search_link("a&b 猫") == "https://prints.example/s?q=a%26b%20%E7%8C%AB"


@pytest.mark.parametrize("address", ["javascript:alert('{query}')", "https://prints.example/search"])
def test_a_search_page_is_a_web_address_with_a_place_for_the_query(db, address):
    assert ArchiveForm({"name": "Prints", "search_url": address}).has_error("search_url")


def test_no_pages_query_count_grows_with_the_data(archive, load, client):
    def fill(rows):
        load("items", "id,title\n" + "".join(f"{n},Fuji {n}\n" for n in range(rows)))
        load("terms", "term\n" + "".join(f"t{n}\n" for n in range(rows)))
        load("log", "".join(visit(10 * n, f"q{n}", 0) for n in range(rows)))
        archive.harvest_sources.create(protocol="oai", url="https://prints.example/oai")
        Archive.objects.create(slug=f"other-{rows}", name="Other")

    def queries(path):
        with CaptureQueriesContext(connection) as captured:
            assert client.get(path).status_code == 200
        return len(captured)

    paths = [*map(url, PAGES), url("items") + "?q=fuji", url("item") + "?id=0", reverse("archivequery:archives")]
    fill(2)
    few = list(map(queries, paths))
    fill(60)
    assert list(map(queries, paths)) == few


def test_markup_stays_text_and_odd_input_finds_nothing(archive, load, client):
    load("items", f"id,title,series,{MARKUP}\n../{MARKUP},{MARKUP},{MARKUP},{MARKUP}\n")
    load("terms", f"term,reading\n{MARKUP},{MARKUP}\n")
    load("counts", f"query,item_id\n{MARKUP},../{MARKUP}\n")
    for name, asked in [("items", {"q": MARKUP}), ("item", {"id": f"../{MARKUP}"}), ("dictionary", {})]:
        page = client.get(url(name), asked).text
        assert "&lt;img src=x" in page
        assert MARKUP not in page
    assert client.get(url("item"), {"id": "\0"}).status_code == 404
    assert not client.get(url("dictionary"), {"q": "z\0z"}).context["terms"]


def test_downloads(archive, load, client):
    load("terms", "term,reading\n猫,ねこ\n")
    load("counts", "query,item_id\n猫,1\n")
    assert client.get(url("export_terms")).getvalue().decode("utf-8-sig").split() == ["term,reading", "猫,ねこ"]
    assert client.get(url("export_clicks")).getvalue().decode().split()[1] == "猫,1,1"
    assert client.get("/archives/templates/items.xlsx").getvalue().startswith(b"PK")
    assert client.get("/archives/templates/log.csv").status_code == 404
