from axes.utils import reset as lift_lockout
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from workbench.accounts import forms, links
from workbench.accounts.roles import SignedInRequest, for_admins
from workbench.forms import posted, shows_form
from workbench.models import Role, User

DEMO_USERNAME = "demo"


def _sign_in(request: HttpRequest, user: User) -> HttpResponse:
    auth.login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return redirect("home")


def _spent_link(request: HttpRequest) -> HttpResponse:
    message = _("This link has been used or has expired. Sign in, or start Headword again for a new link.")
    return render(request, "workbench/refusal.html", {"message": message}, status=404)


@login_not_required
@shows_form
@transaction.atomic
def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if not links.is_genuine("first_admin", token) or links.has_admin():
        return _spent_link(request)
    form = forms.FirstAdminForm(posted(request), instance=User(role=Role.ADMIN))
    if form.is_valid():
        return _sign_in(request, form.save())
    return render(request, "workbench/accounts/first_admin.html", {"form": form})


@login_not_required
@require_safe
def demo_sign_in(request: HttpRequest, token: str) -> HttpResponse:
    if not settings.DEMO or not links.is_genuine("demo_sign_in", token):
        return _spent_link(request)
    return _sign_in(request, get_object_or_404(User, username=DEMO_USERNAME, is_active=True))


@shows_form
def account(request: SignedInRequest) -> HttpResponse:
    form = forms.PasswordChangeForm(request.user, posted(request))
    if form.is_valid():
        auth.update_session_auth_hash(request, form.save())
        messages.success(request, _("Your password is changed."))
        return redirect("workbench:account")
    return render(request, "workbench/accounts/account.html", {"form": form})


@for_admins
@require_safe
def users(request: SignedInRequest) -> HttpResponse:
    return render(request, "workbench/accounts/users.html", {"users": User.objects.order_by("-is_active", "username")})


@for_admins
@shows_form
def add_user(request: SignedInRequest) -> HttpResponse:
    form = forms.NewUserForm(posted(request))
    if form.is_valid():
        messages.success(request, _("%s can now sign in.") % form.save())
        return redirect("workbench:users")
    return render(request, "workbench/accounts/user.html", {"form": form, "title": _("Add a user")})


@for_admins
@shows_form
@transaction.atomic
def edit_user(request: SignedInRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    form = forms.UserForm(posted(request), instance=person)
    if form.is_valid():
        messages.success(request, _("%s is saved.") % form.save())
        return redirect("home" if person == request.user and not person.is_admin else "workbench:users")
    return render(request, "workbench/accounts/user.html", {"form": form, "title": person.username, "person": person})


@for_admins
@shows_form
def reset_password(request: SignedInRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    form = forms.PasswordResetForm(person, posted(request))
    if form.is_valid():
        form.save()
        lift_lockout(username=person.username)
        if person == request.user:
            auth.update_session_auth_hash(request, person)
        messages.success(request, _("%s has a new password, and is signed out everywhere else.") % person)
        return redirect("workbench:users")
    title = _("New password for %s") % person.username
    return render(request, "workbench/accounts/user.html", {"form": form, "title": title})
