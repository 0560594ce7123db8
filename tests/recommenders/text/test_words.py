import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommenders.text.compounds import split_compound
from recommenders.text.languages import guess_language, language_code
from recommenders.text.words import Analyser, Words


@pytest.mark.parametrize("stated", ["de", "DE", "ger", "deu", "de-AT", "de_CH", " German ", "Deutsch", "ger; eng"])
def test_a_language_has_one_code(stated):
    assert language_code(stated) == "de"


def test_a_language_is_guessed_only_from_enough_text():
    texts = ["Sie ist nicht mehr auf der Insel", "She is no longer on the island", "Elle est dans une île", "Die Hard"]
    assert [guess_language(text) for text in texts] == ["de", "en", "fr", ""]


def test_compounds_split_at_known_words():
    lexicon = dict.fromkeys(["arbeit", "markt", "politik", "schule", "buch", "wissen", "schaft"], 5)
    assert {"arbeit", "markt"} == set(split_compound("arbeitsmarkt", lexicon))
    assert split_compound("schulbuch", lexicon) == ("schule", "buch")
    assert split_compound("wissenschaft", lexicon) == split_compound("marktschreier", lexicon) == ()


def test_a_phrase_has_one_code_whatever_its_inflection_and_order():
    texts = ["Algebraic Geometry", "geometries, of the algebraic", "algebraic topology"]
    first, second, other = Words(texts, Analyser("en")).phrase_codes()
    assert first == second != other


def test_runs_of_words_stop_at_punctuation_and_between_texts():
    starts, _ = Words(["red fox. blue whale", "green frog"], Analyser("en")).runs(2)
    assert starts.tolist() == [0, 2, 4]


@given(st.lists(st.text(max_size=30), max_size=4))
def test_every_word_can_be_found_again_in_its_text(texts):
    words = Words(texts, Analyser("en"))
    for text, token, word in zip(words.text, words.token, words.word, strict=True):
        assert texts[text][slice(*words.token_spans(text)[token])] == words.spellings[word]
