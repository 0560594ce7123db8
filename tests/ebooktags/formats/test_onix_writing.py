import io
import re
import zipfile
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from ebooktags.formats import Skipped
from ebooktags.formats.onix import NotExportable, merge_update, read_message, record_age, with_keywords, write_onix
from ebooktags.formats.onix.dialects import Dialect
from tests.support.files import records_in
from tests.support.onix import (
    collateral,
    detail,
    message,
    message_21,
    product,
    schema_errors,
    schema_path,
    subject,
    supply,
    text_content,
)

MAIN_21 = (
    "<MainSubject><MainSubjectSchemeIdentifier>20</MainSubjectSchemeIdentifier>"
    "<SubjectHeadingText>sea</SubjectHeadingText></MainSubject>"
)
STYLES = ["", subject("sea; moon"), subject("sea, moon"), subject("sea") + subject("moon")]


def book_in(content):
    (book,) = read_message(io.BytesIO(content.encode() if isinstance(content, str) else content))
    return book


def stored(blocks, notification="03", **header):
    return book_in(message(product(blocks, notification), **header)).onix


def exported(*products):
    stream = io.BytesIO()
    write_onix(stream, products)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("before", "tags", "after"),
    [
        ("", ["sea", "R&D"], subject("sea; R&amp;D")),
        (subject("sea;moon"), ["tide", "sea"], subject("tide;sea")),
        (subject("sea, moon"), ["sea", "tide"], subject("sea, tide")),
        (subject("sea, moon"), ["sea", "Paris, Texas"], subject("sea; Paris, Texas")),
        (subject("sea") + subject("moon"), ["moon", "tide"], subject("moon") + subject("tide")),
        (subject("sea", main="<MainSubject/>"), ["sea", "tide"], subject("sea; tide", main="<MainSubject/>")),
        (subject("sea; moon"), [], ""),
    ],
)
def test_only_the_keywords_change_and_their_style_stays(before, tags, after):
    rest = collateral(text_content("<![CDATA[<p>Salt</p>]]>")) + "<!-- checked -->" + supply("9.99")
    change = with_keywords(stored(detail(before) + rest), tags)
    assert change.product.xml == product(detail(after) + rest)
    assert schema_errors(exported(change.product)) == []


@pytest.mark.parametrize("subjects", [*STYLES, MAIN_21, MAIN_21 + subject("moon")])
def test_release_2_1_stays_valid(subjects):
    original = book_in(
        message_21(subjects + "<MainDescription>Salt &ndash; sand</MainDescription><PublisherName>Quay</PublisherName>")
    ).onix
    data = exported(with_keywords(original, ["sea", "tide"]).product)
    assert schema_errors(data) == []
    assert (book_in(data).tags, book_in(data).description) == (("sea", "tide"), "Salt – sand")


@given(st.sampled_from(STYLES), st.lists(st.sampled_from(["sea", "moon", "a, b", "<&>", "x|y", "c\\"]), unique=True))
def test_any_tags_are_read_back_in_any_style(style, tags):
    change = with_keywords(stored(detail(style)), tags)
    assert sorted(book_in(exported(change.product)).tags) == sorted(tags)


def test_the_difference_and_the_age_are_told():
    original = stored(detail(subject("sea; moon")))
    change = with_keywords(original, ["sea", "tide"])
    assert (change.changed, change.added, change.removed) == (True, ["tide"], ["moon"])
    assert not with_keywords(original, ["sea", "moon"]).changed
    assert record_age(original, date(2024, 3, 31)) == 30


def test_hidden_keywords_never_leave_as_public_ones():
    change = with_keywords(stored(detail(subject("Rival", "B2"))), ["sea", "rival"])
    book = book_in(exported(change.product))
    assert (book.tags, book.hidden_keywords, change.hidden) == (("sea",), ("Rival",), ("rival",))


def test_keywords_are_never_sent_without_the_title():
    with pytest.raises(NotExportable, match="erase the title"):
        with_keywords(stored(supply("9.99"), "04"), ["sea"])


def test_an_update_replaces_its_blocks_whole_and_in_order():
    original = stored(detail(subject("sea")) + supply("9.99") + supply("8.99"))
    blurb = collateral(text_content("New"))
    merged = merge_update(
        original, stored(blurb + supply("4.99") + supply("3.99"), "04", sent="20240601", currency="CHF")
    )
    assert merged.xml == product(detail(subject("sea")) + blurb + supply("4.99") + supply("3.99"))
    assert merged.sent == date(2024, 6, 1)
    assert b"CHF" in exported(merged)


def test_an_update_without_prices_does_not_make_them_look_fresh():
    original = stored(detail() + collateral(text_content("Old")) + supply("9.99"))
    merged = merge_update(original, stored("<CollateralDetail/>", "04", sent="20240601", currency="CHF"))
    assert merged == replace(original, xml=product(detail() + supply("9.99")))


def test_an_update_may_come_in_the_other_tag_style_but_not_in_the_other_release():
    update = '<ONIXmessage release="3.0"><product><a001>quay-1</a001><a002>04</a002><collateraldetail><textcontent>'
    update += "<x426>03</x426><x427>00</x427><d104>New</d104></textcontent></collateraldetail></product></ONIXmessage>"
    assert merge_update(stored(detail()), book_in(update).onix).xml == product(
        detail() + collateral(text_content("New"))
    )
    with pytest.raises(NotExportable):
        merge_update(book_in(message_21()).onix, book_in(update).onix)


def test_products_that_cannot_share_a_message_are_zipped():
    products = [stored(detail()), stored(detail(), currency="CHF"), stored(detail(), release="3.1"), stored(detail())]
    stream = io.BytesIO()
    assert write_onix(stream, products) == "zip"
    with zipfile.ZipFile(stream) as archive:
        messages = [archive.read(name) for name in archive.namelist()]
    assert [data.count(b"<Product>") for data in messages] == [2, 1, 1]
    assert schema_errors(messages[2]) == []


@pytest.mark.parametrize("release", ["2.1", "3.0", "3.1"])
def test_the_short_tags_are_those_of_the_schemas(release):
    short_tags = Dialect(release[0], is_short=True).short_tags
    reference, short = (
        etree.parse(schema_path(release, style)).xpath("/*/*[local-name() = 'element']/@name")
        for style in ("reference", "short")
    )
    assert {short_tags[name] for name in reference} == set(short)


def test_real_products_are_as_valid_after_as_before(shared_data):
    def faults(one):
        return {re.sub(r"Expected is.*", "", error) for error in schema_errors(exported(one))}

    for path in sorted((shared_data / "formats" / "onix").glob("*.xml")):
        book = records_in(path)[0]
        if not isinstance(book, Skipped) and book.title:
            changed = with_keywords(book.onix, ["sea", "Paris, Texas"]).product
            assert faults(changed) <= faults(book.onix), path.name
            assert replace(book_in(exported(changed)), onix=None) == replace(
                book, onix=None, tags=("sea", "Paris, Texas")
            )
