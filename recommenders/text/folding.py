"""The form in which archive text is compared. It is never stored as a query or shown."""

import unicodedata
from collections.abc import Callable
from functools import cache

from recommenders.text.keys import key

KATAKANA = (*range(0x30A1, 0x30F7), 0x30FD, 0x30FE)
KATAKANA_TO_HIRAGANA = 0x60
# Accents and variation selectors. Voicing marks and the vowel signs of other scripts make different words, so stay.
IGNORED_MARKS = (*range(0x300, 0x370), *range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0))
# Letters whose stroke or ligature Unicode does not decompose.
PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"}
# Forms that are common in names and titles but are not official old kanji, so OpenCC leaves them.
VARIANT_KANJI = {"冨": "富", "髙": "高", "﨑": "崎", "嵜": "崎", "嶋": "島", "嶌": "島", "劔": "剣", "邉": "辺"}


@cache
def _modern_kanji() -> Callable[[str], str]:
    import opencc

    return opencc.OpenCC("t2jp").convert


class _Folds(dict[int, str]):
    """A table for `str.translate` that works out each character when it first meets it."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if unicodedata.name(character, "").startswith("CJK"):
            folded = _modern_kanji()(character)
        else:
            base, *marks = list(unicodedata.normalize("NFD", character))
            accented = marks and all(ord(mark) in IGNORED_MARKS for mark in marks)
            folded = self[ord(base)] if accented else character
        self[code] = folded
        return folded


FOLDS = _Folds(
    {code: chr(code - KATAKANA_TO_HIRAGANA) for code in KATAKANA}
    | dict.fromkeys(IGNORED_MARKS, "")
    | {ord(letter): plain for letter, plain in (PLAIN_LETTERS | VARIANT_KANJI).items()}
)


def fold(text: str) -> str:
    """`text` without differences of width, case, kana, old and new kanji, accents or spacing."""
    text = key(text)
    return text if text.isascii() else " ".join(text.translate(FOLDS).split())
