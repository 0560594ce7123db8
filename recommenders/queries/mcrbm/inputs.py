"""Items as the vectors of the paper's section 5.1.3."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from scipy.sparse import csr_array, hstack

from recommenders.queries.log import ClickLog, all_items
from recommenders.queries.matrices import row_maxima, transposed
from recommenders.queries.settings import DEFAULT_FIELDS, QuerySettings
from recommenders.queries.snapshot import Item, Snapshot
from recommenders.queries.vocabulary import Vocabulary
from recommenders.sparse import row_lengths, scale_rows
from recommenders.text.folding import fold
from recommenders.text.tokenizer import Tokenizer
from recommenders.training import TrainingError

TOKENISED_FIELDS = {"title", "series"}
LONGEST_NAME = 40  # A longer value of any other field is prose, and is tokenised too.
LARGEST_LAYER = 50_000


@dataclass(frozen=True)
class Inputs:
    """One row for each item."""

    item_ids: list[str]
    queries: list[str]  # What each visible unit stands for.
    visible: csr_array  # items × queries, between 0 and 1
    layers: dict[str, csr_array]  # By field: items × values, binary

    @cached_property
    def conditions(self) -> csr_array:
        """The layers side by side. Stacking D₁, D₂… likewise turns equation 15's sum into one product."""
        return hstack([csr_array((len(self.item_ids), 0), dtype=np.float32), *self.layers.values()], format="csr")

    def rows(self, numbers: np.ndarray) -> "Inputs":
        """These items only, such as one side of a split."""
        layers = {name: layer[numbers] for name, layer in self.layers.items()}
        return Inputs([self.item_ids[number] for number in numbers], self.queries, self.visible[numbers], layers)

    def clicked(self) -> "Inputs":
        """The items that some visible unit's query reached."""
        return self.rows(np.flatnonzero(row_lengths(self.visible)))

    def with_log(self, log: ClickLog, units: np.ndarray) -> "Inputs":
        """The same items, with the log's queries numbered `units` as the visible layer."""
        counts = transposed(log.counts[units])
        # Min-max scaling over the whole vector, whose minimum is 0: an item's only query becomes 1.
        visible = scale_rows(counts, 1 / np.maximum(row_maxima(counts), 1))
        return replace(self, queries=[log.queries[unit] for unit in units], visible=visible)


def encode(snapshot: Snapshot, settings: QuerySettings) -> Inputs:
    """The snapshot's clicked items, ready for `fitting.fit`."""
    items = all_items(snapshot)
    log = ClickLog.build(snapshot, items)
    return encode_metadata(snapshot, items, settings).with_log(log, visible_units(log, settings)).clicked()


def _chosen_fields(snapshot: Snapshot, settings: QuerySettings) -> list[str]:
    filled = snapshot.field_names
    if settings.conditional_fields is None:
        return [name for name in DEFAULT_FIELDS if name in filled]
    if missing := [name for name in settings.conditional_fields if name not in filled]:
        raise TrainingError(f"No item has the field {missing[0]}. The fields are: {', '.join(filled) or 'none'}.")
    return list(settings.conditional_fields)


def visible_units(log: ClickLog, settings: QuerySettings) -> np.ndarray:
    """The numbers of the queries that reached the most items."""
    return np.sort(np.argsort(-log.reach, kind="stable")[: min(settings.visible_units, np.count_nonzero(log.reach))])


def encode_metadata(snapshot: Snapshot, items: Sequence[Item], settings: QuerySettings) -> Inputs:
    """The conditional layers of `all_items(snapshot)`, with no visible units yet."""
    tokenizer = Tokenizer([term.text for term in snapshot.terms], settings.mecab_dictionary)
    layers = {name: _layer(items, name, tokenizer) for name in _chosen_fields(snapshot, settings)}
    return Inputs([item.id for item in items], [], csr_array((len(items), 0), dtype=np.float32), layers)


def _layer(items: Sequence[Item], name: str, tokenizer: Tokenizer) -> csr_array:
    @cache
    def units(cell: str) -> list[str]:
        values = [value for value in map(fold, cell.split(";")) if value]
        if name in TOKENISED_FIELDS or any(len(value) > LONGEST_NAME for value in values):
            return tokenizer.tokens(cell)
        return list(dict.fromkeys(values))

    bags = [units(item.fields.get(name, "")) for item in items]
    # A unit that only one item has can link it to no other.
    return Vocabulary.fit(bags, least=2, most=LARGEST_LAYER).ones(bags)
