"""The OpenAPI schema, drawn from the operations' declarations."""

import inspect
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from types import NoneType
from typing import Any, get_args, get_type_hints

from django.http import FileResponse, JsonResponse
from django.urls import URLPattern, URLResolver, get_resolver, path
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse
from rest_framework import serializers

from workbench.api.access import BearerToken, TokenAsPassword
from workbench.api.operations import Operation
from workbench.api.problems import CONTENT_TYPE
from workbench.api.routing import Endpoint
from workbench.api.shapes import Shape, texts

SCHEMES = {BearerToken: "bearer", TokenAsPassword: "basic"}


class Problem(Shape):
    status = serializers.IntegerField()
    title = serializers.CharField()
    detail = serializers.CharField(help_text="The cause, for a person to read.")

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"fields": serializers.DictField(child=texts(), help_text="What is invalid.")}


class OperationSchema(AutoSchema):
    view: Any

    @property
    def declared(self) -> Operation:
        return self.view.operations[self.method.lower()]

    def is_excluded(self) -> bool:
        return self.method == "HEAD"

    def get_operation_id(self) -> str:
        return self.declared.work.__name__

    def get_description(self) -> str:  # type: ignore[override]
        return " ".join((inspect.getdoc(self.declared.work) or "").split())

    def get_tags(self) -> list[str]:
        return [self.declared.work.__module__.rpartition(".")[2]]

    def get_extensions(self) -> dict[str, Any]:
        return {"x-role": str(self.declared.role or "any")}

    def get_auth(self) -> list[dict[str, Any]]:
        return [{name: []} for kind, name in SCHEMES.items() if kind in self.declared.authenticators]

    def get_override_parameters(self) -> list[Any]:
        return [self.declared.query] if self.declared.query else []

    def get_request_serializer(self) -> Any:
        return self.declared.body

    def map_parsers(self) -> list[Any]:
        return [self.declared.parser.media_type]

    def get_response_serializers(self) -> Any:
        returned = get_type_hints(self.declared.work)["return"]
        replies: dict[Any, Any] = {}
        if returned is FileResponse:
            replies[200, "*/*"] = OpenApiResponse(OpenApiTypes.ANY, "A file.")
        elif self.declared.gives or returned is JsonResponse:
            replies[self.declared.status] = self.declared.gives or OpenApiTypes.OBJECT
        if NoneType in (returned, *get_args(returned)):
            replies[204] = OpenApiResponse(None, "It was so already." if replies else "Done.")
        return replies | {("4XX", CONTENT_TYPE): OpenApiResponse(Problem, "Refused.")}

    def _get_serializer(self) -> None:
        """An operation declares a shape for each direction, so there is no single one to guess."""

    def _is_list_view(self, serializer: Any = None) -> bool:
        return isinstance(serializer, serializers.ListSerializer)


@cache
def openapi_schema() -> dict[str, Any]:
    schema = SchemaGenerator(patterns=list(_loaded(get_resolver().url_patterns))).get_schema(public=True)
    schema["info"] = {"title": "Headword", "version": version("headword")}
    schema["components"]["securitySchemes"] = {name: {"type": "http", "scheme": name} for name in SCHEMES.values()}
    return schema


def _loaded(patterns: list[URLPattern | URLResolver], prefix: str = "") -> Iterator[URLPattern]:
    """The API's routes, each with the view that it would load."""
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from _loaded(each.url_patterns, f"{prefix}{each.pattern}")
        elif isinstance(each.callback, Endpoint):
            yield path(f"{prefix}{each.pattern}", each.callback.view)
