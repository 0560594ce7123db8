"""Japanese scripts and pronunciation."""

import re

# The insides of regular-expression character classes.
KANA = "ぁ-ゖゝゞァ-ヺー-ヾ"
KANJI = "々-〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
JAPANESE = KANA + KANJI
JAPANESE_RUN = re.compile(f"[{JAPANESE}]+")
PHONETIC = re.compile("[a-zぁ-ゖー・' -]+")
UNFINISHED_SYLLABLE = re.compile("[b-df-hj-mp-tv-z]+$")
LONG_VOWEL = re.compile("(?<=o)[ou]|(?<=u)u|(?<=n)n")


def bigrams(text: str) -> list[str]:
    """Neighbouring pairs of characters, which stand in for words in text that has no spaces."""
    return [text[start : start + 2] for start in range(len(text) - 1)]


def sound(text: str) -> str:
    """How folded kana or romaji is pronounced, so that とうかいどう, toukaidou and tokaido agree; "" for other text."""
    if not PHONETIC.fullmatch(text):
        return ""
    import jaconv

    # Going through kana settles rival romanisations (si and shi). A half-typed last syllable is dropped.
    kana = jaconv.alphabet2kana(UNFINISHED_SYLLABLE.sub("", text))
    return LONG_VOWEL.sub("", re.sub("[^a-z]", "", jaconv.kana2alphabet(kana)))
