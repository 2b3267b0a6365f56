"""What an address says about an article's source and licence."""

import re
from datetime import date

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator

_HOST = re.compile(r"https?://(?:[^/?#@]*@)?(?:www\.)?([^/?#:]+)", re.IGNORECASE)
_WITHOUT_SCHEME = re.compile(r"(?:[\w-]+\.)+[^\W\d_]{2,}(?::\d+)?(?:[/?#]|$)")
_WIKINEWS_LICENCES = (
    (date(2024, 12, 16), "CC BY 4.0"),
    (date(2005, 9, 25), "CC BY 2.5"),
    (date.min, "Public domain"),
)


def full_address(written: str) -> str:
    """People write `www.example.org/x` for `https://www.example.org/x`."""
    if _WITHOUT_SCHEME.match(written):
        written = f"https://{written}"
    return written.replace(" ", "%20") if "://" in written else written


def link_to(url: str) -> str:
    """The address if an article may link to it, which `http://intranet/x` may not."""
    try:
        URLValidator(schemes=["http", "https"])(url)
    except ValidationError:
        return ""
    return url


def host_of(url: str) -> str:
    match = _HOST.match(url)
    return match[1].lower() if match else ""


def credit(url: str, published: date | None) -> tuple[str, str]:
    """The source's name and its licence, each empty where it is not known."""
    host = host_of(url)
    if host != "wikinews.org" and not host.endswith(".wikinews.org"):
        return host, ""
    if published is None:
        return "Wikinews", "CC BY"
    return "Wikinews", next(name for since, name in _WIKINEWS_LICENCES if published >= since)
