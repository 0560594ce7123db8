"""Turning whatever an operation raises into a problem."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import Http404, HttpResponse
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.settings import api_settings
from rest_framework.views import exception_handler

from workbench.api.problems import problem
from workbench.errors import UserError
from workbench.jobs.execution import is_disk_full


def as_problem(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    if isinstance(error, UserError):
        return problem(422, str(error))
    if isinstance(error, RequestDataTooBig):
        limit = filesizeformat(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
        return problem(413, _("Apart from files, a request is limited to %s. Send smaller batches.") % limit)
    if is_disk_full(error):
        return problem(507, _("The server's disk is full, so this was not saved. Tell an admin."))
    if isinstance(error, ValidationError):
        fields = dict(_by_field(error.detail))
        return problem(400, " ".join(f"{name}: {' '.join(messages)}" for name, messages in fields.items()), fields)
    if (usual := exception_handler(NotFound() if isinstance(error, Http404) else error, context)) is None:
        return None
    reply = problem(usual.status_code, usual.data["detail"])
    for header in ("WWW-Authenticate", "Retry-After"):
        if header in usual:
            reply[header] = usual[header]
    return reply


def _by_field(errors: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, list[str]]]:
    """Nested errors under dotted names, such as `books.3.title`."""
    if isinstance(errors, list) and errors and isinstance(errors[0], str):
        yield ".".join(path) or "body", errors
        return
    for name, inner in errors.items() if isinstance(errors, dict) else enumerate(errors):
        yield from _by_field(inner, path if name == api_settings.NON_FIELD_ERRORS_KEY else (*path, str(name)))
