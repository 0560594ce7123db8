"""Texts as arrays of word stems, a batch at a time.

A stem is known by a 64-bit code and a phrase by the sum of its stems' codes, so that matching is array
arithmetic, and "Geometry, Algebraic" meets "algebraic geometry".
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count

import numpy as np
import Stemmer

from recommenders.sparse import ranges
from recommenders.text.compounds import COMPOUNDING_LANGUAGES, SHORTEST_PART, split_compound
from recommenders.text.keys import key
from recommenders.text.stopwords import STOP_WORDS

#: A word, or a mark that ends a phrase.
TOKEN = re.compile(r"[\w\u0300-\u036f]+|[.,;:!?()\[\]\"“”„«»…–—•·|/\n]|--")
#: Longer texts are read up to here.
LONGEST_TEXT = 20_000


def codes(strings: Iterable[str]) -> np.ndarray:
    """A stable code for each string, spread over 64 bits so that sums of codes do not collide."""
    spread = np.fromiter(map(zlib.crc32, map(str.encode, strings)), np.uint64) + np.uint64(1)
    for multiplier in (0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93):
        spread *= np.uint64(multiplier)
        spread ^= spread >> np.uint64(32)
    return spread


@dataclass
class Analyser:
    """The stems, stop words and compounds of one language."""

    language: str
    #: How often the catalogue uses each word that may be part of a compound.
    lexicon: dict[str, int] = field(default_factory=dict)

    @classmethod
    def learn(cls, language: str, texts: Iterable[str]) -> "Analyser":
        if language not in COMPOUNDING_LANGUAGES:
            return cls(language)
        stop_words = STOP_WORDS.get(language, frozenset())
        counts = Counter(chain.from_iterable(TOKEN.findall(text.casefold()) for text in texts))
        usable = (word for word in counts if len(word) >= SHORTEST_PART and word.isalpha() and word not in stop_words)
        return cls(language, {word: counts[word] for word in usable if counts[word] > 1})

    def stem_codes(self, words: list[str]) -> np.ndarray:
        try:
            stemmer = Stemmer.Stemmer(self.language, 0)  # not shared: a stemmer serves one thread
        except (KeyError, UnicodeError):
            return codes(words)
        return codes(stemmer.stemWords(words))


class Words:
    """The content words of some texts, in reading order. `text`, `token`, `word`, `stem` and `clause` run in step."""

    def __init__(self, texts: Sequence[str], analyser: Analyser) -> None:
        self.texts, self.analyser = texts, analyser
        tokens = [TOKEN.findall(text, 0, LONGEST_TEXT) for text in texts]
        numbers: dict[str, int] = defaultdict(count().__next__)
        every_word = np.fromiter(map(numbers.__getitem__, chain.from_iterable(tokens)), np.int32)
        #: Each distinct token as written, and folded.
        self.spellings = list(numbers)
        self.folded = [word.lower() if word.isascii() else key(word) for word in self.spellings]
        is_mark = ~np.fromiter((word[0].isalnum() for word in self.spellings), bool)
        is_stop = np.fromiter(map(STOP_WORDS.get(analyser.language, frozenset()).__contains__, self.folded), bool)
        lengths = np.fromiter(map(len, tokens), np.int64)
        position = np.flatnonzero(~(is_mark | is_stop)[every_word])

        #: Which text each word is in, and which of that text's tokens it is.
        self.text = np.repeat(np.arange(len(texts), dtype=np.int32), lengths)[position]
        self.token = position - (np.cumsum(lengths) - lengths)[self.text]
        #: An index into `spellings`.
        self.word = every_word[position]
        self.distinct_stems = analyser.stem_codes(self.folded)
        self.stem = self.distinct_stems[self.word]
        #: Equal for words with no punctuation between them.
        self.clause = np.cumsum(is_mark[every_word], dtype=np.int32)[position] + self.text

    @cached_property
    def parts(self) -> tuple[np.ndarray, np.ndarray]:
        """The parts of compounds: the index of each part's word, and its stem."""
        lexicon = self.analyser.lexicon
        if not lexicon:
            return np.zeros(0, np.int64), np.zeros(0, np.uint64)
        parts = [split_compound(word, lexicon) if len(word) >= 2 * SHORTEST_PART else () for word in self.folded]
        lengths = np.fromiter(map(len, parts), np.int64)
        stems = self.analyser.stem_codes(list(chain.from_iterable(parts)))
        chosen = ranges((np.cumsum(lengths) - lengths)[self.word], lengths[self.word])
        return np.repeat(np.arange(len(self.word)), lengths[self.word]), stems[chosen]

    def runs(self, length: int) -> tuple[np.ndarray, np.ndarray]:
        """Each run of `length` words within a clause: the index of its first word, and its phrase code."""
        last = max(len(self.stem) - length + 1, 0)
        first = np.flatnonzero(self.clause[:last] == self.clause[length - 1 :])
        total = self.stem[:last].copy()
        for offset in range(1, length):
            total += self.stem[offset : offset + last]
        return first, total[first]

    def phrase_codes(self) -> np.ndarray:
        """The code of each whole text, or 0 for one with no content word."""
        total = np.zeros(len(self.texts), np.uint64)
        np.add.at(total, self.text, self.stem)
        return total

    def token_spans(self, text: int) -> list[tuple[int, int]]:
        return [match.span() for match in TOKEN.finditer(self.texts[text], 0, LONGEST_TEXT)]
