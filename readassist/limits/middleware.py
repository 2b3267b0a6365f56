"""Refusing requests that are too large or come too often, and telling who they are from."""

import secrets
from collections.abc import Callable
from datetime import timedelta
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any, TypeVar

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from readassist.limits.rates import TooOftenError, keyed_hash

_COOKIE, _COOKIE_LASTS = "browser", timedelta(days=365)
_MOST_MARKS, _LENGTH = 12, 16
_IN_REQUEST = "readassist.browser"
View = TypeVar("View", bound=Callable[..., Any])


def address_of(request: HttpRequest) -> str:
    """Return the network address that a request came from.

    A proxy adds the address that it saw last. What stands before it, anyone could have sent.
    """
    text = request.META["REMOTE_ADDR"]
    if settings.BEHIND_PROXY:
        text = request.META.get("HTTP_X_FORWARDED_FOR", text).rpartition(",")[2].strip()
    try:
        address = ip_address(text)
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):  # One machine can choose among a whole /64.
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)


class Browser:
    """A cookie with a random id, and a mark for each account that has signed in with it.

    Anyone can take a new id, but a mark cannot be forged.
    """

    def __init__(self, cookie: str) -> None:
        own, *self._marks = cookie.split(".")[: _MOST_MARKS + 1]
        self.id = own if len(own) == _LENGTH else secrets.token_hex(_LENGTH // 2)

    def knows(self, account: object) -> bool:
        wanted = self._mark(account)
        return any(constant_time_compare(wanted, mark) for mark in self._marks)

    def remember(self, account: object) -> None:
        self._marks = [*dict.fromkeys([self._mark(account), *self._marks])][:_MOST_MARKS]

    def __str__(self) -> str:
        return ".".join([self.id, *self._marks])

    def _mark(self, account: object) -> str:
        return keyed_hash("mark", self.id, account)[:_LENGTH]


def browser_of(request: HttpRequest) -> Browser:
    if _IN_REQUEST not in request.META:
        cookie = request.COOKIES.get(_COOKIE, "")
        is_ours = set(cookie) <= set("0123456789abcdef.")
        request.META[_IN_REQUEST] = Browser(cookie if is_ours else "")
    browser: Browser = request.META[_IN_REQUEST]
    return browser


def keep_browser(request: HttpRequest, response: HttpResponseBase) -> None:
    """Give the browser its cookie, if the request was counted."""
    if browser := request.META.get(_IN_REQUEST):
        response.set_cookie(
            _COOKIE,
            str(browser),
            max_age=_COOKIE_LASTS,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )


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
