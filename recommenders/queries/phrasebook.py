"""The phrases of titles, series and the dictionary: what can be suggested although nobody has typed it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from recommenders.queries.catalogue import Catalogue
from recommenders.queries.matrices import best_columns, from_rows, transposed
from recommenders.queries.snapshot import Item
from recommenders.sparse import row_lengths
from recommenders.text.japanese import JAPANESE, KANA
from recommenders.text.keys import key, tidy

PHRASE_FIELDS = ("title", "series")
LONGEST_PHRASE = 60
#: A word and then its reading in brackets, as in 御油（ごゆ）.
GLOSS = re.compile(rf"(?<![{JAPANESE}])([{JAPANESE}]++)[(（]([{KANA}\s]+)[)）]")
#: Brackets and clause marks, and in Japanese text spaces too.
BREAK = re.compile(
    rf"""[「」『』（）()\[\]［］【】〈〉《》<>"“”„«»、。，；;：!?！？|／～〜…―—□■]|[,:](?!\d)|\s[-–/]\s"""
    rf"|(?<=[{JAPANESE}])[\s/]+|[\s/]+(?=[{JAPANESE}])"
)
#: A number, such as that of a print in its series.
NUMBERING = re.compile(r"(?:第|其|no\.?)?[\W\d_〇一二三四五六七八九十拾廿卅百千壱弐参]*[番号図編]?")


def is_meaningful(word: str) -> bool:
    """Whether a word is worth searching for on its own: neither a number nor as short as a particle or article."""
    return len(word) >= (4 if word.isascii() else 2) and not NUMBERING.fullmatch(word)


def phrases_of(value: str) -> Iterator[str]:
    """「東海道五十三次」「十二」「三島　朝霧」 gives 東海道五十三次, 三島 and 朝霧."""
    for part in BREAK.split(GLOSS.sub(r"\1", value)):
        phrase = tidy(part).strip(" .・")
        if 1 < len(phrase) <= LONGEST_PHRASE and not NUMBERING.fullmatch(key(phrase)):
            yield phrase


@dataclass(frozen=True)
class Phrasebook:
    keys: list[str]
    spellings: list[str]
    by_item: csr_array  # items × phrases
    sizes: np.ndarray  # How many items have each phrase.

    @classmethod
    def build(cls, items: Sequence[Item], catalogue: Catalogue) -> Self:
        numbers: dict[str, int] = {}
        spellings: list[str] = []

        def number(phrase: str) -> int:
            if numbers.setdefault(key(phrase), len(numbers)) == len(spellings):
                spellings.append(phrase)
            return numbers[key(phrase)]

        own = cache(lambda value: [number(phrase) for phrase in phrases_of(value)])
        rows = [{n for name in PHRASE_FIELDS for n in own(item.fields.get(name, ""))} for item in items]
        for term in catalogue.terms:
            if len(found := catalogue.index.find(term)):
                term_number = number(tidy(term))
                for item in found:
                    rows[item].add(term_number)
        by_item = from_rows([sorted(row) for row in rows], len(numbers))
        return cls(list(numbers), spellings, by_item, row_lengths(transposed(by_item)))

    def within(self, items: np.ndarray, count: int) -> list[str]:
        """The phrases that are both common among these items and particular to them."""
        shared = np.bincount(self.by_item[items].indices, minlength=len(self.keys))
        present = np.flatnonzero(shared)
        scores = shared[present] * np.sqrt(shared[present] / self.sizes[present])
        return [self.keys[number] for number in present[best_columns(scores[None], count)[0]]]

    @cached_property
    def spelling_of(self) -> dict[str, str]:
        return dict(zip(self.keys, self.spellings, strict=True))
