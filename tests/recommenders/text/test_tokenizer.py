import pytest
import unidic_lite

from recommenders.text.tokenizer import Tokenizer
from recommenders.training import TrainingError


def test_series_share_a_dictionary_term():
    tokenizer = Tokenizer(["八犬伝"])
    assert set(tokenizer.tokens("見立八犬伝")) & set(tokenizer.tokens("里見八犬傳")) == {"八犬伝"}


def test_series_share_tokens_without_any_dictionary():
    assert set(Tokenizer().tokens("見立八犬伝")) & set(Tokenizer().tokens("里見八犬伝")) == {"八犬", "犬伝"}


def test_the_longest_term_is_the_word_and_those_inside_it_are_tokens():
    tokenizer = Tokenizer(["八犬伝", "里見八犬伝"])
    assert tokenizer.words("南総里見八犬伝") == ["南総", "里見八犬伝"]
    assert "八犬伝" in tokenizer.tokens("南総里見八犬伝")


def test_words_keep_their_spelling_and_drop_particles_between_terms():
    assert Tokenizer(["富嶽", "三島"]).words("「冨嶽の三島」 Mt. Fuji") == ["冨嶽", "三島", "mt", "fuji"]


def test_a_folder_that_is_no_mecab_dictionary_is_refused(tmp_path):
    with pytest.raises(TrainingError, match="MeCab"):
        Tokenizer(mecab=str(tmp_path))


def test_mecab_splits_what_the_dictionary_leaves():
    tokenizer = Tokenizer(["八犬伝"], unidic_lite.DICDIR)
    assert tokenizer.words("八犬伝江戸名所") == ["八犬伝", "江戸", "名所"]
