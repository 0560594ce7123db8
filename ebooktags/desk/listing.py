"""Lists whose rows keep their places while the ranking behind them changes.

An editor reads ahead and types ahead, so a row that moved would get the key that was meant for another. The page
therefore posts the tags that it shows. They come back in the same order, with new scores or as decided, and what
has become worth showing is added below.
"""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ebooktags.models import Decision
from ebooktags.suggesting.wording import SOURCES, WordedReason
from recommenders.tags.suggestions import ReasonKind, Suggestion
from recommenders.text.keys import key

#: About this many characters fit under a suggestion.
LINE = 84


@dataclass(frozen=True)
class Outcome:
    accepted: bool
    decision: Decision | None = None
    #: The wording in which an editor accepted it.
    edited: str = ""


@dataclass
class Row:
    tag: str
    #: None once the tag is decided, or has fallen out of the ranking.
    suggestion: Suggestion | None = None
    outcome: Outcome | None = None
    reasons: list[WordedReason] = field(default_factory=list)
    objection: str = ""

    @property
    def id(self) -> str:
        return row_id(self.tag)

    @property
    def brief_reasons(self) -> list[WordedReason]:
        """The strongest reason, and as many others as fit on its line; they name one book at most."""
        brief = self.reasons[:1]
        for reason in self.reasons[1:]:
            shortened = reason._replace(books=reason.books[:1])
            if len(" · ".join(map(str, [*brief, shortened]))) <= LINE:
                brief.append(shortened)
        return brief

    @property
    def score(self) -> str:
        return f"{self.suggestion.score:.4f}" if self.suggestion else ""

    @property
    def searches(self) -> int:
        reasons = self.suggestion.reasons if self.suggestion else ()
        return sum(reason.count for reason in reasons if reason.kind is ReasonKind.SEARCHED)

    @property
    def source_label(self) -> str:
        return str(SOURCES[self.suggestion.source]) if self.suggestion else ""


def row_id(tag: str) -> str:
    return f"{zlib.crc32(key(tag).encode()):x}"


def keep_places(
    shown: Sequence[str], ranking: Sequence[Suggestion], outcomes: Mapping[str, Outcome], wanted: int
) -> list[Row]:
    """The rows that are `shown`, then those of the `wanted` best suggestions that are not among them."""
    suggestions = {key(suggestion.tag): suggestion for suggestion in ranking}
    rows: dict[str, Row] = {}
    for tag in [*shown, *(suggestion.tag for suggestion in ranking[:wanted])]:
        outcome = outcomes.get(key(tag))
        rows.setdefault(key(tag), Row(tag, None if outcome else suggestions.get(key(tag)), outcome))
    return list(rows.values())


def is_out_of_order(rows: Sequence[Row]) -> bool:
    scores = [row.suggestion.score if row.suggestion else 0 for row in rows if not row.outcome]
    return scores != sorted(scores, reverse=True)


def highlighted(text: str, rows: Sequence[Row]) -> list[tuple[str, str]]:
    """The text in pieces, each with the ids of the rows whose reasons point at it."""
    spans = [
        (start, end, row.id)
        for row in rows
        if row.suggestion
        for reason in row.suggestion.reasons
        for start, end in reason.spans
    ]
    cuts = sorted({0, len(text), *(cut for start, end, _id in spans for cut in (start, end))})
    return [
        (text[left:right], " ".join(row for start, end, row in spans if start <= left and right <= end))
        for left, right in pairwise(cuts)
    ]
