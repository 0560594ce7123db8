from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict
from django.views.decorators.http import require_http_methods

from workbench.errors import UserError

shows_form = require_http_methods(["GET", "HEAD", "POST"])


class Renderer(TemplatesSetting):
    """Makes `{{ form }}` and `{{ field.as_field_group }}` look the same on every page."""

    form_template_name = "workbench/parts/form.html"
    field_template_name = "workbench/parts/field.html"


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to: none on a GET, so that the form shows no errors yet."""
    return request.POST if request.method == "POST" else None


def validated(form: forms.BaseForm) -> dict[str, Any]:
    """A form's cleaned data, for callers with no page on which to show its errors."""
    if not form.is_valid():
        problems = (
            f"{name}: {' '.join(map(str, errors))}" if name in form.fields else " ".join(map(str, errors))
            for name, errors in form.errors.items()
        )
        raise UserError(" ".join(problems))
    return form.cleaned_data
