"""From a ranking to the list that curators and visitors see."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from recommenders.queries.catalogue import GROUP_FIELDS
from recommenders.queries.graph import ClickGraph
from recommenders.queries.meanings import meanings
from recommenders.queries.options import Option, collapse
from recommenders.queries.phrasebook import Phrasebook, is_meaningful
from recommenders.queries.snapshot import Item, Snapshot
from recommenders.queries.speller import Speller
from recommenders.queries.suggestions import Ground, Label, Reason, Suggestion, SuggestionList
from recommenders.queries.verdicts import Verdicts
from recommenders.queries.weighing import SAMPLED_ITEMS, Scales, clicked_by
from recommenders.text.expertise import ExpertRule
from recommenders.text.folding import fold

LINKING_ITEMS = 6
MOST_VARIANTS = 8
PHRASES_PER_PLACE = 6
#: Longer forms of the typed text leave this share of the list to other ways in: stations as well as series.
OTHERS_SHARE = 0.3

Ranking = Sequence[tuple[str, float]]


@dataclass(frozen=True)
class Request:
    typed: str
    results: int
    meant: dict[str, Ground]
    scales: Scales

    @property
    def has_evidence(self) -> bool:
        return len(self.scales.found) + len(self.scales.clicked) > 0


@dataclass(frozen=True)
class Presenter:
    phrases: Phrasebook
    speller: Speller
    verdicts: Verdicts
    mean_length: float
    folded_terms: list[str]

    @classmethod
    def build(cls, snapshot: Snapshot, items: Sequence[Item], graph: ClickGraph) -> Self:
        phrases = Phrasebook.build(items, graph.catalogue)
        results = +Counter(dict(zip(graph.log.queries, graph.probes.results.astype(int).tolist(), strict=True)))
        rule = ExpertRule.fit(graph.log.queries, graph.catalogue.terms)
        speller = Speller.build(items, snapshot.terms, phrases, results)
        return cls(phrases, speller, Verdicts.build(snapshot), rule.mean_length, sorted(rule.folded_terms))

    @cached_property
    def rule(self) -> ExpertRule:
        return ExpertRule(self.mean_length, frozenset(self.folded_terms))

    def understand(self, graph: ClickGraph, query: str) -> Request:
        index, log = graph.catalogue.index, graph.log
        results = len(index.find(query))
        meant = meanings(query, self.speller, index)
        subject = query if results else next(iter(meant), query)
        clicked = np.union1d(clicked_by(log, query), clicked_by(log, subject))
        return Request(query, results, meant, Scales(graph.catalogue, log, self.phrases, self.rule, subject, clicked))

    def present(
        self, request: Request, ranking: Ranking, limit: int, exclude: Collection[str], *, with_phrases: bool
    ) -> SuggestionList:
        query, scales = request.typed, request.scales
        scores = {key: max(0.0, score) / (ranking[0][1] or 1) for key, score in ranking}
        phrases = self.phrases.within(scales.found, PHRASES_PER_PLACE * max(limit, 10)) if with_phrases else []
        options = self._options(scales, query, dict.fromkeys(phrases, 0.0) | scores, request.meant)
        unwanted = self.verdicts.unwanted_for(query) | set(map(fold, exclude))
        # Groups are formed first, or the fragments of a rejected suggestion would come back in its place.
        heads = [head for head in collapse(options, 3 * limit + len(exclude)) if fold(head.key) not in unwanted]
        for head in heads:
            head.variants = [option for option in head.variants if fold(option.key) not in unwanted][:MOST_VARIANTS]
        shown = sorted(_varied(heads, limit), key=_score, reverse=True)
        suggestions = tuple(self._describe(option, scales, query) for option in shown)
        read_as = "" if scales.query == query else scales.query
        return SuggestionList(query, request.results, read_as, not scales.log.queries, suggestions)

    def _options(self, scales: Scales, typed: str, scores: dict[str, float], meant: dict[str, Ground]) -> list[Option]:
        approved = self.verdicts.approved_for(typed)
        # Words that find nothing together may each find something.
        words = [] if len(scales.found) else [word for word in typed.split() if self._is_word(word)]
        options = []
        for key in dict.fromkeys([*meant, *approved, *words, *scores]):
            option = scales.weigh(key, scores.get(key, 0.5), meant.get(key)) if key != typed else None
            if not option or (scales.is_idle(option) and key not in approved):
                continue
            if not (len(option.shared) or len(option.co_clicked) or key in (*meant, *approved, *words)):
                option.series = scales.shared_series(option)
                if not option.series:
                    continue
            option.worth *= self.verdicts.standing(key)
            option.worth += 100 / (1 + list(meant).index(key)) if key in meant else 10 * (key in approved)
            options.append(option)
        return options

    def _is_word(self, word: str) -> bool:
        return word in self._words and is_meaningful(word)

    @cached_property
    def _words(self) -> set[str]:
        return set(self.speller.words)

    def _describe(self, option: Option, scales: Scales, typed: str) -> Suggestion:
        catalogue = scales.catalogue
        linking = list(dict.fromkeys([*option.co_clicked[:LINKING_ITEMS], *option.shared[:LINKING_ITEMS]]))
        return Suggestion(
            query=option.key,
            spelling=self.phrases.spelling_of.get(option.key, option.key),
            score=round(_score(option), 4),
            label=option.label,
            expert=option.expert,
            results=len(option.items),
            item_ids=tuple(catalogue.item_ids[item] for item in (linking or list(option.items))[:LINKING_ITEMS]),
            reasons=self._reasons(option, scales, typed),
            logged=option.key in scales.log.numbers,
            in_catalogue=catalogue.mentions(option.key),
            variants=tuple(self._describe(variant, scales, typed) for variant in option.variants),
        )

    def _reasons(self, option: Option, scales: Scales, typed: str) -> tuple[Reason, ...]:
        reasons = [Reason(option.meaning, text=typed)] if option.meaning else []
        if len(option.co_clicked):
            reasons.append(Reason(Ground.CLICKS, len(option.co_clicked)))
        if len(option.shared) and option.key != scales.query:
            reasons.append(Reason(Ground.ITEMS, len(option.shared)))
            sample = option.shared[:: len(option.shared) // SAMPLED_ITEMS + 1]
            usual = {Ground(field): scales.catalogue.usual(field, sample)[0] for field in GROUP_FIELDS}
            reasons += [Reason(ground, text=value) for ground, value in usual.items() if value]
        if option.series:
            reasons.append(Reason(Ground.SERIES, text=option.series))
        if not option.meaning and (option.extends or option.key in typed):
            reasons.append(Reason(Ground.SPELLING, text=scales.query))
        if fold(option.key) in self.rule.folded_terms:
            reasons.append(Reason(Ground.DICTIONARY))
        if approvals := self.verdicts.approval_counts[option.key]:
            reasons.append(Reason(Ground.APPROVED, approvals))
        return tuple(reasons)


def _varied(options: list[Option], limit: int) -> list[Option]:
    """The best `limit`, unless longer forms of the typed text would crowd out every other narrower option."""
    others = [option for option in options if option.label == Label.NARROWER and not option.extends]
    reserved = others[: int(limit * OTHERS_SHARE)]
    return reserved + [option for option in options if option not in reserved][: limit - len(reserved)]


def _score(option: Option) -> float:
    """What was meant comes first; then narrower before related, and within each expert before lay."""
    focused = option.label == Label.NARROWER or (option.label == Label.SPELLING and option.extends)
    tier = 4 if option.meaning else 2 * focused + option.expert
    return (tier + option.worth / (1 + option.worth)) / 5
