"""What people type and upload."""

from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy


class LimitedText(forms.CharField):
    """It has no `maxlength`, with which a browser would silently cut what is pasted."""

    def __init__(self, longest: int, *, rows: int = 3, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows, "dir": "auto"}), **options)
        self.longest = longest

    def to_python(self, value: Any) -> str:
        text = str(super().to_python(value)).replace("\r\n", "\n").replace("\0", "")
        if len(text) > self.longest:
            message = _("This has %(count)s characters. Please make it %(most)s or fewer.")
            numbers = {"count": f"{len(text):,}", "most": f"{self.longest:,}"}
            raise forms.ValidationError(message % numbers)
        return text


class LimitedFile(forms.FileField):
    """The page checks the size too, so that a large file is refused before it is sent."""

    def __init__(self, most_bytes: int, accept: str, **options: Any) -> None:
        self.most_bytes = most_bytes
        self.too_large = format_lazy(
            gettext_lazy("This file is over {} MB. Please use a part of it."), most_bytes // 2**20
        )
        limits = {"accept": accept, "data-most-bytes": most_bytes, "data-too-large": self.too_large}
        super().__init__(widget=forms.FileInput(limits), **options)

    def validate(self, value: Any) -> None:
        super().validate(value)
        if value and value.size > self.most_bytes:
            raise forms.ValidationError(self.too_large)


def search_text(request: HttpRequest, name: str = "q") -> str:
    """A short line from the address, fit for a query."""
    return " ".join(request.GET.get(name, "").replace("\0", " ").split())[:200]
