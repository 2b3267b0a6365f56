"""Who a request is from, before they have signed in."""

import secrets
from datetime import timedelta
from ipaddress import IPv6Address, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.crypto import constant_time_compare

from readassist.limits.rates import keyed_hash

_COOKIE, _COOKIE_LASTS = "browser", timedelta(days=365)
_MOST_MARKS, _LENGTH = 12, 16
_IN_REQUEST = "readassist.browser"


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
