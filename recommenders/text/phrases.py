"""Key phrases: the runs of words that best stand for a text."""

from dataclasses import dataclass

import numpy as np

from recommenders.text.keys import tidy
from recommenders.text.stopwords import FILLER_WORDS, VAGUE_WORDS
from recommenders.text.words import Words

LONGEST_PHRASE = 3
_LONGEST_WORD = 40


@dataclass
class Phrases:
    """The distinct phrases of each document, as arrays that run in step."""

    document: np.ndarray
    code: np.ndarray
    #: The index in `Words` where the phrase first occurs, and its number of words.
    first: np.ndarray
    length: np.ndarray
    occurrences: np.ndarray
    #: The share of its occurrences with no content word directly before or after.
    whole: np.ndarray
    #: The share of its occurrences that end in a capitalised word, other than at the start of a clause.
    capitalised: np.ndarray


def find_phrases(words: Words, document_of_text: np.ndarray) -> Phrases:
    """Every run of up to three content words. Texts whose document is -1 are passed over."""
    filler = FILLER_WORDS.get(words.analyser.language, frozenset())
    fit = np.fromiter(
        (2 < len(word) < _LONGEST_WORD and word.isalpha() and word not in filler for word in words.folded), bool
    )
    document = document_of_text[words.text]
    usable = fit[words.word] & (document >= 0)
    same_clause = np.append(False, np.diff(words.clause) == 0)[: len(usable)]
    follows = same_clause & (np.diff(words.token, prepend=0) == 1) & usable & np.roll(usable, 1)
    continues = np.append(follows[1:], False)
    capital = np.fromiter((word[0].isupper() for word in words.spellings), bool)[words.word]
    capital &= same_clause | (words.token > 0) & (np.diff(words.token, prepend=0) > 2)

    starts = np.flatnonzero(usable)
    code = words.stem[starts]
    alone = ~np.fromiter(map(VAGUE_WORDS.__contains__, words.folded), bool)[words.word[starts]]
    found = [(starts[alone], code[alone], np.ones(alone.sum(), np.int64))]
    for extra in range(1, LONGEST_PHRASE):
        goes_on = continues[starts + extra - 1]
        starts = starts[goes_on]
        code = code[goes_on] + words.stem[starts + extra]
        found.append((starts, code, np.full(len(starts), extra + 1)))
    first, code, length = map(np.concatenate, zip(*found, strict=True))
    last = first + length - 1

    _, phrase, occurrences = np.unique(
        code + document[first].astype(np.uint64), return_inverse=True, return_counts=True
    )
    earliest = np.empty(len(occurrences), np.int64)
    earliest[phrase[::-1]] = np.arange(len(phrase))[::-1]
    return Phrases(
        document=document[first[earliest]],
        code=code[earliest],
        first=first[earliest],
        length=length[earliest],
        occurrences=occurrences,
        whole=np.bincount(phrase, ~follows[first] & ~continues[last]) / occurrences,
        capitalised=np.bincount(phrase, capital[last]) / occurrences,
    )


def spell(words: Words, first: int, length: int) -> str:
    """A phrase as it is written, with any hyphens."""
    text = words.text[first]
    spaced = " ".join(words.spellings[word] for word in words.word[first : first + length].tolist())
    if spaced in words.texts[text]:
        return spaced
    spans = words.token_spans(text)
    return tidy(words.texts[text][spans[words.token[first]][0] : spans[words.token[first + length - 1]][1]])
