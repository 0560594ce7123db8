"""The widget on an archive's own site, which is another origin."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from archivequery.desk.decisions import approve
from tests.support.browser import assert_accessible

PAGE = """<!doctype html><html lang="ja"><meta charset="{charset}"><title>Prints</title>
<meta http-equiv="Content-Security-Policy" content="style-src 'none'">
<form action="search.html"><input name="keyword" aria-label="Keyword"></form>{snippet}</html>"""


@pytest.fixture
def site(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def publishing_page(live_server, stocked, curator, site, page_of):
    stocked.search_url, stocked.log_rules = site + "/search.html?keyword={query}", {"search_params": ["keyword"]}
    stocked.save()
    for query, suggestion in [("美人", "三美人"), ("美人", "<b>雪</b>"), ("広重 ふじ strasse toka", "東海道")]:
        approve(stocked, curator, query, suggestion)
    return page_of(curator, "/archives/prints/publishing/")


@pytest.fixture
def paste(publishing_page, tmp_path):
    def paste_snippet(name, charset="utf-8"):
        snippet = publishing_page.locator(name).text_content()
        (tmp_path / "search.html").write_text(PAGE.format(snippet=snippet, charset=charset))

    return paste_snippet


def check_widget(page, site):
    related = page.get_by_role("navigation", name="Related searches").get_by_role("link")
    page.goto(f"{site}/search.html?keyword=美人")
    expect(related).to_have_text(["三美人", "<b>雪</b>"])
    assert page.locator("nav b").count() == 0
    page.get_by_label("Keyword").fill("constructor")
    expect(related).to_have_count(0)
    page.get_by_label("Keyword").fill(" 廣重　ﾌｼﾞ  Straße ＴŌKA")
    related.get_by_text("東海道").click()
    expect(page).to_have_url(f"{site}/search.html?keyword=%E6%9D%B1%E6%B5%B7%E9%81%93")


def test_the_pasted_snippet_works_once_the_site_is_allowed(publishing_page, paste, site):
    page, address = publishing_page, publishing_page.url
    paste("#snippet")
    with page.expect_console_message(lambda message: "among the allowed" in message.text):
        page.goto(f"{site}/search.html?keyword=美人")
    expect(page.get_by_role("link")).to_have_count(0)
    page.goto(address)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert_accessible(page)
    check_widget(page, site)


def test_the_static_file_needs_no_headword(publishing_page, paste, site, tmp_path):
    page = publishing_page
    for name in ("Download the static file", "Download the widget"):
        with page.expect_download() as download:
            page.get_by_role("link", name=name).click()
        download.value.save_as(tmp_path / download.value.suggested_filename)
    paste("#file-snippet")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    check_widget(page, site)
    assert all(address.startswith(site) for address in requests)


def test_on_a_shift_jis_page_a_suggestion_is_searched_in_that_encoding(publishing_page, paste, site):
    page = publishing_page
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    paste("#snippet", "shift_jis")
    page.goto(f"{site}/search.html")
    page.get_by_label("Keyword").fill("美人")
    page.get_by_role("link", name="三美人").click()
    expect(page).to_have_url(f"{site}/search.html?keyword=%8EO%94%FC%90l")
