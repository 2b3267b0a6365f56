from django import forms
from django.utils.translation import gettext_lazy as _

from readassist.forms import LimitedText, StoredForm

MOST_CHARACTERS, FEWEST_WORDS = 2000, 5


class SummaryForm(StoredForm):
    text = LimitedText(
        MOST_CHARACTERS,
        rows=7,
        label=_("Your summary"),
        help_text=_("Write 3 to 5 sentences in English. Use your own words."),
        error_messages={"required": _("Please write your summary first.")},
    )

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        if sum(any(map(str.isalpha, word)) for word in text.split()) < FEWEST_WORDS:
            raise forms.ValidationError(_("Please write at least one whole sentence in English."))
        return text
