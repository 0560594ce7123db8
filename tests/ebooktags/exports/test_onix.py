import pytest
from django.utils import timezone

from ebooktags.decisions import tags as decide
from ebooktags.models import Book
from tests.ebooktags.catalogue import EMMA, book, load, notes, tags, withdraw

pytestmark = pytest.mark.django_db


def subject(scheme, text):
    heading = f"<SubjectHeadingText>{text}</SubjectHeadingText>"
    return f"<Subject><SubjectSchemeIdentifier>{scheme}</SubjectSchemeIdentifier>{heading}</Subject>"


def described(keywords="", hidden=""):
    return f"""<DescriptiveDetail><ProductForm>ED</ProductForm>
      <TitleDetail><TitleType>01</TitleType>
        <TitleElement><TitleElementLevel>01</TitleElementLevel><TitleText>Emma</TitleText></TitleElement>
      </TitleDetail>{keywords and subject("20", keywords)}{hidden and subject("B2", hidden)}</DescriptiveDetail>"""


def priced(amount):
    price = f"<Price><PriceAmount>{amount}</PriceAmount></Price>"
    return f"<ProductSupply><SupplyDetail>{price}</SupplyDetail></ProductSupply>"


def feed(blocks, notification="03", sent="20200101"):
    return f"""<ONIXMessage release="3.0">
      <Header><Sender><SenderName>Murray</SenderName></Sender><SentDateTime>{sent}</SentDateTime></Header>
      <Product><RecordReference>a</RecordReference><NotificationType>{notification}</NotificationType>
        <ProductIdentifier><ProductIDType>15</ProductIDType><IDValue>{EMMA}</IDValue></ProductIdentifier>
        {blocks}</Product></ONIXMessage>"""


def test_only_the_keywords_change_and_the_difference_is_told(export, editor):
    load("id,title,tags\nb,Dracula,LOVE")
    load(feed(described("love; wit") + priced("9.99")))
    decide.remove(book("a"), "wit", editor)
    decide.add(book("a"), "villages", editor)
    done, content = export("onix")
    assert described("love; villages") + priced("9.99") in content.decode()
    change = done.notes.get(kind="changed")
    assert (change.added, change.removed, done.counts["old"]) == ("villages", "wit", 1)
    assert change.age > 365
    assert done.notes.get(kind="left_out").book == book("b")
    assert load(content).counts == {"unchanged": 1}


def test_a_block_update_is_merged_into_the_record_until_it_is_withdrawn(export):
    load(feed(described("love") + priced("9.99")))
    update = load(feed(priced("4.99"), "04"))
    content = export("onix")[1].decode()
    assert [part in content for part in (described("love"), priced("4.99"), priced("9.99"))] == [True, True, False]
    assert tags("a") == ["love"]
    withdraw(update)
    assert priced("9.99") in export("onix")[1].decode()


def test_a_record_sent_again_is_as_fresh_as_its_last_feed(export):
    first = load(feed(described("love")))
    load(feed(described("love"), sent=f"{timezone.localdate():%Y%m%d}"))
    withdraw(first)
    assert export("onix")[0].notes.get().age == 0


def test_a_withdrawal_hides_the_book_and_keeps_its_decisions(export, editor):
    load(feed(described("love")))
    decide.add(book("a"), "villages", editor)
    assert notes(load(feed("", "05")), "changed") == [(1, "Emma: withdrawn by the publisher")]
    load("id,year\na,1815")
    assert not Book.objects.exists()
    assert export("onix")[1] == b""
    load(feed(described("love")))
    assert tags("a") == ["love", "villages"]


def test_a_record_without_keywords_takes_away_a_records_but_not_a_tables():
    load(feed(described("love")))
    load(feed(described()))
    assert tags("a") == []
    load("id,tags\na,wit")
    load(feed(described()))
    assert tags("a") == ["wit"]


@pytest.mark.parametrize("file_format", ["csv", "onix"])
def test_hidden_keywords_never_leave_as_public_ones(export, editor, file_format):
    load(feed(described("love", hidden="bridgerton; love")))
    assert tags("a") == ["love"]
    decide.add(book("a"), "Bridgerton", editor)
    done, content = export(file_format)
    assert "bridgerton" not in content.decode().replace(subject("B2", "bridgerton; love"), "").lower()
    assert done.notes.get(kind="held_back").removed == "Bridgerton"


def test_only_what_changed_starts_from_the_imported_keywords(export, editor):
    def books_sent():
        return export("onix", only_changed=True)[0].counts["books"]

    load(feed(described("love")))
    assert books_sent() == 0
    decide.add(book("a"), "wit", editor)
    assert [books_sent(), books_sent()] == [1, 0]
    decide.remove(book("a"), "wit", editor)
    assert books_sent() == 1


def test_real_feeds_and_their_export_import_again_unchanged(export, shared_data):
    for name in "v21-short-keywords", "v21-dtd-entities", "v30-ref-editeur", "v30-short-block-update", "v30-multiple":
        load((shared_data / "formats" / "onix" / f"{name}.xml").read_bytes())
    done, content = export("onix")
    assert done.counts["same"] == load(content).counts["unchanged"] == Book.objects.count() > 20
