"""The vocabulary's pages. A change leads back to the page that it was made on, which offers to undo it."""

from typing import Any

from django.db.models import Prefetch, QuerySet, prefetch_related_objects
from django.db.models.fields.json import KT
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST, require_safe

from ebooktags.models import Tag, VocabularyChange
from ebooktags.vocabulary import changes as verbs
from ebooktags.vocabulary.lookup import completions, tag_for, tags_in_use
from ebooktags.vocabulary.variants import is_stale, last_search, look_for_variants, open_pairs, with_tags
from workbench.accounts.roles import SignedInRequest, for_editors
from workbench.models import Job
from workbench.paging import page_of

Action = VocabularyChange.Action


@for_editors
@require_safe
def tags(request: SignedInRequest) -> HttpResponse:
    page = page_of(tags_in_use(request.GET.get("q", "")), request)
    prefetch_related_objects(page.rows, Prefetch("aliases", to_attr="other_spellings"))
    return _show(request, "tags", {"page": page})


@for_editors
@require_safe
def complete(request: SignedInRequest) -> HttpResponse:
    found = completions(request.GET.get("tag", ""))
    options = [(tag.merged_into or tag, tag.display if tag.merged_into else f"{tag.use_count:,}") for tag in found]
    return render(request, "ebooktags/desk/options.html", {"options": options})


@for_editors
@require_safe
def variants(request: SignedInRequest) -> HttpResponse:
    search = last_search()
    context: dict[str, Any] = {"job": search, "is_due": search is None or (not search.is_active and is_stale(search))}
    if search and search.state == Job.State.DONE:
        pairs = open_pairs(search)
        page = page_of(pairs, request)
        context |= {"page": page, "pairs": with_tags(page.rows), "total": len(pairs)}
    return _show(request, "variants", context)


@for_editors
@require_safe
def blocked(request: SignedInRequest) -> HttpResponse:
    return _show(request, "blocked", {"page": page_of(Tag.objects.filter(blocked=True).order_by("key"), request)})


@for_editors
@require_safe
def changes(request: SignedInRequest) -> HttpResponse:
    listed = _changes().select_related("user", "undone_by").defer("undone_by__detail")
    return _show(request, "changes", {"page": page_of(listed, request)})


@for_editors
@require_POST
def find_variants(request: SignedInRequest) -> HttpResponse:
    look_for_variants(request.user)
    return redirect("ebooktags:variants")


@for_editors
@require_POST
def rename(request: SignedInRequest, tag_id: int) -> HttpResponse:
    verbs.rename(get_object_or_404(Tag, pk=tag_id), request.POST.get("tag", ""), request.user)
    return _back(request)


@for_editors
@require_POST
def merge(request: SignedInRequest, tag_id: int, target_id: int) -> HttpResponse:
    verbs.merge(get_object_or_404(Tag, pk=tag_id), get_object_or_404(Tag, pk=target_id), request.user)
    return _back(request)


@for_editors
@require_POST
def keep_apart(request: SignedInRequest, tag_id: int, target_id: int) -> HttpResponse:
    verbs.keep_apart(get_object_or_404(Tag, pk=tag_id), get_object_or_404(Tag, pk=target_id), request.user)
    return _back(request)


@for_editors
@require_POST
def block(request: SignedInRequest) -> HttpResponse:
    verbs.block(tag_for(request.POST.get("tag", "")), request.user)
    return _back(request)


@for_editors
@require_POST
def unblock(request: SignedInRequest, tag_id: int) -> HttpResponse:
    verbs.unblock(get_object_or_404(Tag, pk=tag_id), request.user)
    return _back(request)


@for_editors
@require_POST
def undo(request: SignedInRequest, change_id: int) -> HttpResponse:
    verbs.undo_change(get_object_or_404(VocabularyChange, pk=change_id), request.user)
    return _back(request)


def _changes() -> QuerySet[VocabularyChange]:
    """Newest first, without the lists of books that only an undo needs."""
    rows = VocabularyChange.objects.exclude(action=Action.UNDO).select_related("tag", "target").defer("detail")
    return rows.annotate(was=KT("detail__was"), to=KT("detail__to")).order_by("-pk")


def _show(request: SignedInRequest, page: str, context: dict[str, Any]) -> HttpResponse:
    context["last_change"] = _changes().filter(user=request.user, undone_by=None).first()
    return render(request, f"ebooktags/vocabulary/{page}.html", context)


def _back(request: SignedInRequest) -> HttpResponse:
    page = request.headers.get("Referer", "")
    return redirect(page if url_has_allowed_host_and_scheme(page, {request.get_host()}) else "ebooktags:vocabulary")
