from playwright.sync_api import expect

from tests.archivequery.lines import visit
from tests.support.browser import assert_accessible


def test_a_curator_previews_a_log_searches_items_and_edits_the_dictionary(
    archive, load, curator, page_of, live_server, run_jobs
):
    load("items", f"id,title,image\n1,凱風快晴,{live_server.url}/static/missing.jpg\n2,三美人,\n")
    page = page_of(curator, "/archives/prints/imports/")
    log = visit(0, "OLD", 1).replace("OLD", "%95x%8Em").encode()
    page.set_input_files("#upload", {"name": "access.log", "mimeType": "text/plain", "buffer": log})
    page.get_by_label("Keyword parameter").press("End")
    page.keyboard.type("s")
    expect(page.get_by_text("no request has the search parameter “keywords”")).to_be_visible()
    page.keyboard.press("Backspace")
    page.get_by_label("Query encoding").select_option("shift_jis")
    expect(page.get_by_role("row", name="富士 凱風快晴")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    run_jobs("default")
    expect(page.get_by_text("1 of 1 logged items match a record.")).to_be_visible()

    page.get_by_role("link", name="Statistics").click()
    expect(page.get_by_role("heading", name="Queries per session")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name="Items", exact=True).click()
    expect(page.locator(".picture img")).to_be_hidden()
    page.get_by_role("searchbox").fill("美人")
    expect(page.locator(".item-cards li")).to_have_text(["三美人"])
    assert_accessible(page)

    page.get_by_role("link", name="Dictionary").click()
    page.get_by_label("Term", exact=True).fill("八大伝")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Edit").click()
    page.locator(".terms").get_by_label("Term").fill("八犬伝")
    assert_accessible(page)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Edit")).to_be_visible()
    assert [term.text for term in archive.terms] == ["八犬伝"]
