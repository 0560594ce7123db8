"""Tags and filters that every template has."""

from datetime import timedelta
from typing import Any

from django import template
from django.conf import settings
from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from workbench.charts.kinds import plain
from workbench.imports.importers import IMPORTERS
from workbench.models import Import, Job, ModelVersion, Worker
from workbench.versions.training import lock_of

register = template.Library()

ABBREVIATIONS = {"ndcg": "nDCG@10", "mcrbm": "M-CRBM", "mp": "MP", "sim": "SIM", "hyb": "HYB"}


@register.simple_tag(takes_context=True)
def tab(context: template.Context, url: str, label: str, names: str = "") -> str:
    """A navigation link. It is the current one on its own page, and on those whose URL names are in `names`."""
    request = context["request"]
    name = request.resolver_match.url_name if request.resolver_match else ""
    current = mark_safe(' aria-current="page"') if request.path == url or name in names.split() else ""
    return format_html('<a href="{}"{}>{}</a>', url, current, label)


@register.simple_tag
def is_demo() -> bool:
    return settings.DEMO


@register.simple_tag
def has_worker(queue: str) -> bool:
    return Worker.objects.alive().filter(queue=queue).exists()


@register.inclusion_tag("workbench/parts/model_status.html", takes_context=True)
def model_status(context: template.Context, learner: str, scope: Any = "") -> dict[str, Any]:
    """Says so when there is no model yet, or one is being trained, or training has failed."""
    return {
        "user": context["user"],
        "learner": learner,
        "scope": str(scope),
        "has_model": ModelVersion.objects.lineage(learner, str(scope)).exists(),
        "job": Job.objects.brief().filter(lock=lock_of(learner, str(scope))).order_by("-pk").first(),
    }


@register.filter
def kind_label(source: Import) -> str:
    return IMPORTERS[source.desk].kind_label(source.kind) if source.kind else ""


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None or isinstance(share, str) else f"{share:.0%}"


@register.filter
def confidence(score: float | None) -> str:
    """Rounded down, so that whatever shows as 80% passes a threshold of 80%."""
    return percent(score and int(score * 100 + 1e-9) / 100)


@register.filter
def duration(length: timedelta | None) -> str:
    if not length:
        return ""
    minutes, seconds = divmod(round(length.total_seconds()), 60)
    return _("%(min)d min %(s)d s") % {"min": minutes, "s": seconds} if minutes else _("%d s") % seconds


def _in_words(name: str) -> str:
    words = [ABBREVIATIONS.get(word, word) for word in name.split("_")]
    return " ".join(words if words[0] in ABBREVIATIONS.values() else [capfirst(words[0]) or "", *words[1:]])


@register.filter
def listing(values: Any) -> str:
    """Nested settings or metrics, as nested lists of facts."""
    if isinstance(values, dict):
        facts = ((_in_words(str(name)), listing(value)) for name, value in values.items())
        return format_html('<dl class="facts">{}</dl>', format_html_join("", "<dt>{}</dt><dd>{}</dd>", facts))
    if isinstance(values, list):
        return format_html_join(", ", "{}", ([listing(value)] for value in values)) or "–"
    if isinstance(values, bool):
        return _("yes") if values else _("no")
    return plain(values) if isinstance(values, float) else "–" if values in (None, "") else str(values)
