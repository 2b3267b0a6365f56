"""How large a request's body may be."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest
from django.utils.translation import gettext as _

View = TypeVar("View", bound=Callable[..., Any])


def takes_a_file(most_bytes: int) -> Callable[[View], View]:
    """Let someone who is signed in send this view a file, beside the form's other fields."""

    def decorator(view: View) -> View:
        vars(view)["most_file_bytes"] = most_bytes
        return view

    return decorator


def size_problem(request: HttpRequest, view: Callable[..., Any]) -> str | None:
    """By the stated length, before any of the body is read. Django reads no more than that."""
    stated = request.META.get("CONTENT_LENGTH", "")
    size = int(stated) if stated.isdecimal() else 0
    if size <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        return None
    too_long = _("This is much too long. Please make it shorter.")
    most_bytes = getattr(view, "most_file_bytes", 0)
    if not most_bytes:
        return too_long
    if size > most_bytes + settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        return _("This file is over %d MB. Please use a part of it.") % (most_bytes // 2**20)
    if not request.user.is_authenticated:
        return _("Please sign in before you send a file.")
    try:
        request.POST  # noqa: B018 - Only reading it tells a long field from a file.
    except RequestDataTooBig:
        return too_long
    return None
