from typing import Any

from django import forms
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from archivequery.archives import FIRST_SLUG, RESERVED_SLUGS, validate_slug
from archivequery.models import Archive
from archivequery.models.archives import QUERY_PLACEHOLDER
from archivequery.text import is_web_address


class ArchiveForm(forms.ModelForm):
    class Meta:
        model = Archive
        fields = ["name", "search_url", "slug"]
        widgets = {"search_url": forms.TextInput(attrs={"placeholder": "https://archive.example/search?q={query}"})}
        help_texts = {
            "search_url": _(
                "Optional. Search on the archive's own site, copy the address, and put {query} in place of your words."
            ),
            "slug": _("Optional. It becomes part of the public address, so it cannot be changed later."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            del self.fields["slug"]
        else:
            self.fields["slug"].required = False

    def clean_search_url(self) -> str:
        url = self.cleaned_data["search_url"].replace("%7Bquery%7D", QUERY_PLACEHOLDER)
        if url.endswith("=") and QUERY_PLACEHOLDER not in url:
            url += QUERY_PLACEHOLDER
        if url and not is_web_address(url):
            raise forms.ValidationError(_("The address must begin with https:// or http://."))
        if url and QUERY_PLACEHOLDER not in url:
            raise forms.ValidationError(_("Put {query} where the search words go."))
        return url

    def clean_slug(self) -> str:
        if slug := self.cleaned_data["slug"].lower():
            validate_slug(slug)
            return slug
        slug = stem = slugify(self.cleaned_data.get("name", ""))[:40].strip("-") or FIRST_SLUG
        taken, number = {*RESERVED_SLUGS, *Archive.objects.values_list("slug", flat=True)}, 1
        while slug in taken:
            number += 1
            slug = f"{stem}-{number}"
        return slug

    def save(self, commit: bool = True) -> Archive:
        # Only these fields: an import may be storing its log rules at this moment.
        self.instance.save(update_fields=list(self.fields) if self.instance.pk else None)
        return self.instance
