"""The items' metadata, indexed for matching and for likeness."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from recommenders.queries.matrices import transposed
from recommenders.queries.snapshot import Item, Term
from recommenders.queries.vocabulary import Vocabulary
from recommenders.sparse import best_of_rows
from recommenders.text.folding import fold
from recommenders.text.substrings import SubstringIndex
from recommenders.text.tokenizer import Tokenizer

#: The fields whose shared values are given as reasons.
GROUP_FIELDS = ("series", "artist")
#: A token leads to this many items at most, so that looking for similar items costs the same in any archive.
LONGEST_POSTING = 1000
STEM_LENGTH = 5
LETTERS_OR_DIGITS = re.compile(r"[a-z]+|\d+")
ALPHABETIC = re.compile("[a-z\u0370-\u052f]{3,}")


@dataclass(frozen=True)
class Catalogue:
    item_ids: list[str]
    texts: list[str]  # Folded, with one line for each field.
    groups: dict[str, list[str]]  # Each item's series and artist.
    terms: list[str]
    index: SubstringIndex
    vocabulary: Vocabulary
    vectors: csr_array  # items × tokens

    @classmethod
    def build(cls, items: Sequence[Item], dictionary: Sequence[Term]) -> Self:
        terms = [term.text for term in dictionary]
        tokenizer, folded = Tokenizer(terms), cache(fold)
        tokens = cache(lambda text: _with_stems(tokenizer.tokens(text)))
        texts = ["\n".join(folded(value) for value in item.fields.values() if value) for item in items]
        bags = [dict.fromkeys(token for chunk in text.split() for token in tokens(chunk)) for text in texts]
        vocabulary = Vocabulary.fit(bags)
        groups = {name: [item.fields.get(name, "") for item in items] for name in GROUP_FIELDS}
        ids = [item.id for item in items]
        return cls(ids, texts, groups, terms, SubstringIndex.build(texts), vocabulary, vocabulary.vectors(bags))

    def vectorise(self, texts: Iterable[str]) -> csr_array:
        """Queries in the space of the items' `vectors`."""
        return self.vocabulary.vectors(_with_stems(self._tokenizer.tokens(text)) for text in texts)

    def postings(self, among: np.ndarray) -> csr_array:
        """For each token, the items in which it weighs most, of those where `among` is true (tokens × items)."""
        vectors = self.vectors.multiply(among[:, None]).tocsr()
        vectors.eliminate_zeros()
        return best_of_rows(transposed(vectors), LONGEST_POSTING)

    def mentions(self, text: str) -> bool:
        """Whether the text occurs, word for word, in one field of an item or in a dictionary term."""
        folded = fold(text)
        return bool(folded) and (
            folded in self._dictionary_text or any(folded in self.texts[item] for item in self.index.find(folded))
        )

    def usual(self, field: str, items: np.ndarray) -> tuple[str, int]:
        """The series or artist that at least half of these items have, and how many have it; or ("", 0)."""
        values = self.groups[field]
        value, count = next(iter(Counter(values[item] for item in items.tolist()).most_common(1)), ("", 0))
        return (value, count) if value and 2 * count >= len(items) else ("", 0)

    @cached_property
    def _dictionary_text(self) -> str:
        return "\n".join(map(fold, self.terms))

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(self.terms)


def _with_stems(tokens: list[str]) -> list[str]:
    """Add the beginning of each alphabetic word: a stem that needs no language and survives most misspellings.

    Also add the parts of a word such as 2x4.
    """
    stems = [f"{token.removesuffix('s')[:STEM_LENGTH]}-" for token in tokens if ALPHABETIC.fullmatch(token)]
    parts = [part for token in tokens if token.isascii() for part in LETTERS_OR_DIGITS.findall(token)]
    return list(dict.fromkeys(tokens + parts + stems))
