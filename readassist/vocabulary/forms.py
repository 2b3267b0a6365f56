from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from predictors.errors import InputError
from readassist.forms import LimitedFile, LimitedText, StoredForm
from readassist.vocabulary.models import LONGEST_NOTE
from readassist.vocabulary.word_lists import MOST_BYTES, WordList, read_list


class NoteForm(StoredForm):
    note = LimitedText(LONGEST_NOTE, required=False)


class ImportForm(forms.Form):
    file = LimitedFile(
        MOST_BYTES,
        ".csv,.tsv,.txt,.xlsx",
        label=_("Your file"),
        error_messages={"empty": _("There are no words in this file.")},
    )

    def clean_file(self) -> WordList:
        file: UploadedFile[bytes] = self.cleaned_data["file"]
        try:
            return read_list(file.read())
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
