"""Spelling, plural and word-order variants of a tag.

The rules are narrower than a stemmer's on purpose: university and universe share a stem, but are two tags.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from recommenders.text.keys import key

_WORD = re.compile(r"[^\W_]+[+#]*")
_ACCENT = re.compile("[\u0300-\u036f]")
_JOINERS = frozenset({"and", "of", "the", "und", "der", "die", "das", "des", "et", "y"})
_IRREGULAR = {
    "children": "child", "childrens": "child", "women": "woman", "womens": "woman", "men": "man", "mice": "mouse",
    "lives": "life", "wives": "wife", "knives": "knife", "thieves": "thief", "analyses": "analysis",
    "crises": "crisis", "matrices": "matrix", "grey": "gray",
}  # fmt: skip
# The final s of these is no plural, or the singular means something else.
_NOT_PLURAL = frozenset(
    {"news", "blues", "aids", "mars", "arms", "goods", "means", "physics", "economics", "politics", "windows"}
)
_SPELLING = (
    (r"(?<=\w{3})our(?=$|s$|ite|ful|al|ism|hood)", "or"),
    (r"(?<=\w{3})([iy])s(?=e[drs]?$|ing|ation)", r"\1z"),
    (r"(?<=\w{2})([tb])re(?=s?$)", r"\1er"),
    (r"ogue(?=s?$)", "og"),
    (r"(?<=\w{2})ell(?=ing|er|ed)", "el"),
    (r"ph(?=ie|is|ot|ant|on)", "f"),
    (r"(?<=\w{4})tial|(?<=\w{4})zial", "tial"),
    (r"ae(?=o|d|m|v|sth)", "e"),
)
_ENGLISH_PLURAL = (
    (r"(?<=\w{2})ies?$", "y"),
    (r"(?<=l)ves$", "f"),
    (r"(?:(?<=ch)|(?<=sh)|(?<=ss)|(?<=\w{3}us)|(?<=\wx)|(?<=\w{3}o))es?$", ""),
    (r"(?<=\w{2}[^su])(?<!si)s$", ""),
)
_GERMAN_UMLAUTS = ((r"([ao])e|(?<![aeq])(u)e", r"\1\2"),)
_GERMAN_PLURAL = ((r"(?<=\w{3}in)nen$", ""), (r"(?<=\w{3}e[lr])n$", ""), (r"(?<=\w{4})(?:en|e)$", ""))
# Most words in -er name a doer (Garten, Gärtner), so only these stems lose it.
_GERMAN_ER_PLURAL = ((r"(?:(?<=buch)|(?<=kind)|(?<=bild)|(?<=land)|(?<=haus)|(?<=mann)|(?<=lied)|(?<=wald))er$", ""),)


def _compiled(*rule_sets: tuple[tuple[str, str], ...]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), replacement) for rules in rule_sets for pattern, replacement in rules]


_RULES = {
    False: _compiled(_SPELLING, _ENGLISH_PLURAL),
    True: _compiled(_GERMAN_UMLAUTS, _SPELLING, _GERMAN_ER_PLURAL, _GERMAN_PLURAL, _ENGLISH_PLURAL),
}


@lru_cache(maxsize=100_000)
def _base_form(word: str, german: bool) -> str:
    if word in _NOT_PLURAL or not word.isalpha():
        return word
    word = _IRREGULAR.get(word, word)
    for pattern, replacement in _RULES[german]:
        word = pattern.sub(replacement, word)
    return word


def plain_words(text: str) -> list[str]:
    """The words of a tag or name, without case, accents, apostrophes or punctuation."""
    folded = text.lower() if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", key(text)))
    return _WORD.findall(unicodedata.normalize("NFC", folded).replace("'", "").replace("’", ""))


def signatures(tag: str, language: str = "") -> set[str]:
    """Two tags are variants when they share a signature: one ignores word order, the other spaces and hyphens."""
    words = plain_words(tag)
    words = [word for word in words if word not in _JOINERS] or words
    if not words:
        return {key(tag)}
    forms = [_base_form(word, language == "de") for word in words]
    if len(words) == 1:
        return {forms[0]}
    if sum(word.isdigit() for word in words) > 1:  # Web 2.0 is neither Web 20 nor Web 0.2
        return {" ".join([*sorted(form for form in forms if not form.isdigit()), *filter(str.isdigit, forms)])}
    return {" ".join(sorted(forms)), _base_form("".join(words), language == "de")}


def variant_groups(tags: Iterable[tuple[str, str]]) -> list[list[str]]:
    """The groups of two or more variants among (tag, language) pairs. Groups and their tags keep the given order."""
    spellings: list[str] = []
    leaders: list[int] = []
    first_with: dict[str, int] = {}

    def leader(index: int) -> int:
        while leaders[index] != index:
            index = leaders[index]
        return index

    for index, (tag, language) in enumerate(tags):
        spellings.append(tag)
        leaders.append(index)
        for signature in signatures(tag, language):
            earlier, later = sorted((leader(first_with.setdefault(signature, index)), leader(index)))
            leaders[later] = earlier
    groups: dict[int, dict[str, None]] = defaultdict(dict)
    for index, tag in enumerate(spellings):
        groups[leader(index)][tag] = None
    return [list(group) for group in groups.values() if len(group) > 1]
