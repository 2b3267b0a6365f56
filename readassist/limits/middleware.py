from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from readassist.limits.counting import TooOftenError
from readassist.limits.sizes import size_problem
from readassist.limits.visitors import keep_browser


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
