"""A query weighed as a suggestion, and the collapsing of variants and fragments (the paper's table 3)."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from rapidfuzz.distance import Indel

from recommenders.queries.suggestions import Ground, Label
from recommenders.text.japanese import JAPANESE_RUN
from recommenders.text.substrings import common

NOT_LETTERS = re.compile(r"[\W_]+")
NUMBER = re.compile(r"\d+")
NEARLY_THE_SAME = 0.85
#: Japanese titles write these numerals and particles either way.
SAME_WORD = str.maketrans("拾之乃ゖ", "十ののが")
#: Overlapping texts are one suggestion if this share of the items that either finds is found by both.
SAME_ITEMS = 0.5


@dataclass(eq=False)
class Option:
    key: str
    core: str  # What it adds to the typed query, from `core_of`.
    items: np.ndarray  # The items that it finds.
    shared: np.ndarray  # Those that the typed query finds too.
    co_clicked: np.ndarray  # The items that both queries reached.
    label: Label
    expert: bool
    whole: bool  # A phrase of the catalogue or dictionary, so no fragment.
    extends: bool  # It contains the typed text.
    meaning: Ground | None = None  # Why it is taken for what was typed.
    series: str = ""  # What links it, if no single item does.
    worth: float = 0.0
    variants: list["Option"] = field(default_factory=list)


def core_of(folded: str, typed_words: Iterable[str] = ()) -> str:
    """The letters of the words that were not typed, in a fixed order of words."""
    words = sorted(set(folded.split()).difference(typed_words)) or sorted(folded.split())
    return NOT_LETTERS.sub("", "".join(words)).translate(SAME_WORD) or folded


def collapse(options: list[Option], most: int) -> list[Option]:
    """Up to `most` options, best first, each with the variants that it stands for."""
    groups: list[list[Option]] = []
    for option in sorted(options, key=lambda option: -option.worth):
        group = next((group for group in groups if _belongs(option, group)), None)
        if group is not None:
            group.insert(0 if _completes(option, group[0]) else len(group), option)
        elif len(groups) < most:
            groups.append([option])
    heads: list[Option] = []
    for head, *rest in groups:
        head.worth = max(option.worth for option in (head, *rest))
        # Two fragments need not resemble each other until the phrase that they are part of has joined one.
        if earlier := next((earlier for earlier in heads if are_variants(earlier, head)), None):
            earlier.variants += [head, *rest]
        else:
            head.variants = rest
            heads.append(head)
    return heads


def are_variants(first: Option, second: Option) -> bool:
    if first.core == second.core:
        return True
    short, long = sorted((first.core, second.core), key=len)
    likeness = Indel.normalized_similarity(short, long)
    # One changed letter is a misspelling, but one changed kanji is another name: 行書東海道, 隷書東海道.
    one_word = short in long if JAPANESE_RUN.search(long) else NUMBER.findall(short) == NUMBER.findall(long)
    if likeness >= NEARLY_THE_SAME and one_word:
        return True
    if short not in long and likeness < 0.6:
        return False
    few, many = sorted((len(first.items), len(second.items)))
    if few < SAME_ITEMS * many:
        return False
    both = len(common(first.items, second.items))
    return both >= SAME_ITEMS * (few + many - both)


def _belongs(option: Option, group: list[Option]) -> bool:
    """Whether it is a variant of the group's head, or a fragment of another full phrase in the group."""
    phrases = (member for member in group[1:] if member.whole and option.core in member.core)
    return any(are_variants(member, option) for member in (group[0], *phrases))


def _completes(option: Option, head: Option) -> bool:
    """Whether `option` should lead the group in place of `head`, which is a fragment of it."""
    longer = head.core in option.core and head.core != option.core and " " not in option.key
    as_useful = option.label == head.label or option.label != Label.RELATED
    return not head.whole and not head.meaning and as_useful and (option.whole or longer)
