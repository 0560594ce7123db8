"""Routes that name their operations instead of importing them.

Jobs and commands build links, which loads every route. This way only a call to the API loads REST framework.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import URLPattern, path
from django.utils.module_loading import import_string


class Endpoint:
    # Tokens need neither, and the API checks both for people who are signed in.
    csrf_exempt = True
    login_required = False

    def __init__(self, operations: dict[str, str]) -> None:
        self.operations = operations

    @cached_property
    def view(self) -> Callable[..., HttpResponseBase]:
        from workbench.api.operations import view_of

        return view_of({method: import_string(name) for method, name in self.operations.items()})

    def __call__(self, request: HttpRequest, **parameters: Any) -> HttpResponseBase:
        return self.view(request, **parameters)


def routes_to(module: str) -> Callable[..., URLPattern]:
    """Gives `route(pattern, name, get="function", post="function")` for the operations of one module."""
    return partial(_route, module)


def _route(module: str, pattern: str, name: str, **functions: str) -> URLPattern:
    return path(pattern, Endpoint({method: f"{module}.{each}" for method, each in functions.items()}), name=name)
