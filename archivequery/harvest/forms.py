import re
from typing import Any

from django import forms
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from archivequery.harvest.verbs import refuse_while_harvesting
from archivequery.models import HarvestSource
from workbench.errors import UserError

EUROPEANA_URL = "https://api.europeana.eu/record/v2/search.json"


class HarvestSourceForm(forms.ModelForm):
    """Checks and saves a source, for the page and the command alike."""

    class Meta:
        model = HarvestSource
        fields = ["protocol", "url", "selection", "language", "api_key", "id_prefix"]
        widgets = {"api_key": forms.PasswordInput(attrs={"autocomplete": "new-password"})}
        help_texts = {
            "url": _("The repository's base address. Leave it blank for Europeana."),
            "selection": _("Europeana needs a query, such as ukiyo. For OAI-PMH, a set is optional."),
            "language": _("Europeana only: keep the records in one language, such as de."),
            "api_key": _("Europeana only. It is never shown again; leave it blank to keep the stored one."),
            "id_prefix": _("With oai:example.org: here, the record oai:example.org:123 becomes the item 123."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["url"].required = False
        self.fields["protocol"].widget = forms.RadioSelect(choices=HarvestSource.Protocol.choices)

    def clean_url(self) -> str:
        from archivequery.harvest.network import parse_address

        is_europeana = self.cleaned_data.get("protocol") == HarvestSource.Protocol.EUROPEANA
        url = self.cleaned_data["url"] or (EUROPEANA_URL if is_europeana else "")
        try:
            query = parse_address(url).query or ""
        except UserError as error:
            raise forms.ValidationError(str(error)) from error
        if is_europeana and query:
            raise forms.ValidationError(_("Give the address without parameters. The query and key have fields."))
        # People paste the address of a request that they tried in a browser.
        return url.partition("?")[0] if "verb=" in query else url.partition("#")[0]

    def clean_language(self) -> str:
        language = self.cleaned_data["language"].lower()
        if not re.fullmatch("([a-z]{2}|mul)?", language):
            raise forms.ValidationError(_("Give a two-letter code, such as de."))
        return language

    def clean_api_key(self) -> str:
        key = self.cleaned_data["api_key"]
        if not re.fullmatch("[!-~]*", key):
            raise forms.ValidationError(_("A key has only ASCII letters, digits and signs."))
        # A stored key is never sent to a new address.
        return key or (self.instance.api_key if self.cleaned_data.get("url") == self.instance.url else "")

    def clean(self) -> None:
        if self.cleaned_data.get("protocol") == HarvestSource.Protocol.EUROPEANA:
            for name in ("selection", "api_key"):
                if self.cleaned_data.get(name) == "":
                    self.add_error(name, _("Europeana needs this."))
        elif self.cleaned_data.get("language"):
            self.add_error("language", _("OAI-PMH has no language filter. Choose a set instead."))

    @transaction.atomic
    def save(self, commit: bool = True) -> HarvestSource:
        if self.instance.pk and {"protocol", "url", "selection", "language"} & set(self.changed_data):
            refuse_while_harvesting(self.instance)
            self.instance.pages.all().delete()  # they belong to another harvest now
        return super().save(commit)
