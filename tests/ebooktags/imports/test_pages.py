import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from ebooktags.models import Book, Campaign
from tests.ebooktags.catalogue import book, load, tags, terms
from workbench.models import Import, Job


@pytest.fixture
def client(client_of, editor):
    return client_of(editor)


def upload(client, content):
    return client.post("/books/import/", {"file": SimpleUploadedFile("file", content.encode())}, follow=True)


def confirm(client, run_jobs, **fields):
    url = Import.objects.latest("pk").get_absolute_url()
    client.post(url, {"confirm": "", **fields})
    run_jobs("default")
    return client.get(url)


def test_a_guessed_column_is_corrected_before_anything_changes(client, run_jobs):
    preview = upload(client, "id,title,Our words\na,<i>Emma</i>,love; wit")
    assert "&lt;i&gt;Emma" in preview.text
    assert not Book.stored.exists()
    columns = {"header": ["id", "title", "Our words"], "was": ["id", "title", ""], "column": ["id", "title", "tags"]}
    confirm(client, run_jobs, kind="books", **columns)
    assert tags("a") == ["love", "wit"]
    assert Job.objects.filter(queue="training", state="queued").exists()


def test_the_guessed_kind_is_corrected(client, run_jobs):
    load("id,title\na,Emma")
    assert "Table of books" in upload(client, "id,keywords\na,witty").text
    confirm(client, run_jobs, kind="reviews")
    assert (tags("a"), terms("a", "review")) == ([], {"witty": 1})


def test_search_terms_without_a_book_wait_until_one_is_chosen(client, run_jobs):
    load("id,title\na,Emma")
    assert "Say which book" in upload(client, "search term,clicks\nregency,3").text
    columns = {"header": ["search term", "clicks"], "was": ["term", "count"], "column": ["term", "count"]}
    assert (
        "No book matches" in client.post(Import.objects.latest("pk").get_absolute_url(), columns | {"book": "x"}).text
    )
    confirm(client, run_jobs, book="emma", **columns)
    assert terms("a") == {"regency": 3}


def test_a_report_leads_on_to_mapping_its_campaigns(client, run_jobs):
    load("id,title\na,Emma")
    upload(client, "Campaign Name,Customer Search Term,Clicks\nSpring,regency,3")
    assert 'href="/books/campaigns/"' in confirm(client, run_jobs).text
    assert '<option value="a">Emma' in client.get("/books/import/books/?book=emm").text
    row = client.post(f"/books/campaigns/{Campaign.objects.get().pk}/", {"book": "a"}, headers={"HX-Request": "true"})
    assert book("a").get_absolute_url() in row.text
    assert terms("a") == {"regency": 3}


@pytest.mark.parametrize("file_type", ["csv", "xlsx"])
def test_each_template_is_recognised_and_imports_as_it_is(client, file_type):
    for kind in "books", "search_terms", "reviews":
        source = load(b"".join(client.get(f"/books/import/templates/{kind}.{file_type}").streaming_content))
        assert (source.kind, source.counts) == (kind, {"added": 1})
