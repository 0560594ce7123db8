"""Retailers' keyword budgets, which admins keep up to date."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from ebooktags.models import Export, RetailerProfile
from workbench.accounts.roles import SignedInRequest, for_admins
from workbench.forms import posted, shows_form


class ProfileForm(forms.ModelForm):
    class Meta:
        model = RetailerProfile
        fields = ["name", "slug", "boxes", "size", "unit", "separator", "repeat_words"]
        help_texts = {"slug": gettext_lazy("For the command line: export_books --format NAME.")}

    def clean_slug(self) -> str:
        if self.cleaned_data["slug"] in Export.Format.values:
            raise forms.ValidationError(_("That is the name of a file format."))
        return self.cleaned_data["slug"]


@for_admins
@require_safe
def profiles(request: SignedInRequest) -> HttpResponse:
    return render(request, "ebooktags/exports/profiles.html", {"profiles": RetailerProfile.objects.all()})


@for_admins
@shows_form
def edit_profile(request: SignedInRequest, profile_id: int | None = None) -> HttpResponse:
    profile = None if profile_id is None else get_object_or_404(RetailerProfile, pk=profile_id)
    form = ProfileForm(posted(request), instance=profile)
    if form.is_valid():
        messages.success(request, _("%s is saved.") % form.save())
        return redirect("ebooktags:profiles")
    return render(request, "ebooktags/exports/profile.html", {"form": form, "profile": profile})


@for_admins
@require_POST
def delete_profile(request: SignedInRequest, profile_id: int) -> HttpResponse:
    profile = get_object_or_404(RetailerProfile, pk=profile_id)
    profile.delete()
    messages.success(request, _("%s is deleted.") % profile)
    return redirect("ebooktags:profiles")
