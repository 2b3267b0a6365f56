"""The pages of a MediaWiki XML dump, one at a time, so that its size does not matter."""

from collections.abc import Iterator
from typing import IO, NamedTuple, cast
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from predictors.errors import InputError
from readassist.library.importers.limits import MAX_DUMP_BYTES, MAX_MARKUP_BYTES, megabytes

_CHUNK_BYTES = 2**16


class Page(NamedTuple):
    """`home` is the address of the wiki's main page."""

    title: str
    wikitext: str
    home: str


def read_pages(dump: IO[bytes]) -> Iterator[Page]:
    """The last revision of each page in the main namespace."""
    home = wikitext = ""
    for name, element in _records(dump):
        if name == "siteinfo":
            home = element.findtext("{*}base", "").strip()
        elif name == "revision":
            wikitext = element.findtext("{*}text", "")
        else:
            if element.findtext("{*}ns", "0").strip() == "0":
                yield Page(element.findtext("{*}title", "").strip(), wikitext, home)
            wikitext = ""


def _records(dump: IO[bytes]) -> Iterator[tuple[str, Element]]:
    root, record_start = None, 0
    for position, event, element in _events(dump):
        name = element.tag.rpartition("}")[2]
        if root is None:
            root = element
            if name != "mediawiki":
                raise InputError("the file is not a MediaWiki dump or a feed")
        if event == "end" and name in ("siteinfo", "revision", "page"):
            yield name, element
            (element if name == "revision" else root).clear()
            record_start = position
        elif position - record_start > MAX_MARKUP_BYTES:
            raise _page_too_large()


def _events(dump: IO[bytes]) -> Iterator[tuple[int, str, Element]]:
    """Each start and end of an element, after the number of bytes read so far."""
    parser: XMLPullParser[Element] = XMLPullParser(events=("start", "end"))
    position = last_event = 0
    try:
        while chunk := dump.read(_CHUNK_BYTES):
            position += len(chunk)
            if position > MAX_DUMP_BYTES:
                raise InputError(f"the dump unpacks to over {megabytes(MAX_DUMP_BYTES)}; split it")
            if position - last_event > MAX_MARKUP_BYTES:
                raise _page_too_large()
            parser.feed(chunk)
            for event, element in cast(Iterator[tuple[str, Element]], parser.read_events()):
                last_event = position
                yield position, event, element
        parser.close()
    except InputError:
        raise
    except (ParseError, EOFError, OSError, LookupError, ValueError) as error:
        raise InputError(
            f"the dump is damaged or cut short ({error}); only the pages before that were read"
        ) from error


def _page_too_large() -> InputError:
    return InputError(
        f"a page unpacks to over {megabytes(MAX_MARKUP_BYTES)}, and the dump was read no further"
    )
