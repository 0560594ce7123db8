"""From a snapshot to a query model.

The signals are first built with some clicks hidden, which teaches the fusion and scores it. For the model that serves
they are built from all the clicks.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, replace
from itertools import chain
from statistics import fmean
from typing import TYPE_CHECKING, Any

import numpy as np

from recommenders.queries.algorithms import DEFAULT_ALGORITHM
from recommenders.queries.graph import ClickGraph
from recommenders.queries.learner import Learner, scorer_of
from recommenders.queries.log import all_items
from recommenders.queries.mcrbm.epoch import Epoch
from recommenders.queries.mcrbm.inputs import encode_metadata
from recommenders.queries.model import QueryModel
from recommenders.queries.presenter import Presenter
from recommenders.queries.settings import QuerySettings
from recommenders.queries.signals import FAMILIES, Evidence
from recommenders.queries.snapshot import Snapshot
from recommenders.queries.teaching import Examples, validate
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
    families: Collection[str] = tuple(FAMILIES),
) -> QueryModel:
    """`on_epoch` hears of the M-CRBM that will serve. Fewer `families` of signals make an ablation."""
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

    learner = Learner(metadata, settings, list(families))
    mcrbm = learner.mcrbm(graph.log, report)
    examples, lessons = Examples(), learner.lessons(graph, progress)
    taught, first = next(lessons)
    for evidence, lesson in chain([(taught, first)], lessons):
        if lesson.is_reliable:
            examples.add(evidence, lesson)
        if examples.are_enough or not lesson.is_reliable:
            break
    progress(0.8, "Learning the fusion")
    ranker = examples.ranker(settings.seed)
    learner.revise()
    progress(0.85, "Scoring the validation slice")
    # Every item without a known click is open, so that nothing tells which ones the slice holds.
    inner = learner.evidence(replace(taught.graph, is_open=~first.known.is_clicked), taught.mcrbm)
    scores = {name: validate(inner, ranker, first, name) for name in (DEFAULT_ALGORITHM, *BASELINES)}
    progress(0.92, "Building the model")
    evidence = replace(learner.evidence(graph, mcrbm), graph=graph.for_serving())
    metrics = _metrics(graph, scores) | {"learned_fusion": bool(ranker), "epochs": list(map(asdict, epochs))}
    presenter = Presenter.build(snapshot, items, graph)
    progress(1, "Building the model")
    return QueryModel(settings, evidence, ranker, presenter, metrics, scores[DEFAULT_ALGORITHM])


def model_around(snapshot: Snapshot, settings: QuerySettings, machine: "Machine", queries: Sequence[str]) -> QueryModel:
    """A model with nothing learnt but `machine`, to rank with the single methods.

    The machine was fitted with these settings on the same items, and `queries` are its `Inputs.queries`.
    """
    items = all_items(snapshot)
    graph = ClickGraph.build(snapshot, items)
    scorer = scorer_of(machine, queries, encode_metadata(snapshot, items, settings), graph.log)
    evidence = Evidence(graph, scorer, None, list(FAMILIES))
    return QueryModel(settings, evidence, None, Presenter.build(snapshot, items, graph), {}, {})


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
