"""The experiments of the archive paper's section 6. Each function is one job's work, and draws the same split.

The paper's protocol gives a model a test item's queries and scores how well it gives them back, so echoing the input
is perfect. The held-out protocol gives it one typed query, and scores it on the others that reached the same items.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import TypedDict

from recommenders.evaluation.metrics import Hits
from recommenders.evaluation.reconstruction import Cutoffs, Reconstruction, at_cutoffs
from recommenders.evaluation.settings import CUTOFFS, DEPTH, LEAST_CASES
from recommenders.evaluation.splits import ClickSplit
from recommenders.evaluation.statistics import Estimate, estimate
from recommenders.queries.algorithms import ALGORITHMS
from recommenders.queries.model import QueryModel
from recommenders.queries.settings import QuerySettings
from recommenders.queries.snapshot import Snapshot
from recommenders.queries.training import model_around, train
from recommenders.text.keys import key
from recommenders.training import Progress, silent

MOST_TYPED_QUERIES = 2000
#: The paper's expert queries have four characters or more.
LONGEST_LAY_QUERY = 3

#: For each example query, its top ten: (suggestion, whether it is relevant).
Examples = dict[str, list[tuple[str, bool]]]


class HeldOut(TypedDict):
    ndcg: Estimate
    cutoffs: Cutoffs


class Ranked(TypedDict):
    """How one algorithm did with typed queries."""

    #: None if too few test items were reached by two queries.
    held_out: HeldOut | None
    examples: Examples


class BaselineResults(TypedDict):
    training_items: int
    test_items: int
    typed_queries: int
    algorithms: dict[str, Ranked]
    #: The list that curators see, in which variants are collapsed and noise is left out.
    shown: Examples


def evaluate_machine(
    snapshot: Snapshot, settings: QuerySettings, queries: Sequence[str] = (), progress: Progress = silent
) -> dict[str, object]:
    """A row of tables 1 and 2: the M-CRBM with the settings' conditional fields, under both protocols.

    Gives a `reconstruction.History` and a `Ranked` in one. Raises `TrainingError`.
    """
    progress(0, "Reading the catalogue")
    split = ClickSplit.of(snapshot, settings.seed)
    trial = Reconstruction(split, settings)
    machine, history = trial.run(lambda share, step: progress(0.05 + 0.8 * share, step))
    progress(0.85, "Scoring the held-out clicks")
    model = model_around(split.training, settings, machine, trial.training.queries)
    related = split.related(MOST_TYPED_QUERIES, settings.seed)
    return {**history, **_ranked(model, "mcrbm", related, example_queries(model, split, queries))}


def evaluate_baselines(
    snapshot: Snapshot, settings: QuerySettings, queries: Sequence[str] = (), progress: Progress = silent
) -> BaselineResults:
    """Every selectable algorithm, trained as a model version is, under the held-out protocol."""
    split = ClickSplit.of(snapshot, settings.seed)
    model = train(split.training, settings, lambda share, step: progress(0.8 * share, step))
    related, examples = split.related(MOST_TYPED_QUERIES, settings.seed), example_queries(model, split, queries)
    algorithms = {}
    for done, name in enumerate(ALGORITHMS):
        progress(0.8 + 0.2 * done / len(ALGORITHMS), "Scoring the held-out clicks")
        algorithms[name] = _ranked(model, name, related, examples)
    shown = {query: [suggestion.query for suggestion in model.suggest(query).suggestions] for query in examples}
    return BaselineResults(
        training_items=len({item for _, item, _ in split.training.clicks}),
        test_items=len(split.test),
        typed_queries=len(related),
        algorithms=algorithms,
        shown={query: judged(model, query, suggestions) for query, suggestions in shown.items()},
    )


def judged(model: QueryModel, query: str, suggestions: Sequence[str]) -> list[tuple[str, bool]]:
    """Table 2's rule: a suggestion is relevant if it occurs with the query in the metadata of one item."""
    found = set(model.find(query))
    return [(suggestion, not found.isdisjoint(model.find(suggestion))) for suggestion in suggestions]


def example_queries(model: QueryModel, split: ClickSplit, chosen: Sequence[str]) -> list[str]:
    """The chosen ones, or else the short and the long query that reached the most items, of those that find any."""
    if chosen:
        return list(dict.fromkeys(map(key, chosen)))
    by_reach = [query for query, _ in Counter(query for query, _, _ in split.training.clicks).most_common()]
    short = (query for query in by_reach if 1 < len(query) <= LONGEST_LAY_QUERY)
    long = (query for query in by_reach if len(query) > LONGEST_LAY_QUERY)
    return [query for candidates in (short, long) for query in islice(filter(model.results, candidates), 1)]


def _ranked(model: QueryModel, algorithm: str, related: dict[str, set[str]], examples: list[str]) -> Ranked:
    def lists(queries: list[str], limit: int) -> list[list[str]]:
        return [[query for query, _ in ranking] for ranking in model.rank(queries, algorithm, limit)]

    held_out = None
    if len(related) >= LEAST_CASES:
        hits = Hits.of(lists(list(related), max(CUTOFFS)), list(related.values()), max(CUTOFFS))
        held_out = HeldOut(ndcg=estimate(hits.ndcg(), model.settings.seed), cutoffs=at_cutoffs(hits))
    tops = zip(examples, lists(examples, DEPTH), strict=True)
    return Ranked(held_out=held_out, examples={query: judged(model, query, top) for query, top in tops})
