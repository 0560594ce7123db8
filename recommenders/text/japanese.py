"""Japanese scripts."""

# The insides of regular-expression character classes.
KANA = "ぁ-ゖゝゞァ-ヺー-ヾ"
KANJI = "々-〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
JAPANESE = KANA + KANJI


def bigrams(text: str) -> list[str]:
    """Neighbouring pairs of characters, which stand in for words in text that has no spaces."""
    return [text[start : start + 2] for start in range(len(text) - 1)]
