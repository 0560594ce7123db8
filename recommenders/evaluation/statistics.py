"""From one value for each case to the figures that are reported."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

RESAMPLES = 1000


class Estimate(NamedTuple):
    """A mean and its 95% interval."""

    mean: float
    low: float
    high: float


def estimate(values: np.ndarray, seed: int) -> Estimate:
    """By the percentile bootstrap. Give it the differences between two algorithms' values to compare them."""
    mean = float(values.mean())
    if np.ptp(values) == 0:
        return Estimate(mean, mean, mean)
    found = stats.bootstrap([values], np.mean, n_resamples=RESAMPLES, method="percentile", rng=seed)
    return Estimate(mean, *map(float, found.confidence_interval))


class Spread(NamedTuple):
    """A box plot. Its whiskers end at the last values within one and a half boxes of the box."""

    low: float
    lower_quartile: float
    median: float
    upper_quartile: float
    high: float
    mean: float


def spread(values: np.ndarray) -> Spread | None:
    """Of the values that are not NaN, if there are any."""
    known = values[~np.isnan(values)]
    if not len(known):
        return None
    lower, median, upper = np.percentile(known, [25, 50, 75])
    reach = 1.5 * (upper - lower)
    inside = np.append(known[(known >= lower - reach) & (known <= upper + reach)], [lower, upper])
    return Spread(*map(float, (inside.min(), lower, median, upper, inside.max(), known.mean())))


class Agreement(NamedTuple):
    tau: float
    p_value: float
    #: How many things were ranked.
    size: int


def rank_agreement(first: Sequence[float], second: Sequence[float]) -> Agreement | None:
    """Kendall's tau-b between two rankings of the same things, unless one of them is all ties."""
    if len(set(first)) < 2 or len(set(second)) < 2:
        return None
    found = stats.kendalltau(first, second)
    return Agreement(float(found.statistic), float(found.pvalue), len(first))
