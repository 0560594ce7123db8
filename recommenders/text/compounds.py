"""Splitting compounds such as Kriminalroman, with no dictionary but the catalogue's own words."""

from collections.abc import Mapping

COMPOUNDING_LANGUAGES = frozenset({"da", "de", "nl", "no", "sv"})
SHORTEST_PART = 4
_LONGEST_WORD = 60
_LINKS = ("s", "n", "en", "es")
# Endings that are words too, but not in Wissenschaft or Mannschaften.
_SUFFIXES = frozenset({"schaft", "schaften", "ische", "ischen", "lich", "liche", "lichen", "ungen", "haft", "chen"})


def split_compound(word: str, lexicon: Mapping[str, int]) -> tuple[str, ...]:
    """The parts of a case-folded word, or nothing. The cut whose two parts are most frequent in `lexicon` wins."""
    if len(word) > _LONGEST_WORD:
        return ()
    best, parts = 0, ("", "")
    for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
        tail = word[cut:]
        if tail not in lexicon or tail in _SUFFIXES:
            continue
        head = word[:cut]
        # Arbeit-s-markt has a link, and Schul-buch has lost the e of Schule.
        for form in (head, head + "e", *(head.removesuffix(link) for link in _LINKS)):
            weight = lexicon.get(form, 0) * lexicon[tail]
            if weight > best:
                best, parts = weight, (form, tail)
    if not best:
        return ()
    return tuple(piece for part in parts for piece in (part, *split_compound(part, lexicon)))
