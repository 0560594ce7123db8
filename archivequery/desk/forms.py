from django import forms
from django.utils.translation import gettext_lazy as _

from archivequery.desk.bulk import MOST_QUERIES, Criteria
from archivequery.desk.publishing import origin_of
from workbench.errors import UserError

DEFAULTS = Criteria()


class CriteriaForm(forms.Form):
    queries = forms.IntegerField(label=_("Queries"), min_value=1, max_value=MOST_QUERIES, initial=DEFAULTS.queries)
    per_query = forms.IntegerField(
        label=_("Suggestions for each"), min_value=1, max_value=10, initial=DEFAULTS.per_query
    )
    narrower_only = forms.BooleanField(label=_("Only narrower suggestions"), required=False)
    lay_only = forms.BooleanField(label=_("Only lay queries"), required=False)


class PublishingForm(forms.Form):
    sites = forms.CharField(
        label=_("Sites that may show the suggestions"),
        help_text=_("One address on each line. Browsers let only these sites' pages read the endpoint."),
        widget=forms.Textarea(attrs={"rows": 3, "placeholder": "https://archive.example", "spellcheck": "false"}),
        max_length=10_000,
        required=False,
    )
    automatically = forms.BooleanField(
        label=_("Publish automatically after each training"),
        help_text=_(
            "Up to five narrower suggestions for each query that nobody has reviewed. Text that is not in the "
            "catalogue or dictionary always waits for a curator."
        ),
        widget=forms.CheckboxInput(attrs={"form": "publishing"}),  # it stands apart, at the end of the page
        required=False,
    )

    def clean_sites(self) -> list[str]:
        try:
            return [origin_of(site) for site in self.cleaned_data["sites"].replace(",", " ").split()]
        except UserError as error:
            raise forms.ValidationError(str(error)) from error
