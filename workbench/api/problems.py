"""The API's one shape of error: the problem details of RFC 9457, which Annif's clients expect too."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views import defaults

CONTENT_TYPE = "application/problem+json"
PREFIX = "/api/"


def problem(status: int, detail: str, fields: dict[str, list[str]] | None = None) -> JsonResponse:
    body = {"status": status, "title": HTTPStatus(status).phrase, "detail": detail, "fields": fields or {}}
    return JsonResponse(body, status=status, content_type=CONTENT_TYPE, json_dumps_params={"ensure_ascii": False})


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _answer(request, 400, _("The request is malformed.")) or defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = _("There is no such call. /api/v1/docs lists them; none ends in a slash.")
    return _answer(request, 404, detail) or defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    return _answer(request, 500, _("Something went wrong. The server's log has more.")) or defaults.server_error(
        request
    )


def _answer(request: HttpRequest, status: int, detail: str) -> HttpResponse | None:
    return problem(status, detail) if request.path_info.startswith(PREFIX) else None
