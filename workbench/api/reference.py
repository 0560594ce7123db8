"""The page that lists every call. It is drawn from the schema on the server, so it needs no script."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.views.decorators.http import require_safe
from more_itertools import map_reduce

from workbench.api.tokens import bearer_secret, holder_of

Schema = dict[str, Any]
BOUNDS = {
    "minimum": "≥ {}",
    "maximum": "≤ {}",
    "maxLength": "length ≤ {}",
    "maxItems": "items ≤ {}",
    "default": "default {}",
}


@login_not_required
@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated and not holder_of(bearer_secret(request) or ""):
        return redirect_to_login(request.path)
    return render(request, "workbench/api/reference.html", {"calls": _drawn(get_language())})


@cache
def _drawn(language: str) -> str:
    from workbench.api.schema import openapi_schema

    schema = openapi_schema()
    calls = [
        _call(method, path, described, schema["components"]["schemas"])
        for path, methods in schema["paths"].items()
        for method, described in methods.items()
    ]
    return render_to_string("workbench/api/calls.html", {"topics": dict(map_reduce(calls, lambda call: call["topic"]))})


def _call(method: str, path: str, described: Schema, shapes: Schema) -> Schema:
    def fields(message: Schema) -> list[Schema]:
        return [row for content in message.get("content", {}).values() for row in _rows(content["schema"], shapes)]

    asked = [each for each in described.get("parameters", []) if each["in"] == "query"]
    query = {
        "properties": {each["name"]: each["schema"] | {"description": each.get("description")} for each in asked},
        "required": [each["name"] for each in asked if each.get("required")],
    }
    replies = {status: reply for status, reply in described["responses"].items() if status.startswith("2")}
    return {
        "topic": described["tags"][0],
        "method": method.upper(),
        "path": path,
        "description": described["description"],
        "role": described["x-role"],
        "query": list(_rows(query, shapes)),
        "body": fields(described.get("requestBody", {})),
        "body_type": next(iter(described.get("requestBody", {}).get("content", {})), ""),
        "statuses": list(replies),
        "reply": [row for reply in replies.values() for row in fields(reply)],
    }


def _rows(shape: Schema, shapes: Schema, prefix: str = "") -> Iterator[Schema]:
    """A row for each field, nested ones under dotted names."""
    shape = _resolved(shape, shapes)
    if "items" in shape:
        yield from _rows(shape["items"], shapes, f"{prefix}[]")
    for name, field in shape.get("properties", {}).items():
        field, dotted = _resolved(field, shapes), f"{prefix}.{name}".lstrip(".")
        kind = " | ".join(str(choice) for choice in field["enum"] if choice) if "enum" in field else field.get("type")
        bounds = [written.format(field[bound]) for bound, written in BOUNDS.items() if bound in field]
        yield {
            "name": dotted,
            "type": (kind or "JSON") + (" | null" if field.get("nullable") else ""),
            "required": name in shape.get("required", ()),
            "bounds": bounds,
            "description": field.get("description") or "",
        }
        yield from _rows(field, shapes, dotted)


def _resolved(shape: Schema, shapes: Schema) -> Schema:
    name = shape.get("allOf", [shape])[0].get("$ref", "").rpartition("/")[2]
    return shapes.get(name, {}) | shape
