"""What the desk's pages post."""

from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from ebooktags.decisions.tags import Shown
from ebooktags.decisions.workflow import assignable
from ebooktags.suggesting.algorithms import RANKER, algorithm_choices
from ebooktags.suggesting.wording import SOURCES
from workbench.forms import validated
from workbench.models import ModelVersion

THRESHOLDS = (95, 90, 80, 70, 60, 50)
MAX_LISTED = 500

_PREFERENCES = "editor_preferences"


class ThresholdForm(forms.Form):
    threshold = forms.IntegerField(label=_("Confidence"), min_value=min(THRESHOLDS), max_value=99, initial=80)


class PreferencesForm(ThresholdForm):
    """How an editor likes the book page. It is kept in their session."""

    algorithm = forms.ChoiceField(choices=algorithm_choices, initial=RANKER)
    readers = forms.IntegerField(min_value=0, max_value=100, initial=50)
    profile = forms.SlugField(required=False, initial="")


def preferences(request: HttpRequest) -> dict[str, Any]:
    defaults = {name: field.initial for name, field in PreferencesForm.base_fields.items()}
    return defaults | request.session.get(_PREFERENCES, {})


def remember_preferences(request: HttpRequest) -> None:
    chosen = validated(PreferencesForm(preferences(request) | request.POST.dict()))
    if chosen != preferences(request):
        request.session[_PREFERENCES] = chosen


class ShownForm(forms.Form):
    rank = forms.IntegerField(min_value=1, max_value=MAX_LISTED, required=False)
    score = forms.FloatField(min_value=0, max_value=1, required=False)
    source = forms.ChoiceField(choices=list(SOURCES.items()), required=False)
    version = forms.ModelChoiceField(ModelVersion.objects.only("pk"), required=False)
    ranked_by = forms.ChoiceField(choices=algorithm_choices, required=False)

    def shown(self) -> Shown:
        posted = validated(self)
        version = posted["version"].pk if posted["version"] else None
        algorithm = "" if posted["ranked_by"] == RANKER else posted["ranked_by"]
        score = posted["score"] if version else None  # Before the first model, the page shows none.
        return Shown(posted["rank"], score, posted["source"], version, algorithm)


class PlaceForm(forms.Form):
    place = forms.IntegerField(min_value=0)


class AssigneeForm(forms.Form):
    to = forms.ModelChoiceField(assignable(), required=False)


class UndoForm(forms.Form):
    decision = forms.IntegerField()
