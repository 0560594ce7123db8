"""From a snapshot to a query model.

The signals are built twice. The first time some clicks are hidden, which teaches the fusion and scores it; the second
time, for the model that serves, all are used.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from statistics import fmean
from typing import TYPE_CHECKING, Any

import numpy as np

from recommenders.queries.algorithms import DEFAULT_ALGORITHM
from recommenders.queries.graph import ClickGraph
from recommenders.queries.lesson import Lesson
from recommenders.queries.links import Links, Matcher, learn_links
from recommenders.queries.log import ClickLog, all_items
from recommenders.queries.mcrbm.epoch import Epoch
from recommenders.queries.mcrbm.inputs import Inputs, encode_metadata, visible_units
from recommenders.queries.mcrbm.scorer import Scorer
from recommenders.queries.model import QueryModel
from recommenders.queries.presenter import Presenter
from recommenders.queries.settings import QuerySettings
from recommenders.queries.signals import Evidence
from recommenders.queries.snapshot import Snapshot
from recommenders.queries.teaching import ENOUGH_CASES, Examples, validate
from recommenders.training import Progress, silent

if TYPE_CHECKING:
    from recommenders.queries.mcrbm.machine import Machine

#: Scored on the validation slice beside the default.
BASELINES = ("mcrbm", "shared_clicks", "popularity")


def train(
    snapshot: Snapshot,
    settings: QuerySettings | None = None,
    progress: Progress = silent,
    on_epoch: Callable[[Epoch], None] | None = None,
) -> QueryModel:
    """`on_epoch` hears of the M-CRBM that will serve. Raises `TrainingError`."""
    settings = settings or QuerySettings()
    progress(0, "Reading the catalogue")
    items = all_items(snapshot)
    metadata = encode_metadata(snapshot, items, settings)
    graph = ClickGraph.build(snapshot, items)
    epochs: list[Epoch] = []

    def report(epoch: Epoch) -> None:
        epochs.append(epoch)
        progress(0.1 + 0.25 * epoch.number / settings.epochs, "Training the M-CRBM")
        if on_epoch:
            on_epoch(epoch)

    mcrbm = fit_scorer(metadata, graph.log, settings, report)
    examples, taught = Examples(), []
    for evidence, lesson in lessons(graph, metadata, settings, progress):
        taught = taught or [(evidence, lesson)]
        if lesson.is_reliable:
            examples.add(evidence, lesson)
        if examples.cases >= ENOUGH_CASES or not lesson.is_reliable:
            break
    inner, lesson = taught[0]
    progress(0.8, "Learning the fusion")
    ranker = examples.ranker(settings.seed)
    progress(0.85, "Scoring the validation slice")
    scores = {name: validate(inner, ranker, lesson, name) for name in (DEFAULT_ALGORITHM, *BASELINES)}
    progress(0.92, "Building the model")
    links = Links.build(graph, Matcher.build(graph, mcrbm), inner.links.trees) if inner.links and mcrbm else None
    metrics = _metrics(graph, scores) | {"learned_fusion": bool(ranker), "epochs": list(map(asdict, epochs))}
    presenter = Presenter.build(snapshot, items, graph)
    progress(1, "Building the model")
    return QueryModel(settings, Evidence(graph, mcrbm, links), ranker, presenter, metrics, scores[DEFAULT_ALGORITHM])


def model_around(snapshot: Snapshot, settings: QuerySettings, machine: "Machine", queries: Sequence[str]) -> QueryModel:
    """A model with nothing learnt but `machine`, to rank with the single methods.

    The machine was fitted with these settings on the same items, and `queries` are its `Inputs.queries`.
    """
    items = all_items(snapshot)
    graph = ClickGraph.build(snapshot, items)
    scorer = _scorer(machine, queries, encode_metadata(snapshot, items, settings), graph.log)
    return QueryModel(settings, Evidence(graph, scorer, None), None, Presenter.build(snapshot, items, graph), {}, {})


def lessons(
    graph: ClickGraph, metadata: Inputs, settings: QuerySettings, progress: Progress = silent
) -> Iterator[tuple[Evidence, Lesson]]:
    """Each fold, with the signals as they are without its hidden clicks."""
    trees = None
    for number, lesson in enumerate(Lesson.folds(graph.log, graph.catalogue.item_ids, settings.seed)):

        def report(epoch: Epoch, number: int = number) -> None:
            # Most logs need only the first fold, so each takes half of what is left.
            left = (1 - epoch.number / settings.epochs / 2) / 2**number
            progress(0.8 - 0.45 * left, "Training on part of the clicks, to foresee the rest")

        mcrbm = fit_scorer(metadata, lesson.known, settings, report)
        known, links = graph.with_log(lesson.known), None
        if mcrbm and lesson.foresees_new_items and (trees or not number):
            matcher = Matcher.build(known, mcrbm)
            trees = trees or learn_links(known, matcher, lesson.answers, lesson.is_validation, settings.seed)
            links = Links.build(known, matcher, trees) if trees else None
        yield Evidence(known, mcrbm, links), lesson


def fit_scorer(
    metadata: Inputs, log: ClickLog, settings: QuerySettings, on_epoch: Callable[[Epoch], None]
) -> Scorer | None:
    if not log.counts.nnz:
        return None
    from recommenders.queries.mcrbm.fitting import fit

    inputs = metadata.with_log(log, visible_units(log, settings)).clicked()
    return _scorer(fit(inputs, settings, lambda epoch, _: on_epoch(epoch)), inputs.queries, metadata, log)


def _scorer(machine: "Machine", queries: Sequence[str], metadata: Inputs, log: ClickLog) -> Scorer:
    arrays = {name: tensor.cpu().numpy() for name, tensor in machine.parameters.items()}
    units = np.array([log.numbers.get(query, -1) for query in queries])
    if not (logged := units >= 0).all():
        arrays |= {name: arrays[name][logged] for name in ("weights", "visible_bias")}
        arrays |= {name: arrays[name][:, logged] for name in arrays.keys() & {"direct_weights"}}
    return Scorer(units[logged], metadata.conditions, **arrays)


def _metrics(graph: ClickGraph, scores: dict[str, dict[str, float]]) -> dict[str, Any]:
    means = {name: round(fmean(gains.values()), 4) for name, gains in scores.items() if gains}
    return {
        "ndcg": means.get(DEFAULT_ALGORITHM),
        "ndcg_by_algorithm": means,
        "validation_queries": len(scores[DEFAULT_ALGORITHM]),
        "items": len(graph.catalogue.item_ids),
        "queries": len(graph.log.queries),
        "pairs": graph.log.counts.nnz,
        "clicks": int(graph.log.counts.data.sum(dtype=np.float64)),
    }
