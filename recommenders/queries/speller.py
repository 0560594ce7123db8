"""What a misspelt, half-typed, kana or romaji query may mean."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Self

from rapidfuzz import process
from rapidfuzz.distance import OSA

from recommenders.queries.phrasebook import GLOSS, Phrasebook
from recommenders.queries.snapshot import Item, Term
from recommenders.text.folding import fold
from recommenders.text.japanese import JAPANESE_RUN, sound
from recommenders.text.keys import key
from recommenders.text.substrings import SubstringIndex
from recommenders.text.tokenizer import Tokenizer

#: A field that holds the reading of the title or, as in `artist_reading`, of another field.
READING_FIELD = re.compile(r"(?:(.+?)[ _-]?)?(?:reading|yomi|kana|romaji|読み|よみ|ヨミ|ふりがな|フリガナ)", re.I)
SHORTEST_PARTIAL_SOUND = 4
MOST_READINGS = 20
LONGEST_PART = 12
#: A three-character Japanese word has many unrelated neighbours, so only words this common correct one.
WELL_KNOWN = 5


@dataclass(frozen=True)
class Speller:
    words: list[str]  # Keys that find items, commonest first.
    folded: list[str]
    frequencies: list[int]
    readings: list[list[str]]  # Pairs of a sound and a key, shortest first.
    sounds: SubstringIndex  # Of `readings`, each as "^sound$".

    @classmethod
    def build(cls, items: Sequence[Item], terms: Sequence[Term], phrases: Phrasebook, logged: Counter[str]) -> Self:
        """`logged` has the number of results of each logged query that finds any."""
        values = Counter(value for item in items for value in item.fields.values())
        words_of = cache(Tokenizer().words)
        counts: Counter[str] = Counter()
        for value, count in values.items():
            for chunk in value.split():
                for word in words_of(chunk):
                    counts[word] += count
        counts |= Counter({query: results for query, results in logged.items() if JAPANESE_RUN.fullmatch(query)})
        counts |= Counter({key(term.text): WELL_KNOWN for term in terms if key(term.text) in phrases.spelling_of})
        words = [word for word, _ in counts.most_common()]
        pairs = {(term.reading, term.text) for term in terms} | set(_title_readings(items))
        pairs |= {(reading, text) for value in values for text, reading in GLOSS.findall(value)}
        pairs |= {(word, word) for word in words if len(word) > 1 and JAPANESE_RUN.match(word)}
        sounded = {(spoken, key(text)) for reading, text in pairs if (spoken := sound(fold(reading)))}
        readings = [list(pair) for pair in sorted(sounded, key=lambda pair: (len(pair[0]), pair))]
        index = SubstringIndex.build([f"^{spoken}$" for spoken, _ in readings])
        return cls(words, list(map(fold, words)), [counts[word] for word in words], readings, index)

    def read(self, text: str, *, partly: bool) -> list[str]:
        """The keys that sound like kana or romaji text; failing that, if `partly`, those that begin or contain it."""
        spoken = sound(fold(text)) if self.readings else ""
        partial = [f"^{spoken}", spoken] if partly and len(spoken) >= SHORTEST_PARTIAL_SOUND else []
        # Dropping a half-typed syllable must not turn a foreign word into an exact reading.
        exact = [f"^{spoken}$"] if spoken and (partly or fold(text)[-1] not in "bcdfghjklmpqrstvwxyz") else []
        for pattern in exact + partial:
            keys = dict.fromkeys(self.readings[number][1] for number in self.sounds.find(pattern)[:MOST_READINGS])
            if others := [found for found in keys if fold(found) != fold(text)]:
                return others if pattern in exact else _common_part(others) or others
        return []

    def correct(self, word: str) -> list[str]:
        """The catalogue's words within a typing error or two of this one, nearest and then commonest first."""
        folded = fold(word)
        japanese = bool(JAPANESE_RUN.match(folded))
        if len(folded) < (3 if japanese else 4) or folded.isdigit():
            return []
        errors = 1 if len(folded) < 8 else 2
        near = process.extract(folded, self.folded, scorer=OSA.distance, score_cutoff=errors, limit=20)
        return [
            self.words[number]
            for other, _, number in near
            if len(folded) > 3 or (len(other) >= 3 and other[0] == folded[0] and self.frequencies[number] >= WELL_KNOWN)
        ]


def _common_part(keys: list[str]) -> list[str]:
    """The longest text in kanji that most of these keys contain: 東海道, if "tokaido" begins the reading of each."""
    written = [text[:LONGEST_PART] for text in keys if not sound(fold(text))]
    parts = Counter(
        part
        for text in written
        for part in dict.fromkeys(text[start:end] for start, end in combinations(range(len(text) + 1), 2))
        if len(part) > 1
    )
    shared = [part for part, count in parts.items() if count >= max(2, 0.6 * len(written))]
    return [max(shared, key=len)] if shared else []


def _title_readings(items: Sequence[Item]) -> Iterator[tuple[str, str]]:
    match_of = cache(READING_FIELD.fullmatch)
    for item in items:
        for name, reading in item.fields.items():
            if (match := match_of(name)) and (text := item.fields.get(match[1] or "title")):
                parts = reading.split(), text.split()
                yield from zip(*parts, strict=True) if len(parts[0]) == len(parts[1]) else [(reading, text)]
