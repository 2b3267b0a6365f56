"""Settings for who can reach the site. They all follow from READASSIST_URL, its public address."""

import os
import re

from django.core.exceptions import ImproperlyConfigured

_LOOPBACK = ["127.0.0.1", "localhost", "[::1]"]
_URL = re.compile(
    r"(?P<scheme>https?)://(?P<host>[a-z0-9][a-z0-9.-]*(?<!\.)|\[[0-9a-f:]+\])"
    r"(?::(?P<port>[1-9][0-9]{0,4}))?/?"
)

DEFAULT_LISTEN_HOST, DEFAULT_LISTEN_PORT = "127.0.0.1", 8000
ALLOWED_HOSTS = _LOOPBACK
PUBLIC_URL = ""
BEHIND_PROXY = False
# A supervisor, a load balancer or a scraper asks for these over plain HTTP, by any name.
PROBE_PATHS = ("/healthz", "/metrics")

if _given := os.environ.get("READASSIST_URL", "").strip().lower():
    if not (_url := _URL.fullmatch(_given)) or int(_url["port"] or 0) > 65535:
        raise ImproperlyConfigured(
            "READASSIST_URL must look like https://read.school.example or "
            "http://192.168.1.20:8000, in ASCII and with no path."
        )
    BEHIND_PROXY = _url["scheme"] == "https"
    _usual_port = "443" if BEHIND_PROXY else "80"
    PUBLIC_URL = _given.rstrip("/").removesuffix(f":{_usual_port}")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    if BEHIND_PROXY:
        ALLOWED_HOSTS = [_url["host"]]
        SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
        SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
        SECURE_SSL_HOST = PUBLIC_URL.removeprefix("https://")
        SECURE_REDIRECT_EXEMPT = [f"^{path[1:]}$" for path in PROBE_PATHS]
        SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
        SECURE_HSTS_INCLUDE_SUBDOMAINS = True
        # Preloading binds a school's whole domain for months, so only its owner may ask for it.
        SILENCED_SYSTEM_CHECKS = ["security.W021"]
    else:
        ALLOWED_HOSTS = [_url["host"], *_LOOPBACK]
        DEFAULT_LISTEN_PORT = int(_url["port"] or _usual_port)
        if _url["host"] not in _LOOPBACK:
            DEFAULT_LISTEN_HOST = "::" if _url["host"].startswith("[") else "0.0.0.0"
