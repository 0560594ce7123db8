"""Other spellings of a typed query, each of which finds items."""

from collections.abc import Iterator
from itertools import islice, product

from recommenders.queries.speller import Speller
from recommenders.queries.suggestions import Ground
from recommenders.text.folding import fold
from recommenders.text.japanese import JAPANESE_RUN, sound
from recommenders.text.substrings import SubstringIndex

MOST_MEANINGS = 3
MOST_WORDS = 8
MOST_TRIES = 30


def meanings(query: str, speller: Speller, index: SubstringIndex) -> dict[str, Ground]:
    """The likeliest first. A query that finds items as it stands is never corrected, only read."""
    finds = len(index.find(query)) > 0
    readings = speller.read(query, partly=not finds or (len(query) > 3 and not query.isascii()))
    readings.sort(key=lambda text: (-len(index.find(text)), bool(sound(fold(text)))))  # Kanji before kana.
    tries = [(text, Ground.READING) for text in readings]
    if not finds and len(query.split()) <= MOST_WORDS:
        tries += islice(_corrections(query, speller, index), MOST_TRIES)
    usable: dict[str, Ground] = {}
    for text, ground in tries:
        if (
            len(usable) < (1 if finds else MOST_MEANINGS)
            and ground in (set(usable.values()) or {ground})
            and len(index.find(text))
        ):
            usable[text] = ground
    return usable


def _corrections(query: str, speller: Speller, index: SubstringIndex) -> Iterator[tuple[str, Ground]]:
    choices, ground = [], Ground.SPELLING
    for word in query.split():
        if len(index.find(word)):
            choices.append([word])
        elif readings := speller.read(word, partly=True):
            choices.append(readings[:MOST_MEANINGS])
            ground = Ground.READING
        else:
            choices.append(speller.correct(word)[:MOST_MEANINGS] or _splits(word, index))
    return ((" ".join(words), ground) for words in product(*choices))


def _splits(word: str, index: SubstringIndex) -> list[str]:
    """Two words typed as one, which is usual in Japanese: 広重東海道."""
    shortest = 2 if JAPANESE_RUN.match(word) else 3
    splits = (f"{word[:cut]} {word[cut:]}" for cut in range(shortest, min(len(word), MOST_TRIES) - shortest + 1))
    return sorted((split for split in splits if len(index.find(split))), key=lambda split: -len(index.find(split)))[:1]
