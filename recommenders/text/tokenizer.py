"""Words of titles and series names, in Japanese too. The curator's dictionary is matched before anything else."""

import os
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from recommenders.text.folding import FOLDS, fold
from recommenders.text.japanese import JAPANESE, JAPANESE_RUN, bigrams
from recommenders.text.keys import key
from recommenders.training import TrainingError

# A run of Japanese script, or a word in any other (with the vowel signs of Indic scripts and Thai).
RUN = re.compile(rf"[{JAPANESE}]+|(?:[^\W_{JAPANESE}]|[\u0900-\u0e4e])+")
PARTICLE = re.compile("[ぁ-ゖノヶ之]|[之の][内図]")


class Tokenizer:
    """Splits text at punctuation, at changes of script and around dictionary terms, longest first.

    `mecab` is the folder of a MeCab dictionary that then splits what is left of Japanese text.
    """

    def __init__(self, terms: Iterable[str] = (), mecab: str = "") -> None:
        self._terms = {term for term in map(fold, terms) if JAPANESE_RUN.fullmatch(term)}
        self._prefixes = {term[:end] for term in self._terms for end in range(1, len(term) + 1)}
        self._morphemes = _mecab(mecab) if mecab else None

    def words(self, text: str) -> list[str]:
        """Words that a person could type, in order and spelt as in `key(text)`: 見立八犬伝 gives 見立 and 八犬伝."""
        words = []
        for run in RUN.findall(key(text)):
            pieces = list(self._split(run)) if JAPANESE_RUN.match(run) else [run]
            words += [piece for piece in pieces if len(pieces) == 1 or not PARTICLE.fullmatch(piece)]
        return words

    def tokens(self, text: str) -> list[str]:
        """Distinct folded features for a model, such that names with a common part share one.

        These are the words, the terms inside them, and without MeCab the character pairs of unknown Japanese words.
        """
        tokens = []
        for word in self.words(text):
            folded = word.translate(FOLDS)
            tokens.append(folded)
            if JAPANESE_RUN.match(folded):
                tokens += [folded[start:end] for start in range(len(folded)) for end in self._term_ends(folded, start)]
                if not self._morphemes and folded not in self._terms:
                    tokens += bigrams(folded)
        return list(dict.fromkeys(tokens))

    def _term_ends(self, folded: str, start: int) -> Iterator[int]:
        for end in range(start + 1, len(folded) + 1):
            if folded[start:end] not in self._prefixes:
                return
            if folded[start:end] in self._terms:
                yield end

    def _split(self, run: str) -> Iterator[str]:
        folded = run.translate(FOLDS)  # Japanese folds character for character, so positions agree.
        done = 0
        for start in range(len(run)):
            if start >= done and (end := max(self._term_ends(folded, start), default=0)):
                yield from self._unknown(run[done:start])
                yield run[start:end]
                done = end
        yield from self._unknown(run[done:])

    def _unknown(self, text: str) -> list[str]:
        if not text:
            return []
        return self._morphemes(text) if self._morphemes else [text]


def _mecab(dictionary: str) -> Callable[[str], list[str]]:
    try:
        import fugashi
    except ImportError as error:
        raise TrainingError(
            "MeCab is not installed. Install headword[mecab], or leave its dictionary blank."
        ) from error
    try:
        tagger = fugashi.GenericTagger(shlex.join(["-r", os.devnull, "-d", str(Path(dictionary).expanduser())]))
    except RuntimeError as error:
        raise TrainingError(f"{dictionary} is not the folder of a MeCab dictionary.") from error
    return lambda text: [morpheme.surface for morpheme in tagger(text)]
