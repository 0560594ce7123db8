"""The settings of a training run, as an admin chooses them."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from recommenders.queries.settings import DEFAULT_FIELDS, LIMITS, QuerySettings

DEFAULTS = QuerySettings()


def number_field(name: str, label: Any, help_text: Any = "") -> forms.Field:
    initial, (least, most) = getattr(DEFAULTS, name), LIMITS[name]
    kind: Any = forms.FloatField if isinstance(initial, float) else forms.IntegerField
    return kind(label=label, help_text=help_text, initial=initial, min_value=least, max_value=most)


class TrainingForm(forms.Form):
    conditional_fields = forms.MultipleChoiceField(
        label=_("Conditional layers"),
        help_text=_("The M-CRBM gets one layer for each field. With none it is the plain RBM."),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    hidden_units = number_field("hidden_units", _("Hidden units"))
    visible_units = number_field(
        "visible_units", _("Visible units"), _("At most: the queries that reached the most items.")
    )
    epochs = number_field("epochs", _("Epochs"), _("At most."))
    patience = number_field(
        "patience", _("Patience"), _("Stop after this many epochs with no better MSE; 0 never stops.")
    )
    batch_size = number_field("batch_size", _("Batch size"))
    learning_rate = number_field("learning_rate", _("Learning rate"))
    gibbs_steps = number_field("gibbs_steps", _("Gibbs steps"), _("The k of CD-k."))
    seed = number_field("seed", _("Seed"), _("The same data, settings and seed give the same model."))
    conventional = forms.BooleanField(
        label=_("Conventional CRBM"),
        help_text=_("Also joins every conditional unit to every visible one. For comparison on small archives."),
        initial=False,
        required=False,
    )
    mecab_dictionary = forms.CharField(
        label=_("MeCab dictionary"),
        help_text=_("Its folder on the worker's machine. Leave it blank to tokenise without MeCab."),
        initial="",
        required=False,
    )

    def __init__(self, field_names: list[str], data: dict[str, Any] | None = None) -> None:
        super().__init__(data)
        layers: Any = self.fields["conditional_fields"]
        layers.choices = [(name, name) for name in field_names]
        layers.initial = [name for name in DEFAULT_FIELDS if name in field_names]
