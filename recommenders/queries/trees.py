"""Gradient-boosted trees, kept in LightGBM's text format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

if TYPE_CHECKING:
    from lightgbm import Booster

#: Arrays of one shape, by name.
Features = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Trees:
    names: list[str]
    text: str

    @classmethod
    def fit(
        cls, tables: Sequence[Features], labels: Sequence[np.ndarray], group: list[int] | None = None, **parameters: Any
    ) -> Self:
        """Learn from batches of examples, each with its labels."""
        import lightgbm

        fixed = {"deterministic": True, "force_col_wise": True, "max_bin": 63, "verbose": -1}
        names = [name for name in tables[0] if all(name in table for table in tables)]
        examples = np.concatenate([_table(table, names) for table in tables])
        data = lightgbm.Dataset(examples, np.concatenate(labels, axis=None), group=group)
        return cls(names, lightgbm.train(fixed | parameters, data).model_to_string())

    def predict(self, features: Features) -> np.ndarray:
        shape = features[self.names[0]].shape
        if 0 in shape:
            return np.zeros(shape, np.float32)
        # One thread, as a web server's workers would otherwise fight over the cores.
        scores = self._booster.predict(_table(features, self.names), num_threads=1)
        return np.asarray(scores, np.float32).reshape(shape)

    @cached_property
    def _booster(self) -> "Booster":
        import lightgbm

        return lightgbm.Booster(model_str=self.text)


def _table(features: Features, names: list[str]) -> np.ndarray:
    return np.stack([features[name].ravel() for name in names], dtype=np.float32).T
