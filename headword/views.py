from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from workbench.accounts.roles import SignedInRequest
from workbench.models import Worker
from workbench.models.jobs import Queue


@require_safe
def home(request: SignedInRequest) -> HttpResponse:
    """Lead each person to their own desk."""
    return redirect("ebooktags:queue" if request.user.edits_books else "archivequery:archives")


@login_not_required
@never_cache
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """The process is alive."""
    return JsonResponse({"alive": True})


@login_not_required
@never_cache
@require_safe
def readiness(request: HttpRequest) -> HttpResponse:
    """Pages can be served. They need the database alone, so the broker and workers are only reported."""
    database = _works(Worker.objects.exists)
    listening = set(Worker.objects.alive().values_list("queue", flat=True)) if database else set()
    report = {"database": database, "broker": _works(_reach_broker), "workers": listening >= set(Queue.values)}
    return JsonResponse(report, status=200 if database else 503)


def _reach_broker() -> None:
    if settings.REDIS_URL:
        import redis

        redis.Redis.from_url(settings.REDIS_URL, socket_timeout=1).ping()


def _works(probe: Callable[[], object]) -> bool:
    try:
        probe()
    except Exception:  # whatever the cause, the answer is no
        return False
    return True
