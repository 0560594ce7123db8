"""The desk in a real browser."""

import re

from playwright.sync_api import expect

from ebooktags.decisions.tags import add
from ebooktags.models import Tag
from tests.ebooktags.catalogue import book, load, tags
from tests.support.browser import assert_accessible


def names(page):
    return page.locator("ol.suggestions strong").all_inner_texts()


def settle(page, count):
    """Wait until the book shows this many tags."""
    expect(page.locator("#tags li")).to_have_count(count)


def test_a_quick_hand_decides_just_the_rows_that_it_saw(sample, editor, page_of):
    page = page_of(editor, sample.get_absolute_url())
    assert_accessible(page)
    seen = names(page)
    tops = [row.bounding_box()["y"] for row in page.locator("ol.suggestions li").all()]
    page.keyboard.type("arjaa")
    settle(page, 3)
    assert tags(sample.reference) == [seen[0], seen[3], seen[4]]
    assert names(page)[:10] == seen
    assert [row.bounding_box()["y"] for row in page.locator("ol.suggestions li").all()[:10]] == tops
    assert_accessible(page)

    page.keyboard.type("u")
    settle(page, 2)
    expect(page.locator(".current strong")).to_have_text(seen[4])
    page.keyboard.type("emy own words\n")
    settle(page, 3)
    page.keyboard.type("tfog\n")
    settle(page, 4)
    page.keyboard.press("Escape")
    page.keyboard.type("g" * (1 + page.locator("ul.suggestions").count()) + "jjjKTjx")
    settle(page, 3)
    assert tags(sample.reference) == ["fog", seen[3], "my own words"]
    page.keyboard.type("c")
    expect(page.locator("#toast")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == f"fog; {seen[3]}; my own words"

    page.evaluate("window.notReloaded = true")
    page.keyboard.type("d")
    expect(page.get_by_role("heading", level=1)).not_to_contain_text(sample.title)
    expect(page).to_have_url(re.compile(f"from={sample.pk}"))
    assert (page.evaluate("window.notReloaded"), book(sample.reference).status) == (True, "done")
    page.get_by_label("Confidence").select_option("50")
    expect(page.get_by_role("button", name="above 50%")).to_be_enabled()
    page.keyboard.press("Escape")
    page.keyboard.type("b\n")
    expect(page.get_by_role("button", name="Confirm").first).to_be_visible()
    expect(page.locator(".current:not(.decided)")).to_be_visible()
    page.keyboard.type("u")
    settle(page, 0)


def test_a_double_click_removes_one_tag_and_a_held_back_one_needs_an_override(emma, editor, page_of):
    load("book,term,count\nemma,free books,40\n")
    page = page_of(editor, emma.get_absolute_url())
    page.get_by_role("button", name="Remove").first.dblclick(delay=150)
    settle(page, 2)
    expect(page.locator("#suggestions")).to_contain_text("is a promotion")
    page.get_by_role("button", name="Accept anyway").click()
    settle(page, 3)
    assert tags("emma") == ["regency", "humour", "free books"]
    assert_accessible(page)


def test_the_queue_filters_as_one_types_and_assigns_what_it_shows(emma, editor, page_of):
    page = page_of(editor, "/books/")
    assert_accessible(page)
    page.keyboard.type("/austen")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_role("button", name="Assign…").click()
    page.get_by_role("button", name="Assign", exact=True).click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert (book("emma").assignee, book("boat").assignee) == (editor, None)
    assert_accessible(page)


def test_a_tag_is_renamed_and_blocked_from_the_keyboard(emma, editor, page_of):
    add(book("drac"), "travel", editor)
    page = page_of(editor, "/books/vocabulary/")
    page.keyboard.type("jejourneys\n")
    expect(page.locator(".last-change")).to_contain_text("Renamed travel to journeys")
    assert_accessible(page)
    page.keyboard.type("b")
    expect(page.locator(".last-change")).to_contain_text("Blocked journeys")
    page.keyboard.type("uu")
    expect(page.locator(".last-change")).to_contain_text("Each can be undone")
    assert (tags("drac"), Tag.objects.named("travel").use_count) == (["travel"], 2)
