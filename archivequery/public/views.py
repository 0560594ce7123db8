"""The public endpoint. `PublicMiddleware` calls these with no session, user or language."""

import hashlib
import json
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse

from archivequery.models.archives import search_link
from archivequery.public.limits import RateLimit
from archivequery.public.lookup import Published, published_for
from workbench.addresses import client_address

METHODS = "GET, HEAD, OPTIONS"

rate_limit = RateLimit()


@login_not_required
def suggestions(request: HttpRequest, slug: str) -> HttpResponse:
    def body(query: str, published: Published) -> Any:
        links = [{"text": text, "url": search_link(published.search_url, text)} for text in published.suggestions]
        return {"query": query, "suggestions": links}

    return _answer(request, slug, "application/json", body)


@login_not_required
def opensearch(request: HttpRequest, slug: str) -> HttpResponse:
    return _answer(request, slug, "application/x-suggestions+json", lambda query, found: [query, found.suggestions])


def _answer(request: HttpRequest, slug: str, content_type: str, body: Callable[[str, Published], Any]) -> HttpResponse:
    if request.method not in {"GET", "HEAD", "OPTIONS"}:
        return _refusal(405, "This address is read-only.", {"Allow": METHODS})
    limit = settings.PUBLIC_RATE_LIMIT
    if limit and (seconds := rate_limit.seconds_to_wait(client_address(request), limit)):
        return _refusal(429, "Too many requests.", {"Retry-After": str(seconds)})
    query = request.GET.get("q", "")
    if (published := published_for(slug, query)) is None:
        return _refusal(404, "There is no such archive.")

    # A cache may keep the answer, but must ask each time whether it still holds.
    headers = {"Cache-Control": "no-cache", "Vary": "Origin"}
    if (origin := request.META.get("HTTP_ORIGIN")) in published.allowed_origins:
        headers |= {"Access-Control-Allow-Origin": origin, "Access-Control-Expose-Headers": "ETag"}
    if request.method == "OPTIONS":
        headers |= {"Allow": METHODS, "Access-Control-Allow-Headers": "If-None-Match"}
        return HttpResponse(status=204, headers=headers)

    content = json.dumps(body(query, published), ensure_ascii=False).encode()
    headers["ETag"] = f'"{hashlib.blake2b(content, digest_size=12).hexdigest()}"'
    # A proxy that compresses the answer makes the tag a weak one, W/"…", which matches just as well.
    if headers["ETag"] in (known := request.META.get("HTTP_IF_NONE_MATCH", "")) or known == "*":
        return HttpResponse(status=304, content_type=content_type, headers=headers)
    return _json(content, 200, content_type, headers)


def _refusal(status: int, message: str, headers: dict[str, str] | None = None) -> HttpResponse:
    return _json(json.dumps({"error": message}).encode(), status, "application/json", headers or {})


def _json(content: bytes, status: int, content_type: str, headers: dict[str, str]) -> HttpResponse:
    headers["Content-Length"] = str(len(content))
    return HttpResponse(content, status=status, content_type=f"{content_type}; charset=utf-8", headers=headers)
