"""Charts of the work done at a desk, and of how often suggestions are really accepted."""

from collections import defaultdict
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db.models import Count, F, Q
from django.db.models.functions import Floor, TruncDate
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _

from workbench.charts import Bar, BarChart, Chart, LineChart
from workbench.versions.learners import Activity

DAYS = 90
CONFIDENCE_BANDS = 5


def activity_charts(activity: Activity) -> list[Chart]:
    """The last `DAYS` days. Empty when nobody has worked in them."""
    recent = Q(created_at__gte=timezone.now() - timedelta(DAYS))
    by_day = activity.reviewed.filter(recent).order_by().values_list(TruncDate("created_at"))
    today = timezone.localdate()
    reviewed = {(day - today).days: cases for day, cases in by_day.annotate(Count("case", distinct=True))}
    if not reviewed:
        return []
    line = [(day, reviewed.get(day, 0)) for day in range(min(*reviewed, -10), 1)]
    charts: list[Chart] = [
        LineChart(
            activity.reviewed_label,
            _("Each day"),
            _("Day"),
            {activity.reviewed_label: line},
            write_x=lambda day: format_date(today + timedelta(day), "j M"),
        )
    ]

    groups = activity.verdicts.filter(recent).order_by()
    groups = groups.values("source", "model_version", band=Floor(F("score") * CONFIDENCE_BANDS))
    counted = list(groups.annotate(shown=Count("pk"), taken=Count("pk", filter=Q(accepted=True))))
    for group in counted:
        if group["band"] is not None:  # a score of exactly 1 belongs to the top band
            group["band"] = min(int(group["band"]), CONFIDENCE_BANDS - 1)

    def acceptance(title: str, column: str, label: Callable[[Any], str]) -> None:
        totals: dict[Any, list[int]] = defaultdict(lambda: [0, 0])
        for group in counted:
            if group[column] not in (None, ""):
                totals[group[column]][0] += group["taken"]
                totals[group[column]][1] += group["shown"]
        bars = [Bar(f"{label(key)} (n = {shown:,})", taken / shown) for key, (taken, shown) in sorted(totals.items())]
        if bars:
            charts.append(BarChart(title, _("Accepted"), bars, write="{:.0%}".format))

    width = 100 // CONFIDENCE_BANDS
    acceptance(_("Acceptance by source"), "source", lambda source: activity.sources.get(source, source))
    acceptance(_("Acceptance by confidence"), "band", lambda band: f"{band * width}–{(band + 1) * width}%")
    acceptance(_("Acceptance by model version"), "model_version", lambda version: _("Version %d") % version)
    return charts
