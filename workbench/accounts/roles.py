"""Who may open a view. Signing in is required everywhere; these narrow a view to a role."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django_htmx.middleware import HtmxDetails

from workbench.models import Role, User

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class SignedInRequest(HttpRequest):
    """A request as views get it from the middleware."""

    user: User
    htmx: HtmxDetails


def require(role: str, user: User) -> None:
    if not Role(role).admits(user.role):
        raise PermissionDenied


def only(role: Role) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: SignedInRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            require(role, request.user)
            return view(request, *args, **kwargs)

        return cast(View, guarded)

    return decorate


for_editors = only(Role.EDITOR)
for_curators = only(Role.CURATOR)
for_admins = only(Role.ADMIN)
