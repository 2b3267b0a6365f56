from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from predictors.text import has_turns, is_address, is_dialogue
from readassist.classrooms.intake import MOST_UPLOAD_BYTES
from readassist.classrooms.models.assignments import earliest_today
from readassist.forms import LimitedFile, LimitedText, StoredForm
from readassist.library.adding import MAX_CHARACTERS, Draft
from readassist.library.importers.plain import read_plain

_FURTHEST_DUE = timedelta(days=730)


class BringForm(forms.Form):
    text = LimitedText(MAX_CHARACTERS, rows=5, label=_("Paste a text"), required=False)
    file = LimitedFile(
        MOST_UPLOAD_BYTES,
        ".txt,.md,.markdown,.html,.htm,.docx,.pdf,.epub",
        label=_("Or choose a file"),
        help_text=_("Text, Markdown, HTML, Word, PDF or EPUB, up to 20 MB."),
        required=False,
    )
    address = forms.CharField(
        label=_("Or give a web address"),
        max_length=2000,
        required=False,
        widget=forms.TextInput({"inputmode": "url", "autocomplete": "off"}),
    )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        if sum(map(bool, data.values())) != 1:
            raise forms.ValidationError(_("Give one of the three: a text, a file or an address."))
        if is_address(data["text"]):
            data["address"], data["text"] = data["text"], ""
        return data

    def pasted(self) -> Draft:
        return read_plain(self.cleaned_data["text"], fallback_title="")


class TextForm(StoredForm):
    title = forms.CharField(label=_("Title"), max_length=300)
    text = LimitedText(MAX_CHARACTERS, rows=18, label=_("Text"))
    is_dialogue = forms.BooleanField(
        label=_("This is a dialogue, with a name and a colon before each turn"), required=False
    )

    def __init__(self, draft: Draft, data: Any) -> None:
        turns = is_dialogue(draft.body) if draft.is_dialogue is None else draft.is_dialogue
        initial = {"title": draft.title, "text": draft.body, "is_dialogue": turns}
        super().__init__(data, initial=initial)
        self._original = draft

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        if not any(map(str.isalpha, text)):
            raise forms.ValidationError(_("There are no words in this text."))
        return text

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data["is_dialogue"] and "text" in data and not has_turns(data["text"]):
            self.add_error("text", _("We found no turns. Begin each with a name and a colon."))
        return data

    def draft(self) -> Draft:
        data = self.cleaned_data
        return replace(
            self._original,
            title=data["title"],
            body=data["text"],
            is_dialogue=data["is_dialogue"],
            title_in_text=True,
        )


class DueDate(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")

    def validate(self, value: date) -> None:
        super().validate(value)
        if value < earliest_today():
            raise forms.ValidationError(_("This day has passed."))
        if value > earliest_today() + _FURTHEST_DUE:
            raise forms.ValidationError(_("This is over two years away."))


class DueForm(StoredForm):
    due_on = DueDate(label=_("Due on"))


class AssignForm(forms.Form):
    due_on = DueDate(label=_("Due on"), initial=lambda: timezone.now().date() + timedelta(weeks=1))
    has_highlights = forms.BooleanField(
        label=_("Highlight each pupil’s hard words"), required=False, initial=True
    )
    # The one that the forecast was shown for.
    version = forms.IntegerField(widget=forms.HiddenInput)
