"""How much a suggestion would help the person who typed a query."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recommenders.queries.catalogue import Catalogue
from recommenders.queries.log import ClickLog
from recommenders.queries.options import Option, core_of
from recommenders.queries.phrasebook import NUMBERING, Phrasebook
from recommenders.queries.suggestions import Ground, Label
from recommenders.sparse import columns_of
from recommenders.text.expertise import ExpertRule
from recommenders.text.folding import fold
from recommenders.text.japanese import JAPANESE_RUN
from recommenders.text.substrings import common

SAMPLED_ITEMS = 50
#: A query that still finds more than this share of the items hardly narrows the search.
NARROWER_SHARE = 0.9


@dataclass(frozen=True)
class Scales:
    """Weighs options against one query."""

    catalogue: Catalogue
    log: ClickLog
    phrases: Phrasebook
    rule: ExpertRule
    query: str  # What was typed, or what that was taken to mean.
    clicked: np.ndarray  # The items that it reached.

    @cached_property
    def found(self) -> np.ndarray:
        return self.catalogue.index.find(self.query)

    def weigh(self, key: str, rank_score: float, meaning: Ground | None = None) -> Option | None:
        """None if `key` finds nothing. `rank_score` is from 0 to 1."""
        items = self.catalogue.index.find(key)
        if not len(items):
            return None
        folded = fold(key)
        shared = items[self._is_found[items]]
        core = core_of(folded, self._words)
        option = Option(
            key=key,
            core=core,
            items=items,
            shared=shared,
            co_clicked=common(self.clicked, clicked_by(self.log, key)),
            label=Label.SPELLING if meaning else self._label(core_of(folded), len(items), len(shared)),
            expert=self.rule.is_expert(key),
            whole=key in self.phrases.spelling_of,
            extends=all(word in folded for word in self._words),
            meaning=meaning,
        )
        option.worth = self._worth(option, rank_score)
        return option

    def is_idle(self, option: Option) -> bool:
        """Whether it is a bare number, a loose end such as 之内, or a part of the query that finds little more."""
        part = all(word in self._folded for word in fold(option.key).split())
        scrap = not option.whole and (option.core.startswith("の") or bool(NUMBERING.fullmatch(option.key)))
        return not option.meaning and (scrap or (part and len(option.items) < 2 * len(self.found)))

    def shared_series(self, option: Option) -> str:
        """A series that most items of both the query and the option belong to, or ""."""
        series = self.catalogue.usual("series", option.items[:SAMPLED_ITEMS])[0]
        return series if series == self._series else ""

    def _label(self, core: str, results: int, shared: int) -> Label:
        if core == self._core or (self._core in core and results == shared == len(self.found)):
            return Label.SPELLING
        return Label.NARROWER if shared and results < len(self.found) else Label.RELATED

    def _worth(self, option: Option, rank_score: float) -> float:
        linked = max(len(option.shared), len(option.co_clicked))
        support = math.log1p(linked) / math.log1p(max(len(self.found), len(self.clicked), 1))
        # A query that mostly finds other things, such as the archive's commonest artist, changes the subject.
        focus = 0.15 + 0.85 * min(1, linked / len(option.items)) ** 0.5
        worth = (support + 0.5 * rank_score) * focus
        if option.label == Label.NARROWER:
            worth *= 3 if len(option.items) < NARROWER_SHARE * len(self.found) else 1.5
        elif option.label == Label.SPELLING:
            worth *= 3
        worth *= 1.3 if option.expert else 1
        worth *= 2 if option.extends else 1
        # Japanese is written without spaces, so a query with one is two searches and not a name.
        return worth * (1.3 if option.whole else 0.2 if " " in option.key and JAPANESE_RUN.search(option.key) else 1)

    @cached_property
    def _folded(self) -> str:
        return fold(self.query)

    @cached_property
    def _words(self) -> list[str]:
        return self._folded.split()

    @cached_property
    def _core(self) -> str:
        return core_of(self._folded)

    @cached_property
    def _series(self) -> str:
        return self.catalogue.usual("series", self.found[:SAMPLED_ITEMS])[0]

    @cached_property
    def _is_found(self) -> np.ndarray:
        is_found = np.zeros(len(self.catalogue.item_ids), bool)
        is_found[self.found] = True
        return is_found


def clicked_by(log: ClickLog, key: str) -> np.ndarray:
    return columns_of(log.counts, log.numbers[key]) if key in log.numbers else np.empty(0, np.int32)
