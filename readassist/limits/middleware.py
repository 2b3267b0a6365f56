"""Refusing requests that are too large or come too often."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from readassist.limits.rates import TooOftenError
from readassist.limits.visitors import keep_browser

View = TypeVar("View", bound=Callable[..., Any])


def takes_a_file(most_bytes: int) -> Callable[[View], View]:
    """Let someone who is signed in send this view a file, beside the form's other fields."""

    def decorator(view: View) -> View:
        vars(view)["most_file_bytes"] = most_bytes
        return view

    return decorator


def size_problem(request: HttpRequest, view: Callable[..., Any]) -> str | None:
    """Say why a request is too large, by its stated length and before any of it is read."""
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


class LimitsMiddleware:
    """It stands before the CSRF check, which would read a whole upload to find its token."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self._get_response(request)
        keep_browser(request, response)
        return response

    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], *arguments: object
    ) -> HttpResponse | None:
        problem = size_problem(request, view)
        return _refusal(request, 413, _("We cannot take this"), problem) if problem else None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, TooOftenError):
            return None
        response = _refusal(request, 429, _("Please wait a little"), str(error))
        response["Retry-After"] = error.seconds
        return response


def _refusal(request: HttpRequest, status: int, title: str, sentence: str) -> HttpResponse:
    if "HX-Request" in request.headers:
        return HttpResponse(sentence, "text/plain; charset=utf-8", status=status)
    context = {"title": title, "sentence": sentence}
    return render(request, "limits/refused.html", context, status=status)
