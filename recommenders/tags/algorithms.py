"""Every tag algorithm by name. To add one, add an entry to `ALGORITHMS`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from recommenders.tags import paper
from recommenders.tags.learned.ranking import LearnedRanking
from recommenders.tags.ranking import Ranking, Request
from recommenders.tags.shelves.batch import Batch

if TYPE_CHECKING:
    from recommenders.tags.model import TagModel

DEFAULT_ALGORITHM = "ranker"
#: How many of each member's tags a hybrid combines.
HYBRID_DEPTH = 30

Rank = Callable[["TagModel", Batch, Request], Ranking]


@dataclass(frozen=True)
class Algorithm:
    label: str
    #: "learned", or the paper's "popularity", "similarity" or "hybrid".
    family: str
    rank: Rank
    #: Whether its scores are probabilities.
    calibrated: bool = False
    #: For a hybrid: one member is chosen from each of these sets, by accuracy on the validation slice.
    choices: tuple[tuple[str, ...], ...] = ()


def rank(name: str, model: "TagModel", batch: Batch, request: Request) -> Any:
    """An algorithm's ranking, computed once for each batch however many others build on it."""
    if (name, request) not in batch.rankings:
        batch.rankings[name, request] = ALGORITHMS[name].rank(model, batch, request)
    return batch.rankings[name, request]


def _both_vocabularies(prefix: str, label: str, family: str, single: Callable[..., Ranking]) -> dict[str, Algorithm]:
    """`single(model, batch, use, depth)` on editors' tags, on search terms, and on the two in turn."""

    def combined(model: "TagModel", batch: Batch, request: Request) -> Ranking:
        members = [rank(f"{prefix}_{use}", model, batch, request) for use in ("editor", "search")]
        return paper.round_robin(members, request.depth)

    def on(use: str) -> Rank:
        return lambda model, batch, request: single(model, batch, use, request.depth)

    return {
        f"{prefix}_editor": Algorithm(f"{label}: editors' tags", family, on("editor")),
        f"{prefix}_search": Algorithm(f"{label}: search terms", family, on("search")),
        f"{prefix}_combined": Algorithm(f"{label}: both", family, combined),
    }


def _popular_by(kind: str) -> dict[str, Algorithm]:
    def single(model: "TagModel", batch: Batch, use: str, depth: int) -> Ranking:
        return paper.most_popular_in_group(batch, use, kind, depth)

    return _both_vocabularies(f"mp_{kind}", f"Most popular by {kind}", "popularity", single)


def _similar_by(field: str) -> dict[str, Algorithm]:
    def single(model: "TagModel", batch: Batch, use: str, depth: int) -> Ranking:
        return paper.most_similar(batch, use, field, model.settings.neighbours, depth)

    return _both_vocabularies(f"sim_{field}", f"Similar {field}", "similarity", single)


def _hybrid(name: str, label: str, *choices: dict[str, Algorithm]) -> dict[str, Algorithm]:
    def combined(model: "TagModel", batch: Batch, request: Request) -> Ranking:
        each = Request(HYBRID_DEPTH, request.readers)
        return paper.cross_source([rank(member, model, batch, each) for member in model.members[name]], request.depth)

    return {name: Algorithm(label, "hybrid", combined, choices=tuple(map(tuple, choices)))}


_OVERALL = _both_vocabularies("mp", "Most popular", "popularity", lambda _, *arguments: paper.most_popular(*arguments))
_AUTHOR, _CATEGORY = _popular_by("author"), _popular_by("category")
_DESCRIPTION, _TITLE = _similar_by("description"), _similar_by("title")

ALGORITHMS: dict[str, Algorithm] = {
    "ranker": Algorithm(
        "Learned ranker",
        "learned",
        lambda model, batch, request: LearnedRanking(model.ranker, batch, request.readers),
        calibrated=True,
    ),
    **_OVERALL,
    **_AUTHOR,
    **_CATEGORY,
    **_DESCRIPTION,
    **_TITLE,
    **_hybrid("hyb_mp", "Hybrid of popularity", _OVERALL, _AUTHOR, _CATEGORY),
    **_hybrid("hyb_sim", "Hybrid of similarity", _DESCRIPTION, _TITLE),
    **_hybrid("hyb_all", "Hybrid of all", _OVERALL, _AUTHOR, _CATEGORY, _DESCRIPTION, _TITLE),
    **_hybrid("hyb_best", "Hybrid of the best two", _OVERALL | _AUTHOR | _CATEGORY, _DESCRIPTION | _TITLE),
}
