"""Proposing spelling, plural and word-order variants for merging.

Comparing a large vocabulary takes seconds, so a job does it, and its result holds the proposals.
"""

from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _

from ebooktags.imports import DESK
from ebooktags.models import BookTag, Facet, Tag, VocabularyChange
from ebooktags.vocabulary.lookup import tags_in_use
from recommenders.text.languages import language_code
from recommenders.text.variants import variant_groups
from workbench.jobs.kinds import job_kind
from workbench.jobs.queueing import Order, launch
from workbench.jobs.run import Run
from workbench.models import Import, Job, Role, User

#: One search keeps this many pairs, the most used first. The next search finds the following ones.
KEPT_PAIRS = 3000

Pair = tuple[int, int]


def look_for_variants(user: User) -> Job:
    return launch(Order(variants_job, _("Look for variants of tags"), Role.EDITOR), user)


def last_search() -> Job | None:
    return Job.objects.filter(kind=variants_job.name).order_by("-pk").first()


def is_stale(search: Job) -> bool:
    return Import.objects.filter(desk=DESK, published_at__gt=search.created_at).exists()


def open_pairs(search: Job) -> list[Pair]:
    """A finished search's (variant, commoner tag) ids, without those that editors have settled since."""
    Action = VocabularyChange.Action
    changes = VocabularyChange.objects.filter(created_at__gte=search.created_at, undone_by=None)
    gone = set(changes.filter(action__in=[Action.MERGE, Action.BLOCK]).values_list("tag", flat=True))
    return _not_kept_apart((tag, target) for tag, target in search.result["pairs"] if gone.isdisjoint((tag, target)))


def with_tags(pairs: list[Pair]) -> list[tuple[Tag, Tag]]:
    tags = Tag.objects.in_bulk({pk for pair in pairs for pk in pair})
    return [(tags[tag], tags[target]) for tag, target in pairs if tag in tags and target in tags]


@job_kind("find_variants")
def variants_job(run: Run) -> dict[str, Any]:
    run.progress(0.1, _("Reading the vocabulary"))
    languages = Facet.objects.filter(kind=Facet.Kind.LANGUAGE).values_list("value", flat=True)
    on_german_books = BookTag.objects.filter(book__language__in=[n for n in languages if language_code(n) == "de"])
    german = set(on_german_books.values_list("tag", flat=True).distinct())
    ids = dict(tags_in_use().values_list("display", "pk"))
    run.progress(0.4, _("Comparing tags"))
    groups = variant_groups((display, "de" if pk in german else "") for display, pk in ids.items())
    pairs = _not_kept_apart((ids[variant], ids[commonest]) for commonest, *variants in groups for variant in variants)
    return {"pairs": pairs[:KEPT_PAIRS], "more": len(pairs) > KEPT_PAIRS}


def _not_kept_apart(pairs: Iterable[Pair]) -> list[Pair]:
    kept = VocabularyChange.objects.filter(action=VocabularyChange.Action.KEEP, undone_by=None)
    apart = set(kept.values_list("tag", "target"))
    return [pair for pair in pairs if pair not in apart and pair[::-1] not in apart]
