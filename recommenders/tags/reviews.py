"""Review keywords: the phrases that several of a book's reviewers use."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from recommenders.text.languages import guess_language, language_code
from recommenders.text.phrases import find_phrases, spell
from recommenders.text.stopwords import STOP_WORDS
from recommenders.text.words import Analyser, Words


def review_keywords(reviews: Sequence[str], language: str = "", limit: int = 30) -> list[tuple[str, int]]:
    """The keywords of one book's reviews, best first, each with the number of reviews that use it.

    `language` is the book's. Reviews that are clearly in another language are read in that one.
    """
    reviews = list(dict.fromkeys(reviews))
    usual = language_code(language) or guess_language(" ".join(reviews[:20])) or "en"
    by_language: dict[str, list[str]] = {}
    for review in reviews:
        guess = guess_language(review) if usual in STOP_WORDS else ""
        by_language.setdefault(guess or usual, []).append(review)
    # With three reviews or more, what only one reviewer says is no keyword.
    least = 2 if len(reviews) > 2 else 1
    found = [keyword for code, texts in by_language.items() for keyword in _keywords(texts, code, least)]
    return [(keyword, count) for _, keyword, count in sorted(found, key=lambda entry: (-entry[0], entry[1]))[:limit]]


def _keywords(reviews: list[str], language: str, least: int) -> list[tuple[float, str, int]]:
    words = Words(reviews, Analyser(language))
    found = find_phrases(words, np.arange(len(reviews)))
    _, phrase, reviewers = np.unique(found.code, return_inverse=True, return_counts=True)
    uses: dict[int, list[int]] = {}
    for use in np.flatnonzero(reviewers[phrase] >= least).tolist():
        uses.setdefault(int(phrase[use]), []).append(use)

    keywords = []
    explained: Counter[int] = Counter()
    for of_phrase in sorted(uses.values(), key=lambda same: -found.length[same[0]]):
        first, length = found.first[of_phrase[0]], found.length[of_phrase[0]]
        # Five reviewers who write "time travel" have not also said "travel".
        count = len(of_phrase) - explained[int(found.code[of_phrase[0]])]
        if count < least or (len(of_phrase) == 1 and not found.whole[of_phrase[0]]):
            continue
        stems = words.stem[first : first + length].tolist()
        for start in range(length):
            for end in range(start + 1, length + 1):
                explained[sum(stems[start:end]) % 2**64] += count
        spelling = Counter(spell(words, found.first[use], length) for use in of_phrase).most_common(1)[0][0]
        capitalised = found.capitalised[of_phrase].mean()
        weight = (count + 0.1 * found.occurrences[of_phrase].sum()) * (1.5 if length > 1 else 1) * (1 + capitalised / 2)
        keywords.append(
            (float(weight), spelling if capitalised >= 0.5 or language == "de" else spelling.lower(), len(of_phrase))
        )
    return keywords
