from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from workbench.errors import UserError
from workbench.jobs.execution import is_disk_full


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(self, request: Any, view_func: Callable[..., Any]) -> Any:
        if request.htmx:  # htmx would follow a plain redirect, and swap the sign-in page into a fragment
            page = urlsplit(request.htmx.current_url or "/")._replace(scheme="", netloc="").geturl()
            return HttpResponseClientRedirect(redirect_to_login(page).url)
        return super().handle_no_permission(request, view_func)


class RefusalMiddleware(MiddlewareMixin):
    """Shows a verb's `UserError`, so that no view has to catch one."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, UserError):
            message, status = str(exception), 422
        elif is_disk_full(exception):
            message, status = _("The server's disk is full, so this was not saved. Tell an admin."), 507
        else:
            return None
        if getattr(request, "htmx", False):  # headword.js shows the text
            return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
        page = request.headers.get("Referer", "")
        if request.method == "POST" and url_has_allowed_host_and_scheme(page, {request.get_host()}):
            messages.error(request, message)
            return HttpResponseRedirect(page)
        return render(request, "workbench/refusal.html", {"message": message}, status=status)
