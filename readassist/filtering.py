"""The context for `filters.html` and a page of a list."""

from collections.abc import Mapping
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

from readassist.forms import search_text

PAGE_SIZE = 40


def filtered(
    request: HttpRequest, groups: Mapping[str, tuple[str, QuerySet[Any]]]
) -> dict[str, object]:
    """`groups` has a name and the rows for each value of `show`, and "" is the default."""
    group = request.GET.get("show", "") if request.GET.get("show") in groups else ""
    return {
        "query": search_text(request),
        "group": group,
        "groups": [(key, name, rows.count()) for key, (name, rows) in groups.items()],
        "page": page_of(request, groups[group][1]),
    }


def page_of(request: HttpRequest, rows: QuerySet[Any]) -> "Page[Any]":
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
