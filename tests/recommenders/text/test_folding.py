import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommenders.text.folding import fold
from recommenders.text.japanese import sound


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ＨＯＫＵＳＡＩ　３６", "hokusai 36"),
        ("ﾌｼﾞ", "ふじ"),
        ("ビジン", "びじん"),
        ("國芳 廣重 北齋", "国芳 広重 北斎"),
        ("冨嶽", "富岳"),
        ("葛\U000e0100飾", "葛飾"),
        ("Tōkaidō", "tokaido"),
        ("Straße Ørsted", "strasse orsted"),
    ],
)
def test_spellings_that_differ_only_in_form_fold_alike(one, other):
    assert fold(one) == fold(other)


@pytest.mark.parametrize(("one", "other"), [("かき", "かぎ"), ("はん", "ぱん"), ("कि", "क"), ("한", "하")])
def test_marks_that_make_another_word_are_kept(one, other):
    assert fold(one) != fold(other)


@settings(derandomize=True)
@given(st.text())
def test_folding_twice_changes_nothing(text):
    assert fold(fold(text)) == fold(text)


@pytest.mark.parametrize(
    "spellings",
    [("とうかいどう", "トーカイドー", "Tōkaidō", "toukaidou"), ("ちゅうしんぐら", "chushingura", "tyuusingura")],
)
def test_kana_and_each_romanisation_sound_alike(spellings):
    (spoken,) = {sound(fold(spelling)) for spelling in spellings}
    assert spoken


def test_kanji_has_no_sound():
    assert sound("東海道") == ""
