from django import forms
from django.utils.translation import gettext_lazy as _

from predictors.text import is_address
from readassist.browse.pasting import MOST_CHARACTERS
from readassist.forms import LimitedText


class PasteForm(forms.Form):
    title = forms.CharField(
        label=_("Title (if you want one)"),
        max_length=200,
        required=False,
        widget=forms.TextInput({"autocomplete": "off"}),
    )
    text = LimitedText(
        MOST_CHARACTERS,
        rows=12,
        label=_("Text in English"),
        error_messages={"required": _("Please paste or type a text first.")},
    )

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        if not any(map(str.isalpha, text)):
            raise forms.ValidationError(_("There are no words in this text."))
        if is_address(text):
            raise forms.ValidationError(_("This is a link. Please open it and copy its text."))
        return text
