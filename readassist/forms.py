"""Fields, forms and list filters that several apps share."""

import hashlib
from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

CHANGED_ELSEWHERE = gettext_lazy(
    "This was changed somewhere else while this page was open. Save again to use your version."
)
PAGE_SIZE = 40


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


class StoredForm(forms.Form):
    """A form over stored values, which someone may change elsewhere while it is open.

    A field that the user left alone keeps the newer value. One that was changed in both places is
    refused once, with what they typed. `initial` must hold the values as they are stored now.
    """

    # A digest of each field's value when the page was made.
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def get_initial_for_field(self, field: forms.Field, field_name: str) -> Any:
        if field_name == "seen":
            return " ".join(digest(self._stored(name)) for name in self._editable())
        return super().get_initial_for_field(field, field_name)

    def full_clean(self) -> None:
        clashes = self._merge() if self.is_bound else []
        super().full_clean()
        if self.is_bound:
            self.cleaned_data.pop("seen", None)
        for name in clashes:
            self.add_error(name, CHANGED_ELSEWHERE)

    def _merge(self) -> list[str]:
        """Put the newer values into the data, and name the fields that were changed twice."""
        data: Any = self.data.copy()  # type: ignore[attr-defined]
        clashes = []
        for name, seen in zip(self._editable(), data.get("seen", "").split(), strict=False):
            if self.fields[name].disabled:
                continue
            stored, typed = digest(self._stored(name)), digest(self[name].data)
            if seen == typed != stored:
                data[name] = str(self._stored(name))
            elif len({seen, typed, stored}) == 3:
                clashes.append(name)
        data["seen"] = self["seen"].initial
        self.data = data
        return clashes

    def _editable(self) -> list[str]:
        return [name for name, each in self.fields.items() if not each.widget.is_hidden]

    def _stored(self, name: str) -> object:
        value = self[name].initial
        if isinstance(self.fields[name], forms.BooleanField):
            return bool(value)
        return "" if value is None else value


def digest(value: object) -> str:
    """Stand for a field's value, whatever a browser does to the ends of its lines."""
    text = str("" if value is None else value).replace("\r\n", "\n").strip()
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def ticks_changed(request: HttpRequest, name: str) -> dict[str, bool]:
    """Map each box that the user changed to its new state. Inputs named `was` list old ticks."""
    before, after = set(request.POST.getlist("was")), set(request.POST.getlist(name))
    return {value: value in after for value in before ^ after}


def search_text(request: HttpRequest, name: str = "q") -> str:
    """Read a search from the address, as one short line that is fit for a query."""
    return " ".join(request.GET.get(name, "").replace("\0", " ").split())[:200]


def filtered(
    request: HttpRequest, groups: Mapping[str, tuple[str, QuerySet[Any]]]
) -> dict[str, object]:
    """Build the context for `filters.html` and one page of a list.

    `groups` has a name and the rows for each value of `show`, and "" is the default.
    """
    group = request.GET.get("show", "") if request.GET.get("show") in groups else ""
    return {
        "query": search_text(request),
        "group": group,
        "groups": [(key, name, rows.count()) for key, (name, rows) in groups.items()],
        "page": page_of(request, groups[group][1]),
    }


def page_of(request: HttpRequest, rows: QuerySet[Any]) -> "Page[Any]":
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
