"""Fixed choices and bounded numbers only: a path or a model's name is for the command line."""

from importlib.util import find_spec
from typing import Any

from django import forms

from readassist.training.activating import runnable
from readassist.training.retraining import MOST_TRIALS

KINDS = {
    "words": "words (quickest)",
    "contextual": "contextual (slower)",
    "transformer": "transformer (slowest)",
}
NO_OPTUNA = "A search needs Optuna. Ask the site's operator to install the “research” extra."


def can_search() -> bool:
    return find_spec("optuna") is not None


class TrainForm(forms.Form):
    kind = forms.ChoiceField(label="Kind to train", choices=KINDS)


class SearchForm(forms.Form):
    kind = forms.ChoiceField(label="Kind to tune", choices=KINDS)
    trials = forms.IntegerField(
        min_value=2, max_value=MOST_TRIALS, initial=8, help_text=f"From 2 to {MOST_TRIALS}."
    )

    def clean(self) -> dict[str, Any]:
        if not can_search():
            raise forms.ValidationError(NO_OPTUNA)
        return self.cleaned_data


class CompareForm(forms.Form):
    version = forms.ModelChoiceField(
        runnable().order_by("-pk"), label="First version", empty_label=None
    )
    rival = forms.ModelChoiceField(
        runnable().order_by("-pk"), label="Second version", empty_label=None
    )

    def clean(self) -> dict[str, Any]:
        if not self.errors and self.cleaned_data["version"] == self.cleaned_data["rival"]:
            raise forms.ValidationError("Choose two different versions.")
        return self.cleaned_data
