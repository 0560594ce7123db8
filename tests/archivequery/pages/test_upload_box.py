import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.archivequery.lines import stored_clicks, visit
from workbench.models import Import


@pytest.fixture
def upload(archive, curator, client_of):
    client = client_of(curator)

    def send(content):
        file = SimpleUploadedFile("upload.txt", content.encode())
        return client.post(reverse("archivequery:imports", args=[archive.slug]), {"file": file}, follow=True)

    return send


def post(page, form):
    return page.client.post(page.request["PATH_INFO"], form)


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("id,title,count\n1,GET /over/it,3\n2,Two,1\n3,Three,1\n", "items"),
        ("id,label,keyword,date\n1,One,fuji,1830\n", "items"),
        ("id,title,term\n1,One,Edo\n", "items"),
        ("Query;Item ID;Count\nfuji;1;2\n", "counts"),
        ("八犬伝\n役者絵\n", "terms"),
        (visit(0, "fuji", 1), "log"),
        ('{"time": "2024-03-01T12:00:00Z", "ip": "::1", "url": "/item?id=1&q=fuji"}\n', "log"),
    ],
)
def test_the_box_works_out_what_a_file_is(upload, content, kind):
    page = upload(content)
    assert (Import.objects.get().kind, page.context["preview"].problem) == (kind, "")


def test_a_logs_rules_are_guessed_then_corrected_and_our_copy_is_deleted(archive, upload, run_jobs):
    page = upload(visit(0, "fuji", 1) + visit(10, "OLD", 2).replace("OLD", "%95x%8Em"))
    assert page.context["clicks"] == [("fuji", "1", None)]
    rules = {"kind": "log", "search_params": "keyword", "item_urls": "/item?id={id}", "encoding": "shift_jis"}
    assert "needs one {id}" in post(page, rules | {"item_urls": "/item", "confirm": ""}).text
    corrected = post(page, rules).text
    assert "富士" in corrected
    assert "192.0.2.1" not in corrected + str(Import.objects.get().options)
    our_copy = Import.objects.get().upload
    assert default_storage.exists(our_copy)
    post(page, rules | {"confirm": ""})
    run_jobs("default")
    assert stored_clicks(archive) == {("fuji", "1"): 1, ("富士", "2"): 1}
    assert not default_storage.exists(our_copy)
    assert "Query in the referrer: 2" in page.client.get(page.request["PATH_INFO"]).text


def test_a_column_can_be_pointed_out(archive, upload, run_jobs):
    page = upload("no,title\n7,Seven\n")
    assert "needs a column" in page.context["preview"].problem
    post(page, {"header": ["no", "title"], "was": ["", "title"], "column": ["id", "title"], "confirm": ""})
    run_jobs("default")
    assert archive.items.get().identifier == "7"


def test_keyword_totals_are_refused_on_upload(upload):
    assert "cannot train the model" in upload("Keyword,Searches\nfuji,12\n").context["preview"].problem


def test_the_search_page_tells_the_keyword_parameter(archive, upload):
    archive.search_url = "https://prints.example/search?wort={query}"
    archive.save()
    page = upload(visit(0, "fuji", 1, field="wort") + visit(60, "hokusai", 2, field="q"))
    assert page.context["clicks"] == [("fuji", "1", None)]
