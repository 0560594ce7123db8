"""A working address for every route. The benchmark times them, and tests cross them with every role."""

import random
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

from django.conf import settings
from django.core.files.base import ContentFile
from django.test import Client
from django.urls import URLPattern, URLResolver, get_resolver, reverse

from archivequery.desk import decisions
from archivequery.desk.suggestions import suggest
from archivequery.models import Archive, Decision, HarvestSource
from ebooktags.decisions import tags
from ebooktags.exports.verbs import export_now, plan_export
from ebooktags.models import Book, Campaign, RetailerProfile
from ebooktags.search import BookFilter
from ebooktags.suggesting.suggestions import Asking, present_model, suggest_for_stored
from ebooktags.vocabulary.changes import rename
from workbench.api.tokens import issue_token
from workbench.experiments.verbs import cancel_experiment, launch_experiment
from workbench.imports.verbs import upload
from workbench.jobs.execution import run_queued
from workbench.models import Experiment, Import, Job, ModelVersion, Role, User


def routes(patterns: Any = None, prefix: str = "", inherited: tuple[str, ...] = ()) -> Iterator[tuple[str, list[str]]]:
    """Each route's full name, and the names of its parameters."""
    for route in patterns or get_resolver().url_patterns:
        parameters = (*inherited, *route.pattern.regex.groupindex)
        if isinstance(route, URLResolver):
            yield from routes(
                route.url_patterns, f"{prefix}{route.namespace}:" if route.namespace else prefix, parameters
            )
        elif isinstance(route, URLPattern):
            yield f"{prefix}{route.name}", list(parameters)


def furnish(admin: User, text: str = "furnishing") -> dict[str, str]:
    """Give an installation that has books, clicks and both models one of everything else, named after `text`.

    Returns each route's address, by name.
    """
    archive, book = Archive.objects.earliest("pk"), Book.objects.earliest("pk")
    query = archive.queries.order_by("-traffic").values_list("text", flat=True)[0]
    item, word = archive.items.earliest("pk"), book.title.split()[0]
    batch = tags.accept_together(book, {f"{text} {number}": tags.UNRECORDED for number in (1, 2)}, admin)
    tag, target = (decision.tag for decision in batch.decisions.all())
    decision = tags.reject(book, f"{text} 3", admin)
    decisions.approve(archive, admin, query, item.title)
    if not (experiment := Experiment.objects.first()):
        cancel_experiment(experiment := launch_experiment("tags", "", admin), admin)
    issue_token(admin, text, Role.ADMIN)
    version = ModelVersion.objects.filter(learner="tags").latest("pk")
    values = {
        "batch_id": batch.pk,
        "book_id": book.pk,
        "campaign_id": Campaign.objects.create(name=text).pk,
        "change_id": rename(tag, f"{text} 4", admin).pk,
        "decision_id": decision.pk,
        "experiment_id": experiment.pk,
        "export_id": export_now(plan_export("csv", BookFilter(q=book.title))).pk,
        "file_name": "accuracy.csv",
        "file_type": "csv",
        "import_id": Import.objects.filter(desk="books").earliest("pk").pk,
        "job_id": version.job_id,
        "kind": "books",
        "model": "tags",
        "profile_id": RetailerProfile.objects.create(name=text, slug=f"furnishing-{batch.pk}", size=100).pk,
        "project_id": "tags",
        "slug": archive.slug,
        "source_id": HarvestSource.objects.create(archive=archive, protocol="oai", selection=text).pk,
        "tag_id": tag.pk,
        "target_id": target.pk,
        "token": "forged",
        "token_id": admin.tokens.latest("pk").pk,
        "user_id": admin.pk,
        "version_id": version.pk,
    }
    of_the_archive = {"decision_id": Decision.objects.latest("pk").pk}
    exceptions = {
        "api:undo_query_decision": of_the_archive,
        "archivequery:import_template": {"kind": "items"},
        "archivequery:undo": of_the_archive,
        "ebooktags:facet": {"kind": "category"},
    }
    asked = {"q": query}
    queries = {
        "archivequery:item": {"id": item.identifier},
        "archivequery:save_term": {"term": archive.terms.earliest("pk").text},
        "ebooktags:book_options": {"book": word},
        "ebooktags:complete_tag": {"tag": word[:2]},
    } | dict.fromkeys(["archivequery:query", "archivequery:next_query", "archivequery:preview"], asked)
    queries |= dict.fromkeys(["public:suggestions", "public:opensearch", "api:query", "api:suggest_queries"], asked)

    addresses = {}
    for name, parameters in routes():
        known = values | exceptions.get(name, {})
        addresses[name] = reverse(name, kwargs={key: known[key] for key in parameters}, query=queries.get(name))

    preview = upload(
        "books", "", ContentFile(f"id,title,{text}\n1,{text},{text}\n".encode(), name="preview.csv"), admin
    )
    log = Import.objects.filter(desk="archives").latest("pk")
    queries_version = ModelVersion.objects.filter(learner="queries").latest("pk")
    # The same routes in their other guises.
    return addresses | {
        "workbench:import, preview": preview.get_absolute_url(),
        "workbench:import, clicks": log.get_absolute_url(),
        "workbench:model, queries": reverse("workbench:model", args=[f"queries-{archive.pk}"]),
        "workbench:activity, queries": reverse("workbench:activity", args=[f"queries-{archive.pk}"]),
        "workbench:version, queries": queries_version.get_absolute_url(),
        "ebooktags:queue, search": f"{addresses['ebooktags:queue']}?{urlencode({'q': word})}",
        "ebooktags:queue, filter": f"{addresses['ebooktags:queue']}?{urlencode({'publisher': book.publisher})}",
        "ebooktags:vocabulary, search": f"{addresses['ebooktags:vocabulary']}?{urlencode({'q': word[:3]})}",
        "archivequery:items, search": f"{addresses['archivequery:items']}?{urlencode(asked)}",
    }


def furnish_for_timing(cases: int = 41) -> dict[str, Any]:
    """Addresses, credentials, and books and queries from across the data with suggestions to decide on."""
    for job in Job.objects.active():  # the curators' queue, which training leaves to a worker
        run_queued(job.pk)
    name, client = f"benchmark {uuid4().hex[:8]}", Client()
    client.force_login(admin := User.objects.create_user(name, role=Role.ADMIN), settings.AUTHENTICATION_BACKENDS[-1])

    archive, chance = Archive.objects.get(), random.Random(0)
    books = chance.sample(list(Book.objects.values_list("pk", flat=True)), 3 * cases)
    offers = suggest_for_stored(books, Asking(), present_model()[0])
    frequent = archive.queries.order_by("-traffic").values_list("text", flat=True)[1 : 4 * cases]
    related = {query: [found.spelling for found in suggest(archive, query).found.suggestions] for query in frequent}
    return {
        "addresses": furnish(admin, name),
        "session": client.session.session_key,
        "token": issue_token(admin, name, Role.ADMIN),
        "books": [(book, [each.tag for each in found]) for book, found in offers.items() if len(found) > 2][:cases],
        "queries": [(query, found) for query, found in related.items() if len(found) > 1][:cases],
    }
