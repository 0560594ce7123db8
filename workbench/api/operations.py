"""An operation is a function that calls one verb, with the role that it needs and the shapes that it takes and gives.

Checking, parsing, serialising and the OpenAPI schema all follow from that declaration.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from rest_framework import parsers
from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.permissions import IsAuthenticated
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer
from rest_framework.views import APIView

from workbench.accounts.roles import require
from workbench.api.access import BearerToken, Throttle
from workbench.api.errors import as_problem
from workbench.api.shapes import BoundedJSON
from workbench.models import Role, User

Asked = dict[str, Any]


class Call(Request):
    """A request as operations get it."""

    user: User


@dataclass(frozen=True)
class Operation:
    """`work` takes the call, then what `query` and `body` made of it, if it has either, then the path's parameters.

    Its result is written as `gives`, unless it is a response (a download) or None (204). Its docstring is its entry
    in the schema.
    """

    work: Callable[..., Any]
    #: None admits every role.
    role: Role | None
    query: type[BaseSerializer] | None = None
    body: type[BaseSerializer] | None = None
    gives: type[BaseSerializer] | BaseSerializer | None = None
    status: int = 200
    parser: type[parsers.BaseParser] = BoundedJSON
    authenticators: Sequence[type[BaseAuthentication]] = (BearerToken, SessionAuthentication)


def operation(role: Role | None, **declared: Any) -> Callable[[Callable[..., Any]], Operation]:
    return partial(Operation, role=role, **declared)


class OperationView(APIView):
    operations: dict[str, Operation]
    permission_classes = [IsAuthenticated]
    throttle_classes = [Throttle]
    renderer_classes = [JSONRenderer]

    def initialize_request(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Request:
        # A method that the route lacks is refused later, once the caller is known.
        self.operation = self.operations.get(str(request.method).lower()) or next(iter(self.operations.values()))
        return super().initialize_request(request, *args, **kwargs)

    def get_authenticators(self) -> list[BaseAuthentication]:
        return [authenticator() for authenticator in self.operation.authenticators]

    def get_parsers(self) -> list[parsers.BaseParser]:
        return [self.operation.parser()]

    def perform_content_negotiation(self, request: Request, force: bool = False) -> tuple[JSONRenderer, str]:
        return JSONRenderer(), JSONRenderer.media_type  # whatever is accepted: a download has a type of its own

    def get_exception_handler(self) -> Any:
        return as_problem

    def perform(self, request: Call, **parameters: Any) -> HttpResponseBase:
        declared = self.operation
        if declared.role:
            require(declared.role, request.user)
        asked = _validated(declared.query, request.query_params) if declared.query else {}
        if declared.body:
            asked |= _validated(declared.body, request.data, partial=request.method == "PATCH")
        result = declared.work(request, *[asked] * bool(declared.query or declared.body), **parameters)
        if isinstance(result, HttpResponseBase):
            return result
        if result is None or declared.gives is None:
            return Response(status=204)
        shape = declared.gives() if isinstance(declared.gives, type) else declared.gives
        return Response(shape.to_representation(result), status=declared.status)


def _validated(shape: type[BaseSerializer], data: Any, **options: Any) -> Asked:
    serializer = shape(data=data, **options)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def view_of(operations: dict[str, Operation]) -> Callable[..., HttpResponseBase]:
    if "get" in operations:
        operations = operations | {"head": operations["get"]}
    members = {"operations": operations, "http_method_names": list(operations)}
    view: Any = type("View", (OperationView,), members | dict.fromkeys(operations, OperationView.perform))
    return view.as_view()
