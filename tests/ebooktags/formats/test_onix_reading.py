import gzip
import json
import re
from datetime import date

import pytest

from ebooktags.formats import BookRecord, Skipped
from tests.support.files import records_in, saved, zipped
from tests.support.onix import (
    ISBN,
    collateral,
    detail,
    identifier,
    message,
    message_21,
    product,
    subject,
    text_content,
)
from workbench.errors import UserError

PLAIN = message(product(detail(subject("sea; moon"))))


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8"):
        (record,) = records_in(saved(tmp_path, content, encoding))
        return record

    return read


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(PLAIN, id="3.0"),
        pytest.param(PLAIN.replace("3.0", "3.1"), id="3.1"),
        pytest.param(re.sub("<ONIXMessage .*?>", "<ONIXMessage>", PLAIN), id="no namespace or release"),
        pytest.param(re.sub(r"(</?)(?=[A-Z])", r"\1o:", PLAIN).replace("xmlns", "xmlns:o"), id="prefixed"),
        pytest.param("\n<!-- sent by night -->" + PLAIN, id="leading lines"),
        pytest.param(PLAIN.encode("utf-16"), id="UTF-16"),
        pytest.param(PLAIN.encode("utf-16-be"), id="UTF-16 unmarked"),
        pytest.param(PLAIN.replace("Tides", "Ti\x01d&#x1F;es"), id="control bytes"),
        pytest.param(gzip.compress(PLAIN.encode()), id="gzip"),
        pytest.param(zipped({"feed.xml": PLAIN, "cover.jpg": "x"}), id="zip"),
        pytest.param(message_21(subject("sea; moon")), id="2.1"),
        pytest.param(
            "<ONIXmessage><product><a001>quay-1</a001><a002>03</a002><b004>0306406152</b004><b028>Tides</b028>"
            "<mainsubject><b191>20</b191><b070>sea; moon</b070></mainsubject></product></ONIXmessage>",
            id="2.1 short, keywords in MainSubject",
        ),
    ],
)
def test_a_product_reads_the_same_however_it_was_sent(read, content):
    book = read(content)
    assert (book.isbn, book.id, book.title, book.tags) == (ISBN, "quay-1", "Tides", ("sea", "moon"))
    assert "xmlns" not in book.onix.xml


@pytest.mark.parametrize(
    ("subjects", "tags"),
    [
        (subject("sea;Paris, Texas"), ("sea", "Paris, Texas")),
        (subject("sea, moon"), ("sea", "moon")),
        (subject("sea") + subject("Paris, Texas"), ("sea", "Paris, Texas")),
        (subject("sea", field="SubjectCode"), ("sea",)),
        ("", ()),
    ],
)
def test_keyword_styles(read, subjects, tags):
    assert read(message(product(detail(subjects)))).tags == tags


def test_codes_are_categories_and_hidden_keywords_are_not_tags(read):
    codes = [
        subject(code, scheme, "SubjectCode") for code, scheme in [("FFP", "93"), ("9121", "26"), ("FIC022000", "10")]
    ]
    book = read(message(product(detail("".join(codes) + subject("rival; misspeling", "B2")))))
    assert book.categories == ("FIC022000", "Thema FFP", "Warengruppe 9121")
    assert (book.tags, book.hidden_keywords) == ((), ("rival", "misspeling"))
    assert book.onix.sent == date(2024, 3, 1)


def test_dtd_entities_are_resolved_without_the_dtd(read):
    book = read(message_21(title="&own; &ndash; &Eacute;bb &amp; flow", subset=' [<!ENTITY own "Tides">]'))
    assert book.title == "Tides – Ébb & flow"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_latin_1_may_hold_windows_quotes_or_be_utf_8_after_all(read, encoding):
    assert read(message_21(title="Küng’s", declaration=' encoding="ISO-8859-1"'), encoding).title == "Küng’s"


@pytest.mark.parametrize(
    "text",
    [
        "<p>Salt &amp; <em>sand</em></p><p>Wind</p>",
        "<![CDATA[<p>Salt &amp; sand</p>Wind]]>",
        "<![CDATA[&lt;p&gt;Salt &amp;amp; sand&lt;/p&gt;Wind]]>",
        "Salt &amp; sand&lt;br&gt;Wind",
    ],
)
def test_the_long_public_blurb_is_taken_as_clean_text(read, text):
    texts = collateral(text_content("Short", "02"), text_content("Secret", audience="01"), text_content(text))
    assert read(message(product(detail() + texts))).description == "Salt & sand\nWind"


