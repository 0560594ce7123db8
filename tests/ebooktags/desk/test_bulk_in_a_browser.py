from playwright.sync_api import expect

from ebooktags.models import BookTag
from tests.support.browser import assert_accessible


def test_the_total_arrives_and_is_what_accepting_adds(transactional_db, sample, editor, page_of):
    page = page_of(editor, "/books/bulk/accept/?language=en")
    total = page.locator("[role=status] strong")
    expect(total).to_contain_text("tags")
    promised = total.inner_text()
    assert_accessible(page)
    page.get_by_role("button", name="Accept all above").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Bulk changes")
    assert promised == f"{BookTag.objects.filter(origin='bulk').count()} tags"
