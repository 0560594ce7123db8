"""What became of a log's lines."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archivequery.logs.rules import LogRules

#: Each line that is not blank has one fate: removed at one of these steps, or a click.
REMOVALS = {
    "bad_lines": gettext_lazy("Lines that cannot be read"),
    "robots": gettext_lazy("Robots"),
    "repeats": gettext_lazy("Lines that another of the files has too"),
    "bursts": gettext_lazy("Bursts of over 50 requests in 10 seconds"),
    "other_requests": gettext_lazy("Other pages, files and failed requests"),
    "other_field": gettext_lazy("Searches in other fields, and items reached by them"),
    "unreadable": gettext_lazy("Queries or ids that cannot be decoded"),
    "searches": gettext_lazy("Keyword searches, kept as traffic"),
    "without_search": gettext_lazy("Items opened without a search"),
}
CLICK_SOURCES = {
    "from_address": gettext_lazy("Query in the item's address"),
    "from_referrer": gettext_lazy("Query in the referrer"),
    "from_last_search": gettext_lazy("The visitor's last search"),
}


class Step(NamedTuple):
    label: str
    removed: int
    left: int


class Funnel:
    def __init__(self, fates: Mapping[str, int] | None = None) -> None:
        self.fates = Counter(fates)

    @property
    def lines(self) -> int:
        return self.fates.total()

    @property
    def clicks(self) -> int:
        return sum(self.fates[source] for source in CLICK_SOURCES)

    def steps(self) -> list[Step]:
        left, steps = self.lines, []
        for fate, label in REMOVALS.items():
            left -= self.fates[fate]
            steps.append(Step(str(label), self.fates[fate], left))
        return steps

    def sources(self) -> list[tuple[str, int]]:
        return [(str(label), self.fates[source]) for source, label in CLICK_SOURCES.items()]

    def advice(self, rules: LogRules) -> list[str]:
        """Why the log gave nothing, or less than it might."""
        advice = [] if self.clicks else [self._why_no_clicks(rules)]
        if self.fates["unreadable"]:
            advice.append(
                _(
                    "Requests whose query or id is not %(encoding)s text, or is too long: %(count)d. "
                    "If the site uses another encoding, such as Shift_JIS, choose it and import the log again."
                )
                % {"count": self.fates["unreadable"], "encoding": rules.encoding}
            )
        return advice

    def _why_no_clicks(self, rules: LogRules) -> str:
        names = {"parameter": ", ".join(rules.search_params), "address": ", ".join(rules.item_urls)}
        if sum(self.fates[fate] for fate in ("bad_lines", "robots", "repeats", "bursts")) == self.lines:
            return _("No clicks: every request came from a robot, had no agent or was part of a burst.")
        if not self.fates["searches"] + self.fates["unreadable"]:
            return (
                _(
                    "No clicks: no request has the search parameter “%(parameter)s”. "
                    "Either the log has no site search, or the parameter has another name."
                )
                % names
            )
        if not self.fates["without_search"]:
            return _("No clicks: no keyword search led to an address like “%(address)s”.") % names
        return _("No clicks: items were opened, but none after a keyword search.")
