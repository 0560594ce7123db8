"""The archive paper's own protocol (section 6.2): give the model a test item unmasked, and score what comes back."""

from dataclasses import replace
from itertools import islice
from typing import TypedDict

import numpy as np

from recommenders.evaluation.metrics import Hits
from recommenders.evaluation.settings import CUTOFFS
from recommenders.evaluation.splits import ClickSplit
from recommenders.queries.log import ClickLog, all_items
from recommenders.queries.matrices import best_columns
from recommenders.queries.mcrbm.epoch import Epoch
from recommenders.queries.mcrbm.fitting import fit
from recommenders.queries.mcrbm.inputs import encode_metadata, visible_units
from recommenders.queries.mcrbm.machine import Machine
from recommenders.queries.settings import QuerySettings
from recommenders.training import Progress

MOST_TEST_ITEMS = 5000
#: Reconstructions are dense, so they are made this many cells at a time.
CELLS_AT_ONCE = 5_000_000

#: "precision", "recall" and "f1", each as a mean over the cases at every k of `CUTOFFS`.
Cutoffs = dict[str, list[float]]


class EpochResult(TypedDict):
    #: Equation 17, on training items.
    mse: float
    #: On test items.
    cutoffs: Cutoffs


class History(TypedDict):
    weights: int
    epochs: list[EpochResult]
    #: What simply repeating the model's input scores, the most clicked query first.
    echo: Cutoffs


def at_cutoffs(hits: Hits) -> Cutoffs:
    measures = (hits.precision, hits.recall, hits.f1)
    return {measure.__name__: [float(measure(k).mean()) for k in CUTOFFS] for measure in measures}


class Reconstruction:
    """The training items alone decide the visible units. A test item's query that has none is still one to find."""

    def __init__(self, split: ClickSplit, settings: QuerySettings) -> None:
        self.settings = settings
        tested = dict(islice(split.test.items(), MOST_TEST_ITEMS))
        test_clicks = [(query, item, count) for item, clicks in tested.items() for query, count in clicks.items()]
        whole = replace(split.training, clicks=[*split.training.clicks, *test_clicks])
        items = all_items(whole)
        log = ClickLog.build(whole, items)
        is_test = np.array([item.id in tested for item in items])
        known = log.on_items(~is_test)
        metadata, units = encode_metadata(whole, items, settings), visible_units(known, settings)
        self.training = metadata.with_log(known, units).clicked()
        self.test = metadata.with_log(log, units).rows(np.flatnonzero(is_test))
        self._clicks = [tested[item] for item in self.test.item_ids]

    def run(self, progress: Progress) -> tuple[Machine, History]:
        epochs: list[EpochResult] = []

        def measure(epoch: Epoch, machine: Machine) -> None:
            progress(epoch.number / self.settings.epochs, "Training the M-CRBM")
            epochs.append(EpochResult(mse=epoch.mse, cutoffs=at_cutoffs(self.score(machine))))

        machine = fit(self.training, self.settings, measure)
        weights = sum(tensor.numel() for tensor in machine.parameters.values())
        return machine, History(weights=weights, epochs=epochs, echo=at_cutoffs(self.echo()))

    def score(self, machine: Machine) -> Hits:
        items, units = self.test.visible.shape
        lists = []
        for rows in np.array_split(np.arange(items), min(items, items * units // CELLS_AT_ONCE + 1)):
            best = best_columns(machine.reconstruct(self.test.rows(rows)), max(CUTOFFS))
            lists += [[self.test.queries[unit] for unit in row] for row in best.tolist()]
        return Hits.of(lists, self._clicks, max(CUTOFFS))

    def echo(self) -> Hits:
        lists = [sorted(clicks, key=clicks.__getitem__, reverse=True) for clicks in self._clicks]
        return Hits.of(lists, self._clicks, max(CUTOFFS))
