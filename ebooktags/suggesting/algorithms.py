"""The algorithms as a page offers them."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from more_itertools import map_reduce

RANKER = "ranker"

_FAMILIES = {
    "learned": gettext_lazy("Recommended"),
    "popularity": gettext_lazy("By popularity"),
    "similarity": gettext_lazy("By similarity"),
    "hybrid": gettext_lazy("Hybrids"),
}


def algorithm_choices() -> list[tuple[str, list[tuple[str, str]]]]:
    """Names and labels, grouped by family."""
    from recommenders.tags.algorithms import ALGORITHMS

    families = map_reduce(ALGORITHMS, lambda name: ALGORITHMS[name].family)
    return [
        (str(_FAMILIES[family]), [(name, _(ALGORITHMS[name].label)) for name in names])
        for family, names in families.items()
    ]
