"""All that the page of one query shows."""

import zlib
from dataclasses import dataclass, replace

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from archivequery.desk.entries import blocked_in, is_undecided
from archivequery.desk.suggestions import Offered
from archivequery.models import Archive, Entry, Item, Verdict
from recommenders.queries.suggestions import Ground, Label, Reason, Suggestion
from recommenders.text.folding import fold

LINKING_ITEMS = 3
LABELS = {
    Label.NARROWER: gettext_lazy("Narrower"),
    Label.RELATED: gettext_lazy("Related"),
    Label.SPELLING: gettext_lazy("Another spelling"),
}


@dataclass(frozen=True)
class Row:
    """A suggestion that awaits a decision."""

    suggestion: Suggestion
    #: The items that link it to the query.
    items: list[Item]
    #: No earlier model offered it when this query was reviewed.
    is_new: bool

    @property
    def id(self) -> int:
        return zlib.crc32(self.suggestion.query.encode())

    @property
    def label(self) -> str:
        return str(LABELS[self.suggestion.label])

    @property
    def reasons(self) -> str:
        return " · ".join(map(in_words, self.suggestion.reasons))


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]
    #: On show before the last training, and left undecided then.
    passed_over: list[Row]
    approved: list[Verdict]
    rejected: list[Verdict]
    #: Folded.
    blocked: set[str]


def sheet_of(archive: Archive, entry: Entry, offered: Offered) -> Sheet:
    verdicts = list(archive.verdicts.filter(folded_query=entry.folded).order_by("position", "pk"))
    decided, blocked = {verdict.folded_suggestion: verdict.is_approved for verdict in verdicts}, blocked_in(archive)
    undecided = {
        folded: replace(s, variants=tuple(v for v in s.variants if is_undecided(fold(v.query), (), decided, blocked)))
        for folded, s in zip(offered.folded, offered.found.suggestions, strict=True)
        if entry.folded not in blocked and is_undecided(folded, (fold(v.query) for v in s.variants), decided, blocked)
    }
    wanted = {identifier for suggestion in undecided.values() for identifier in suggestion.item_ids[:LINKING_ITEMS]}
    found = archive.items.filter(identifier__in=wanted).only("identifier", "title", "image_url")
    items = {item.identifier: item for item in found}
    earlier = {folded for folded, version_id in entry.seen.items() if version_id != offered.version_id}
    rows: list[Row] = []
    passed_over: list[Row] = []
    for folded, suggestion in undecided.items():
        linking = [items[identifier] for identifier in suggestion.item_ids[:LINKING_ITEMS] if identifier in items]
        is_old = folded in earlier
        (passed_over if is_old else rows).append(Row(suggestion, linking, is_new=bool(earlier) and not is_old))
    approved = [verdict for verdict in verdicts if verdict.is_approved]
    return Sheet(rows, passed_over, approved, [verdict for verdict in verdicts if not verdict.is_approved], blocked)


def in_words(reason: Reason) -> str:
    count = reason.count
    match reason.kind:
        case Ground.CLICKS:
            words = ngettext("%(count)s item opened from both", "%(count)s items opened from both", count)
        case Ground.ITEMS:
            words = ngettext("%(count)s item has both", "%(count)s items have both", count)
        case Ground.SERIES:
            words = _("series %(text)s")
        case Ground.ARTIST:
            words = _("artist %(text)s")
        case Ground.SPELLING:
            words = _("spelt like %(text)s")
        case Ground.READING:
            words = _("read as %(text)s")
        case Ground.DICTIONARY:
            words = _("in the dictionary")
        case Ground.APPROVED:
            words = ngettext("approved for %(count)s query", "approved for %(count)s queries", count)
    return words % {"count": intcomma(count), "text": reason.text}
