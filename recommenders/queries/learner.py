"""Fitting the learnt signals, the M-CRBM and expected clicks, to a log or a part of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from recommenders.queries.graph import ClickGraph
from recommenders.queries.lesson import Lesson
from recommenders.queries.links import LinkExamples, Links
from recommenders.queries.log import ClickLog
from recommenders.queries.mcrbm.epoch import Epoch
from recommenders.queries.mcrbm.inputs import Inputs, visible_units
from recommenders.queries.mcrbm.scorer import Scorer
from recommenders.queries.settings import QuerySettings
from recommenders.queries.signals import Evidence
from recommenders.queries.trees import Trees
from recommenders.training import Progress

if TYPE_CHECKING:
    from recommenders.queries.mcrbm.machine import Machine


@dataclass
class Learner:
    metadata: Inputs
    settings: QuerySettings
    families: list[str]
    link_examples: LinkExamples = field(default_factory=LinkExamples)
    link_trees: Trees | None = None

    def lessons(self, graph: ClickGraph, progress: Progress) -> Iterator[tuple[Evidence, Lesson]]:
        """Each fold, with the signals as they are without its hidden clicks."""

        def report(fold: int, epoch: Epoch) -> None:
            # Most logs need only the first fold, so each takes half of what is left.
            left = (1 - epoch.number / self.settings.epochs / 2) / 2**fold
            progress(0.8 - 0.45 * left, "Training on part of the clicks, to foresee the rest")

        for fold, lesson in enumerate(Lesson.folds(graph.log, graph.catalogue.item_ids, self.settings.seed)):
            known = graph.with_log(lesson.known, lesson.is_open)
            mcrbm = self.mcrbm(lesson.known, partial(report, fold))
            if lesson.foresees_new_items and "expected_clicks" in self.families:
                self.link_examples.add(known, mcrbm, lesson.answers, self.settings.seed)
                if fold == 0:
                    self.link_trees = self.link_examples.trees(self.settings.seed)
            yield self.evidence(known, mcrbm), lesson

    def revise(self) -> None:
        """Learn expected clicks again from all the lessons, where the first alone has served so far."""
        if self.link_trees and self.link_examples.lessons > 1:
            self.link_trees = self.link_examples.trees(self.settings.seed)

    def evidence(self, graph: ClickGraph, mcrbm: Scorer | None) -> Evidence:
        links = Links.build(graph, mcrbm, self.link_trees) if self.link_trees else None
        return Evidence(graph, mcrbm, links, self.families)

    def mcrbm(self, log: ClickLog, on_epoch: Callable[[Epoch], None]) -> Scorer | None:
        if not log.counts.nnz or "mcrbm" not in self.families:
            return None
        from recommenders.queries.mcrbm.fitting import fit

        inputs = self.metadata.with_log(log, visible_units(log, self.settings)).clicked()
        machine = fit(inputs, self.settings, lambda epoch, _: on_epoch(epoch))
        return scorer_of(machine, inputs.queries, self.metadata, log)


def scorer_of(machine: "Machine", queries: Sequence[str], metadata: Inputs, log: ClickLog) -> Scorer:
    """`queries` are the machine's visible units. Those that the log lacks are dropped."""
    arrays = {name: tensor.cpu().numpy() for name, tensor in machine.parameters.items()}
    units = np.array([log.numbers.get(query, -1) for query in queries])
    if not (logged := units >= 0).all():
        arrays |= {name: arrays[name][logged] for name in ("weights", "visible_bias")}
        arrays |= {name: arrays[name][:, logged] for name in arrays.keys() & {"direct_weights"}}
    return Scorer(units[logged], metadata.conditions, **arrays)
