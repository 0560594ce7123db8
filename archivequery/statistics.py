"""The figures of the archive paper's section 5.1.2, and how well an archive's clicks and items fit together."""

import operator
from typing import Any

from django.db.models import Count, Sum
from more_itertools import rstrip

from archivequery.models import Archive, Edition


def click_statistics(archive: Archive) -> dict[str, Any]:
    """The live edition's totals with the shares that follow. A share is None where there is nothing to divide."""
    editions = list(archive.editions.filter(is_live=True).order_by("pk").values_list("kind", "statistics"))
    totals = dict(editions).get(Edition.Kind.CLICKS)
    if not totals or not totals["queries"]:
        return {}
    expert = archive.queries.filter(is_expert=True).aggregate(
        queries=Count("*"), traffic=Sum("traffic", default=0), keywords=Sum("expert_keywords", default=0)
    )
    sessions = totals["sessions"]
    # Each edition counted its matches with the other, so the newer one is right.
    matched = editions[-1][1]["matched_items"]
    return totals | {
        "matched_items": matched,
        "matched_share": _share(matched, totals["logged_items"]),
        "abandoned_share": _share(totals["abandoned"], totals["searches"]),
        "expert_share": {name: _share(count, totals[name]) for name, count in expert.items()},
        "session_count": sum(sessions),
        "session_shares": [_share(count, sum(sessions)) for count in rstrip(sessions, operator.not_)],
        "one_query_share": _share(sessions[0], sum(sessions)),
        "three_queries_share": _share(sum(sessions[:3]), sum(sessions)),
    }


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
