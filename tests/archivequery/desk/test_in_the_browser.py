from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.installation import wait_for
from tests.support.prints import CLICKS, ITEMS, log_of


def texts(page, heading, selector):
    return page.get_by_role("region", name=heading).locator(selector)


def test_a_query_is_reviewed_from_the_keyboard(live_server, trained, curator, page_of, public):
    page = page_of(curator, "/archives/prints/")
    assert_accessible(page)
    page.keyboard.press("s")
    expect(page.get_by_role("heading", level=1)).to_contain_text("美人")
    page.wait_for_load_state()
    first, second, third = texts(page, "Suggestions", ".name strong").all_text_contents()[:3]
    published = texts(page, "Published", "li span:first-of-type")

    page.keyboard.type("ara")
    expect(published).to_have_text([first, third])
    assert [verdict.suggestion for verdict in trained.verdicts.filter(is_approved=False)] == [second]
    page.keyboard.press("w")
    page.keyboard.insert_text("北斎")
    page.keyboard.press("Enter")
    expect(published).to_have_text([first, third, "北斎"])
    page.keyboard.press("Escape")
    published.last.click()
    page.keyboard.type("KKu")
    expect(page.get_by_role("status").filter(has_text="Moved")).to_be_visible()
    page.keyboard.type("x")
    expect(published).to_have_text([first, third])
    page.keyboard.type("u")
    expect(published).to_have_text([first, "北斎", third])
    assert public("美人") == [first, "北斎", third]
    assert_accessible(page)

    page.keyboard.press("d")
    expect(page.get_by_role("heading", level=1)).to_contain_text("東海道")
    page.wait_for_load_state()
    page.keyboard.press("u")
    expect(page.get_by_role("heading", level=1)).to_contain_text("美人")
    page.wait_for_load_state()
    page.keyboard.press("p")
    page.get_by_role("navigation", name="Related searches").get_by_role("link", name="北斎").click()
    expect(page.get_by_text("2 results")).to_be_visible()
    assert_accessible(page)


def test_a_slow_double_click_does_not_decide_on_the_row_that_slid_up(live_server, trained, curator, page_of):
    page = page_of(curator, "/archives/prints/query/?q=美人")
    page.get_by_role("button", name="Approve").first.click()
    expect(texts(page, "Published", "li")).to_have_count(1)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.get_by_role("button", name="Block this query").click()
    expect(page.get_by_text("This query is blocked")).to_be_visible()
    assert [decision.action for decision in trained.decisions.order_by("pk")] == ["approve", "block"]


def test_bulk_approval_is_previewed_and_undone(live_server, trained, curator, page_of, public):
    page = page_of(curator, "/archives/prints/bulk/")
    page.get_by_label("Queries", exact=True).fill("1")
    expect(page.locator("tbody tr")).to_have_count(1)
    previewed = page.locator("tbody li").all_text_contents()
    assert_accessible(page)
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("heading", name="History")).to_be_visible()
    assert (public("美人"), public("東海道")) == (previewed, [])
    assert_accessible(page)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Undone.")).to_be_visible()
    assert public("美人") == []


def test_from_upload_to_an_approved_suggestion_on_the_endpoint(installation, page, tmp_path):
    (tmp_path / "items.csv").write_text(ITEMS)
    (tmp_path / "access.log").write_text(log_of((query, item) for query, items in CLICKS.items() for item in items))
    installation.open_as_admin(page)
    page.goto(installation.url + "/archives/new/")
    page.get_by_label("Name", exact=True).fill("Prints")
    page.get_by_role("button", name="Add").click()
    for name in ("items.csv", "access.log"):
        page.get_by_role("link", name="Imports").click()
        page.get_by_label("Drop a file here").set_input_files(tmp_path / name)
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.get_by_text("Imported", exact=True)).to_be_visible(timeout=120_000)

    def shows_linked_suggestion():
        page.goto(installation.url + "/archives/prints/query/?q=美人")
        return page.get_by_text("opened from both").count() or page.wait_for_timeout(1000)

    wait_for(shows_linked_suggestion, seconds=300)
    endpoint = installation.url + "/public/prints/opensearch?q=美人"
    assert page.request.get(endpoint).json() == ["美人", []]
    page.get_by_role("button", name="Approve 三美人").click()
    expect(texts(page, "Published", "li")).to_have_count(1)
    assert page.request.get(endpoint).json() == ["美人", ["三美人"]]
