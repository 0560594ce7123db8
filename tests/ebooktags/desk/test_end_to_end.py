"""An editor's whole path, with a real server, worker and browser."""

import csv

from playwright.sync_api import expect

from tests.ebooktags.conftest import SAMPLE
from tests.support.browser import assert_accessible

JOB = 120_000  # milliseconds that a worker may take on a busy machine


def test_a_catalogue_is_uploaded_learnt_reviewed_by_keyboard_and_exported(installation, page):
    installation.open_as_admin(page)
    assert_accessible(page)
    page.get_by_role("link", name="Upload a catalogue").click()
    page.get_by_label("Drop a file here").set_input_files(SAMPLE / "books.csv")
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="Start reviewing").click(timeout=JOB)
    expect(page.get_by_role("heading", level=1)).to_have_text("Queue")
    expect(page.locator(".notice")).to_have_count(0, timeout=JOB)  # It tells of the training until that has ended.
    page.wait_for_load_state()

    page.get_by_label("Search").first.fill("baskervilles")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.keyboard.press("Escape")
    page.keyboard.type("j\n")
    expect(page.get_by_role("heading", level=1)).to_have_text("The Hound of the Baskervilles")
    expect(page.locator(".current .score")).to_contain_text("%")
    first, second, third = page.locator("ol.suggestions strong").all_inner_texts()[:3]
    assert {first, second, third} & {"mystery", "detective fiction"}
    page.keyboard.type("aratmoorland\n")
    expect(page.locator("#tags li")).to_have_count(3)
    page.keyboard.press("Escape")
    page.keyboard.type("d")
    expect(page.locator("tbody tr")).to_contain_text("Done")

    page.keyboard.type("x")
    page.get_by_role("radio", name="CSV").check()
    page.get_by_role("button", name="Export", exact=True).click()
    with page.expect_download(timeout=JOB) as download:
        page.get_by_role("button", name="Download").click(timeout=JOB)
    [row] = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert (row["title"], row["tags"]) == ("The Hound of the Baskervilles", f"{first}; {third}; moorland")

    page.get_by_role("link", name="Vocabulary").click()
    page.get_by_role("link", name="Variants").click()
    page.get_by_role("row", name="humor").get_by_role("button").last.click(timeout=JOB)
    expect(page.locator(".last-change")).to_contain_text("Merged humor into humour")
    assert_accessible(page)
