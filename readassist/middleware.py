import time
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)


def server_timing(get_response: View) -> View:
    """Tell the browser's developer tools, and the benchmark, how long the answer took."""

    def middleware(request: HttpRequest) -> HttpResponse:
        start = time.perf_counter()
        response = get_response(request)
        response["Server-Timing"] = f"total;dur={1000 * (time.perf_counter() - start):.2f}"
        return response

    return middleware


def probes_by_any_name(get_response: View) -> View:
    """Answer health checks under any host name.

    A load balancer knows a web server by an address that is not the site's.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path in settings.PROBE_PATHS:
            request.META["HTTP_HOST"] = settings.ALLOWED_HOSTS[0]
        return get_response(request)

    return middleware


def private_pages(get_response: View) -> View:
    """Pages load nothing from other sites, and are not kept on a school's shared computer."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
        response["Cache-Control"] = "no-store"
        return response

    return middleware
