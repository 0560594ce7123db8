import pytest

from archivequery.dictionary import remove_term, save_term
from workbench.errors import UserError
from workbench.imports.verbs import withdraw


def terms(archive):
    return dict(archive.terms.values_list("text", "reading"))


def expert_queries(archive):
    return set(archive.queries.filter(is_expert=True).values_list("text", flat=True))


@pytest.mark.parametrize("content", ["八犬伝\n役者絵\n", "Term\n八犬伝\n\n役者絵\n八犬傳\n", "八犬伝,\n役者絵,\n"])
def test_a_list_needs_no_header(archive, load, content):
    load("terms", content)
    assert terms(archive) == {"八犬伝": "", "役者絵": ""}


def test_a_later_list_corrects_readings_but_a_blank_one_erases_none(archive, load, run_jobs):
    load("terms", "term,reading\n八犬伝,はっけんでん\n役者絵,やくしやえ\n")
    later = load("terms", "term,reading\n八犬伝,\n役者絵,やくしゃえ\n団扇絵,\n")
    assert terms(archive) == {"八犬伝": "はっけんでん", "役者絵": "やくしゃえ", "団扇絵": ""}
    withdraw(later, None)
    run_jobs("default")
    assert terms(archive) == {"八犬伝": "はっけんでん", "役者絵": "やくしやえ"}


def test_no_import_overrides_a_curator(archive, load):
    content = "term,reading\n八犬伝,はつけんてん\n美人,びじん\n"
    load("terms", content)
    save_term(archive, "八犬伝", "はっけんでん", replacing="八犬伝")
    remove_term(archive, "美人")
    assert "stays out" in load("terms", content).notes.get().message
    assert terms(archive) == {"八犬伝": "はっけんでん"}


def test_renaming_a_term_removes_the_old_one_and_adding_it_again_keeps_its_reading(archive):
    save_term(archive, "八大伝", "はっけんでん")
    save_term(archive, "八犬伝", "はっけんでん", replacing="八大伝")
    save_term(archive, "八犬伝")
    assert terms(archive) == {"八犬伝": "はっけんでん"}


def test_labels_follow_the_dictionary(archive, load, run_jobs):
    load("counts", "query,item_id\n東海道五十三次之内,1\n國芳,1\n国芳 猫,1\n美人,1\n")
    by_length = {"東海道五十三次之内"}
    assert expert_queries(archive) == by_length
    save_term(archive, "国芳")
    assert expert_queries(archive) == by_length | {"國芳", "国芳 猫"}
    remove_term(archive, "國芳")
    uploaded = load("terms", "term\n美人\n役者\n")
    assert expert_queries(archive) == by_length | {"美人"}
    withdraw(uploaded, None)
    run_jobs("default")
    assert expert_queries(archive) == by_length


@pytest.mark.parametrize("text", [" ", "a\0b", "長" * 201])
def test_a_term_is_short_plain_text(archive, text):
    with pytest.raises(UserError):
        save_term(archive, text)
