"""Making and revoking tokens. No token can do either."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from workbench.accounts.roles import SignedInRequest
from workbench.api.tokens import issue_token
from workbench.forms import posted, shows_form
from workbench.models import Role, Token, User
from workbench.paging import page_of


class TokenForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Name"), max_length=80, help_text=gettext_lazy("The program that will use it.")
    )
    role = forms.ChoiceField(label=gettext_lazy("Role"), help_text=gettext_lazy("It can do what this role can."))

    def __init__(self, owner: User, data: Any = None) -> None:
        super().__init__(data)
        self.fields["role"].choices = [(role, role.label) for role in Role if role.admits(owner.role)]  # type: ignore[attr-defined]


def _managed_by(user: User) -> QuerySet[Token]:
    return Token.objects.all() if user.is_admin else user.tokens.all()


@never_cache
@shows_form
def tokens(request: SignedInRequest) -> HttpResponse:
    form, secret = TokenForm(request.user, posted(request)), ""
    if form.is_valid():
        # No redirect follows, since the secret would have to wait in a cookie or the session.
        form, secret = TokenForm(request.user), issue_token(request.user, **form.cleaned_data)
    page = page_of(_managed_by(request.user).select_related("owner").order_by("-pk"), request)
    return render(request, "workbench/api/tokens.html", {"form": form, "secret": secret, "page": page})


@require_POST
def revoke_token(request: SignedInRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(Token, pk=token_id)
    if not _managed_by(request.user).contains(token):
        raise PermissionDenied
    token.delete()
    messages.success(request, _("“%s” is revoked.") % token)
    return redirect("workbench:tokens")
