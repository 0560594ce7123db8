import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ebooktags.models import Export, RetailerProfile
from tests.ebooktags.catalogue import load

SHOP = {"name": "Shop", "slug": "shop", "boxes": 1, "size": 4, "unit": "bytes", "separator": " "}


@pytest.fixture
def client(client_of, editor):
    load("id,title,publisher,tags\na,Emma,Murray,love; <b>wit</b>\nb,Dracula,Constable,")
    return client_of(editor)


def test_the_current_filter_is_exported_as_a_workbook_by_a_job(client, run_jobs):
    page = client.post("/books/export/?publisher=Murray", follow=True)
    assert "Waiting for a worker" in page.text
    run_jobs()
    export = Export.objects.get()
    assert (export.counts, export.downloaded_at) == ({"books": 1}, None)
    download = client.post(f"/books/export/{export.pk}/download/")
    assert download.filename.endswith(".xlsx")
    assert load(b"".join(download.streaming_content)).counts == {"unchanged": 1}
    assert Export.objects.get().downloaded_at


def test_the_report_shows_what_did_not_fit_as_text(client, run_jobs):
    RetailerProfile.objects.create(**SHOP)
    url = client.post("/books/export/", {"format": "for-shop"}).url
    run_jobs()
    assert "&lt;b&gt;wit&lt;/b&gt;" in client.get(url).text


def test_an_unknown_format_is_refused(client):
    assert client.post("/books/export/", {"format": "pdf"}).status_code == 422
    assert not Export.objects.exists()


def test_query_counts_do_not_grow_with_the_data(client, run_jobs):
    def queries():
        url = client.post("/books/export/", {"format": "onix"}).url
        run_jobs()
        with CaptureQueriesContext(connection) as made:
            assert {client.get(page).status_code for page in (url, "/books/export/", "/books/import/")} == {200}
        return len(made)

    few = queries()
    load("id,title\n" + "\n".join(f"{number},Book" for number in range(10)))
    assert queries() == few


def test_admins_edit_retailer_profiles(client_of, admin, editor):
    client = client_of(admin)
    assert client_of(editor).post("/books/retailers/new/", SHOP).status_code == 403
    assert "name of a file format" in client.post("/books/retailers/new/", SHOP | {"slug": "csv"}).text
    client.post("/books/retailers/new/", SHOP)
    profile = RetailerProfile.objects.get(slug="shop")
    client.post(f"/books/retailers/{profile.pk}/", SHOP | {"boxes": 3})
    assert "3 boxes of 4 bytes, no word twice" in client.get("/books/retailers/").text
    client.post(f"/books/retailers/{profile.pk}/delete/")
    assert not RetailerProfile.objects.filter(slug="shop").exists()
