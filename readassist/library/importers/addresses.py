"""The article at a web address."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from predictors.errors import InputError
from readassist.library.adding import Draft
from readassist.library.importers.decoding import decode
from readassist.library.importers.feeds import is_feed
from readassist.library.importers.fetching import Fetched, fetch
from readassist.library.importers.files import read_articles
from readassist.library.importers.found import Found
from readassist.library.importers.limits import (
    MAX_FETCH_SECONDS,
    MAX_FETCHED_BYTES,
    refusing_damage,
)
from readassist.library.importers.sources import credit, full_address, host_of, link_to

_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/plain": ".txt",
    "text/markdown": ".md",
    "text/x-markdown": ".md",
    "application/pdf": ".pdf",
    "application/epub+zip": ".epub",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
}
_READABLE = {*_SUFFIXES.values(), ".htm", ".xhtml", ".markdown"}
# A server that does not know a file's type sends one of these, and the file's name decides.
_VAGUE = {"text/plain", "application/octet-stream", "binary/octet-stream", "application/zip"}
_LONGEST_NAME = 200


def read_address(url: str, *, seconds: float = MAX_FETCH_SECONDS) -> Iterator[Found]:
    """Each article at the address, or why it cannot be read. Nothing is saved."""
    try:
        fetched = fetch(full_address(url.strip()), most_bytes=MAX_FETCHED_BYTES, seconds=seconds)
    except InputError as error:
        yield Found(url, error)
    else:
        yield from read_fetched(fetched, url)


def read_fetched(fetched: Fetched, place: str) -> Iterator[Found]:
    try:
        with refusing_damage("what its server says"):
            name, content = _as_file(fetched)
            results = list(read_articles(name, content))
    except InputError as error:
        yield Found(place, error)
        return
    for found in results:
        result = found.content
        if isinstance(result, Draft):
            result = _credited(result, fetched.url)
        yield Found(place + found.place.removeprefix(name), result)


def _as_file(fetched: Fetched) -> tuple[str, bytes]:
    if is_feed(fetched.content):
        raise InputError("this is a feed and not an article; give the address of one story")
    stated = fetched.description
    path = PurePosixPath(stated.get_filename() or unquote(urlsplit(fetched.url).path))
    kind = stated.get_content_type()
    suffix = _SUFFIXES.get(kind)
    if kind in _VAGUE and path.suffix.lower() in _READABLE:
        suffix = path.suffix.lower()
    if fetched.content.startswith(b"%PDF-"):
        suffix = ".pdf"
    if suffix is None:
        raise InputError(
            f"the address gives {kind[:80]!r}, and not a web page, PDF, Word file, EPUB or text"
        )
    content, charset = fetched.content, stated.get_content_charset()
    if charset and suffix not in (".pdf", ".docx", ".epub"):
        content = decode(content, charset).encode()
    stem = "".join(filter(str.isprintable, path.stem))[:_LONGEST_NAME].strip(". ")
    return (stem or host_of(fetched.url)) + suffix, content


def _credited(draft: Draft, url: str) -> Draft | InputError:
    if not any(character.isalpha() for character in draft.body):
        return InputError("no story was found there; the page may need JavaScript or signing in")
    # A page may tidy its own address, but not claim another site's name and licence.
    if host_of(draft.url) == host_of(url):
        url = link_to(draft.url) or url
    source, licence = credit(url, draft.published)
    book = "" if draft.url else draft.source
    return replace(draft, url=link_to(url), source=book or source, licence=licence)