def test_a_series_title_before_the_books_own(read):
    title = (
        "<TitleDetail><TitleType>01</TitleType>"
        "<TitleElement><TitleElementLevel>02</TitleElementLevel><TitleText>Coasts</TitleText></TitleElement>"
        "<TitleElement><TitleElementLevel>01</TitleElementLevel><TitlePrefix>The</TitlePrefix>"
        "<TitleWithoutPrefix>Tides</TitleWithoutPrefix><Subtitle>A Life</Subtitle></TitleElement></TitleDetail>"
    )
    book = read(message(product(detail(title=title))))
    assert (book.title, book.subtitle, book.series) == ("The Tides", "A Life", "Coasts")


def test_neither_a_gtin_nor_a_related_products_isbn_is_the_books_isbn(read):
    related = f"<RelatedMaterial><RelatedProduct>{identifier()}</RelatedProduct></RelatedMaterial>"
    book = read(message(product(detail() + related, ids=identifier("4006381333931", "03"))))
    assert (book.isbn, book.id, book.other_ids) == (None, "quay-1", ("gtin:4006381333931",))


def test_editors_are_not_authors(read):
    editor = "<Contributor><ContributorRole>B01</ContributorRole><PersonName>Cy Fox</PersonName></Contributor>"
    author = (
        "<Contributor><ContributorRole>A01</ContributorRole>"
        "<NamesBeforeKey>Ann</NamesBeforeKey><PrefixToKey>van</PrefixToKey><KeyNames>Lee</KeyNames></Contributor>"
    )
    assert read(message(product(detail(editor)))).authors is None
    assert read(message(product(detail(editor + author)))).authors == ("Ann van Lee",)


def test_a_withdrawal_says_nothing_else(read):
    assert read(message(product(detail(), "05"))) == BookRecord(1, ISBN, "quay-1", withdrawn=True)


def test_a_block_update_speaks_only_of_its_blocks(read):
    book = read(message(product(collateral(text_content("New")), "04")))
    assert book.is_block_update
    assert (book.description, book.title, book.tags, book.withdrawn) == ("New", None, None, None)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (product(detail(), "88"), "It is a test record."),
        (product(detail(), "89"), "It is a test record."),
        (product(detail(title="")), "The product has no title."),
        (product(detail(form="ZK")), "Its product form, ZK, is not a book."),
    ],
)
def test_what_cannot_be_a_book_is_skipped_with_the_reason(read, content, reason):
    assert read(message(content)) == Skipped(1, f"{ISBN}: {reason}")


def test_every_message_in_a_zip_is_read_and_a_broken_one_is_named(tmp_path):
    assert len(records_in(saved(tmp_path, zipped({"1.xml": PLAIN, "2.xml": message_21()})))) == 2
    with pytest.raises(UserError, match=r"2\.xml: The XML is broken.*line 2"):
        records_in(saved(tmp_path, zipped({"1.xml": PLAIN, "2.xml": PLAIN[:-30]})))


def test_another_format_in_the_same_zip_is_not_passed_over(tmp_path):
    with pytest.raises(UserError, match=r"2\.opf: The file is not ONIX"):
        records_in(saved(tmp_path, zipped({"1.xml": PLAIN, "2.opf": "<package/>"})))


def test_nothing_outside_the_file_is_read(tmp_path, read):
    outside = tmp_path / "outside.dtd"
    outside.write_text('<!ENTITY leak "secret">')
    for content in (
        message_21(title="&leak;", subset=f' [<!ENTITY leak SYSTEM "{outside.as_uri()}">]'),
        message_21(title="&leak;", subset=f' [<!ENTITY % more SYSTEM "{outside.as_uri()}"> %more;]'),
        message_21(title="&leak;").replace("absent.dtd", outside.as_uri()),
    ):
        with pytest.raises(UserError, match="never read|'leak' not defined"):  # noqa: RUF043
            read(content)


def test_real_files_agree_with_what_is_expected_of_them(shared_data):
    folder = shared_data / "formats" / "onix"
    for name, expected in json.loads((folder / "expected.json").read_text("utf-8")).items():
        records, first = records_in(folder / name), expected["first_product"]
        assert len(records) == expected["product_count"], name
        assert sum(bool(getattr(record, "tags", None)) for record in records) == expected["products_with_keywords"]
        book = records[0]
        if isinstance(book, Skipped):
            assert first["title"] is None, name
            continue
        found = [book.isbn, book.id, book.title, book.subtitle, list(book.authors or ()), list(book.tags or ())]
        assert found == [first[key] for key in ("isbn", "record_reference", "title", "subtitle", "authors", "keywords")]
