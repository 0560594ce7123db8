import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from archivequery.harvest import europeana, oai
from workbench.errors import UserError

LISTING = """<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords><record><header><identifier>1
</identifier></header><metadata><title xmlns="http://purl.org/dc/elements/1.1/">{}</title></metadata></record>
</ListRecords></OAI-PMH>"""


@pytest.fixture
def replies(shared_data):
    return lambda name: (shared_data / "formats" / "archive" / name).read_bytes()


def test_real_europeana_replies(replies):
    page = europeana.read_page(200, replies("europeana_search_cursor.json"), "")
    assert (len(page.records), page.total, page.next_token[:4]) == (27, 27, "AoI/")
    assert all(record["title"] and record["image_url"] for record in page.records)
    assert page.records[0]["artist"].startswith("Villemin, Charles")
    greek = europeana.read_page(200, replies("europeana_search_multilingual.json"), "el")
    assert (greek.records[0]["title"], greek.next_token) == ("Χουρμούζη Φωτεινή", "")
    assert not europeana.read_page(200, replies("europeana_search_multilingual.json"), "de").records
    assert "REDACTED" not in str(page.records + greek.records)


def test_real_oai_replies(replies):
    page = oai.read_page(200, replies("oai_listrecords_oai_dc.xml"))
    first = page.records[0]
    assert (first["id"], first["artist"], first["date"]) == ("hdl:1765/9", "Jong, G. de; Nooteboom, B.", "2001-01-04")
    assert sum("deleted" in record for record in page.records) == 2
    resumed = oai.read_page(200, replies("oai_listrecords_oai_dc_resumption.xml"))
    assert resumed.next_token == "90d421891feba6922f57a59868d7bcd1"


def test_an_outside_entity_is_not_read(tmp_path):
    (tmp_path / "private").write_text("private words")
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    assert "private" not in oai.read_page(200, (doctype + LISTING.format("&e;")).encode()).records[0]["title"]


def test_an_entity_bomb_is_refused():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    with pytest.raises(UserError):
        oai.read_page(200, f'<!DOCTYPE x [<!ENTITY e0 "ha">{entities}]>{LISTING.format("&e10;")}'.encode())


def test_a_control_character_does_not_cost_the_page():
    assert oai.read_page(200, LISTING.format("Red\x0bFuji").encode()).records[0]["title"] == "Red Fuji"


@pytest.mark.parametrize("body", [b"", b"<html><body>Sign in</body></html>", b"[]", b"{}"])
def test_some_other_page_is_named_as_such(body):
    with pytest.raises(UserError, match="Check the address"):
        oai.read_page(200, body)
    with pytest.raises(UserError, match="Check the address"):
        europeana.read_page(200, body, "")


NAMES = st.sampled_from(["id", "title", "dcTitleLangAware", "language", "de", "edmPreview"])
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(NAMES, JSON))
def test_any_shape_of_record_gives_text(item):
    page = europeana.read_page(200, json.dumps({"items": [item]}).encode(), "")
    assert all(isinstance(value, str) for value in page.records[0].values())
