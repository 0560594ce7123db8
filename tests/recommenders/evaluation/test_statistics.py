import numpy as np
import pytest
from scipy import stats

from recommenders.evaluation.statistics import estimate, rank_agreement, spread

VALUES = np.random.default_rng(0).random(400)


def test_the_bootstrap_interval_is_close_to_students():
    interval = stats.ttest_1samp(VALUES, 0).confidence_interval()
    assert estimate(VALUES, 0) == pytest.approx((VALUES.mean(), *interval), abs=0.004)


def test_the_seed_decides_the_interval():
    assert estimate(VALUES, 1) == estimate(VALUES, 1) != estimate(VALUES, 2)


@pytest.mark.parametrize("values", [[0.5], [0.5, 0.5]])
def test_values_that_do_not_vary_have_an_interval_of_no_width(values):
    assert estimate(np.array(values), 0) == (0.5, 0.5, 0.5)


def test_a_box_plots_whiskers_stop_short_of_outliers_and_ignore_missing_values():
    assert spread(np.array([1, 2, 3, 4, 100, np.nan])) == (1, 2, 3, 4, 4, 22)
    assert spread(np.array([np.nan])) is None


def test_kendalls_tau_on_one_swap_among_four():
    # Five of the six pairs agree, and 8 of the 24 orders are at least as extreme.
    assert rank_agreement([1, 2, 3, 4], [1, 2, 4, 3]) == pytest.approx((4 / 6, 8 / 24, 4))


def test_there_is_no_tau_when_everything_ties():
    assert rank_agreement([0, 0, 0], [1, 2, 3]) is None
