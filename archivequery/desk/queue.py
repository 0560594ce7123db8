"""The queue of queries, and how much of the search traffic is dealt with."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db import models
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _

from archivequery.models import Archive, Edition, Entry

Status = Entry.Status


class View(models.TextChoices):
    WAITING = "waiting", _("To review")
    NEW = "new", _("New since review")
    PUBLISHED = "published", _("Published")
    NO_EVIDENCE = "no-evidence", _("No evidence")
    BLOCKED = "blocked", _("Blocked")


ENTRIES_OF = {
    View.WAITING: Q(status=Status.WAITING),
    View.NEW: Q(status=Status.NEW),
    View.PUBLISHED: Q(published__isnull=False),
    View.NO_EVIDENCE: Q(status=Status.NO_EVIDENCE),
    View.BLOCKED: Q(status=Status.BLOCKED),
}


@dataclass(frozen=True)
class Queue:
    """A query's weight is what approving for it would add: its searches or, with no log, the items that it finds."""

    archive: Archive

    @cached_property
    def totals(self) -> dict[str, Any]:
        return self.archive.statistics(Edition.Kind.CLICKS)

    @property
    def has_log(self) -> bool:
        return bool(self.totals.get("queries"))

    def rows(self, view: str) -> QuerySet[Any, Any]:
        """Dictionaries of `folded`, `text`, `is_expert` and `weight`: lay queries first, then the heaviest."""
        rows: QuerySet[Any]
        if view == View.WAITING and self.has_log:
            # From the log itself, since only the head of the queue has entries.
            rows = self.archive.queries.exclude(Exists(self._settled.filter(folded=OuterRef("folded"))))
        else:
            rows = self.archive.entries.filter(ENTRIES_OF[View(view)])
        weight = F("traffic") if self.has_log else Coalesce("results", 0)
        return rows.values("folded", "text", "is_expert", weight=weight).order_by("is_expert", "-weight", "folded")

    def next_after(self, entry: Entry, view: str) -> str | None:
        """The query that follows, or at the end the first one that was skipped."""
        others = self.rows(view).exclude(folded=entry.folded)
        logged = self.archive.queries.filter(folded=entry.folded).values_list("is_expert", "traffic").first()
        is_expert, weight = logged or (entry.is_expert, 0 if self.has_log else entry.results or 0)
        lighter = Q(weight__lt=weight) | Q(weight=weight, folded__gt=entry.folded)
        later = others.filter(Q(is_expert__gt=is_expert) | Q(lighter, is_expert=is_expert))
        row = (later.first() if weight else None) or others.first()
        return row and row["text"]

    def counts(self) -> dict[str, int]:
        counts = {view.value: self.archive.entries.filter(ENTRIES_OF[view]).count() for view in View}
        if self.has_log:
            counts[View.WAITING] = self.totals["queries"] - self._settled.filter(traffic__gt=0).count()
        return counts

    def coverage(self) -> float | None:
        """The share of all searches for which visitors get approved suggestions. None with no log."""
        published = self.archive.entries.filter(ENTRIES_OF[View.PUBLISHED])
        return self.share(published.aggregate(all=Sum("traffic", default=0))["all"])

    def share(self, traffic: int) -> float | None:
        return int(traffic) / self.totals["traffic"] if self.has_log else None

    def unanswered(self) -> QuerySet[Any]:
        """Queries after which most visitors opened no item, the most often abandoned first."""
        queries = self.archive.queries.filter(abandoned__gt=0).filter(traffic__lt=2 * F("abandoned"))
        return queries.exclude(folded__in=self.archive.blocked.values("folded")).order_by("-abandoned", "folded")

    def fruitless(self) -> QuerySet[Entry]:
        """The frequent queries that find no item in the catalogue."""
        entries = self.archive.entries.filter(results=0, traffic__gt=0).exclude(status=Status.BLOCKED)
        return entries.order_by("-traffic", "folded")

    @property
    def _settled(self) -> QuerySet[Entry]:
        return self.archive.entries.filter(status__in=[status for status in Status if status != Status.WAITING])
