"""MediaWiki dumps: their pages, one at a time, and the article in each page's wikitext."""

import html
import re
from collections.abc import Iterator
from datetime import date
from typing import IO, NamedTuple, cast
from urllib.parse import quote
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

import mwparserfromhell
from mwparserfromhell.nodes import (
    ExternalLink,
    Heading,
    HTMLEntity,
    Node,
    Tag,
    Template,
    Text,
    Wikilink,
)
from mwparserfromhell.wikicode import Wikicode

from predictors.errors import InputError
from readassist.library.adding import Draft
from readassist.library.importers.drafts import Found, credit, possible_dates, topics_for
from readassist.library.importers.limits import MAX_DUMP_BYTES, MAX_MARKUP_BYTES, megabytes

_PUBLISHED = {"publish", "published", "archive", "archived"}
_DISAMBIGUATION = {"disambiguation", "disambig", "dab"}
_PUBLISHED_MARK = re.compile(r"\{\{\s*(template:)?(publish|archive)", re.IGNORECASE)
_DATE_TEMPLATE = re.compile(r"\{\{\s*(?:template:)?(?:date|byline)\s*\|[^{}]*\}\}", re.IGNORECASE)
_CHUNK_BYTES = 2**16
_END_MATTER = re.compile(
    r"(main |other )?sources?|references?|notes|footnotes|see also|further reading|bibliography"
    r"|external links?|related (wiki)?(news|stories|articles?)|sister links|gallery",
    re.IGNORECASE,
)
_NOT_SHOWN_LINK = re.compile(r"\s*(?i:file|image|category)\s*:|(?!w:)[a-z]{2}(-[a-z]+)*:")
_LINK_PREFIX = re.compile(r"^:?((w|wikipedia|wikt|wiktionary|category|portal):)*", re.IGNORECASE)
_NO_PROSE_TAGS = {
    "gallery", "imagemap", "includeonly", "dynamicpagelist", "mapframe", "math", "ref",
    "references", "score", "table", "timeline",
}  # fmt: skip
_BLOCK_TAGS = {"blockquote", "br", "center", "dd", "div", "dt", "hr", "li", "p"}
_SIGNS = {"'": "’", "'s": "’s", "!": "|", "=": "=", "nbsp": " ", "ndash": "–", "mdash": "—"}
_ENDS_IN_ITS_WORDS = {"w", "wikt", "lang", "nowrap", "nobr", "small"}
_QUOTATIONS = {"quote", "blockquote"}
_RANGES = {"-", "–", "to", "and", "or", "by", "x"}
_ITALIC_POSSESSIVE = re.compile(r"(?<![\w'])''([^'\n]+)'''(?=s\b)")
_STYLE = re.compile(r"'''''|'''(?!')|''(?!')|__[A-Z]+__")
# What is left of brackets that held only a pronunciation or a foreign name.
_EMPTIED = re.compile(r" ?\([ ,;]*\)|(?<=\()[ ,;]+|(?<=\S) +(?=[,.;](?:\s|$))")
_ITEM_START = "\x1e"


class Page(NamedTuple):
    """`home` is the address of the wiki's main page."""

    title: str
    wikitext: str
    home: str


def read_wiki(dump: IO[bytes], name: str) -> Iterator[Found]:
    """Read each article in a dump, or say why a page cannot be read."""
    is_empty = True
    for page in read_pages(dump):
        content: Draft | InputError | None
        try:
            content = draft_of(page)
        except InputError as error:
            content = error
        if content:
            is_empty = False
            yield Found(f"{name}, page {page.title!r}", content)
    if is_empty:
        raise InputError("the dump holds no articles, only redirects, drafts or other pages")


def draft_of(page: Page) -> Draft | None:
    """Make a page into a draft, or give None if it is no article."""
    try:
        return _draft_of(page)
    except RecursionError:
        raise InputError("its markup is nested too deeply") from None


def _draft_of(page: Page) -> Draft | None:
    if page.wikitext.lstrip()[:9].lower() == "#redirect":
        return None
    # Unbalanced italics would make the parser give up on the links and templates around them.
    code = mwparserfromhell.parse(page.wikitext, skip_style_tags=True)
    templates = _templates(code)
    url = address_of(page)
    is_wikinews = credit(url, None)[0] == "Wikinews"
    if _DISAMBIGUATION & templates.keys() or (is_wikinews and not _PUBLISHED & templates.keys()):
        return None
    published = _date(templates) if is_wikinews else None
    source, licence = credit(url, published)
    return Draft(
        page.title,
        prose(code),
        url=url,
        source=source,
        licence=licence,
        published=published,
        topics=_topics(code),
    )


def publication_day(page: Page) -> date | None:
    """Find a page's date, far quicker than `draft_of` does.

    None for an unpublished page, and `date.min` for an undated one.
    """
    if not _PUBLISHED_MARK.search(page.wikitext):
        return None
    dating = mwparserfromhell.parse("".join(_DATE_TEMPLATE.findall(page.wikitext)))
    return _date(_templates(dating)) or date.min


def _templates(code: Wikicode) -> dict[str, Template]:
    """The first of each name."""
    return {template_name(template): template for template in code.filter_templates()[::-1]}


def address_of(page: Page) -> str:
    """Give a page's address on its wiki."""
    folder, slash, _ = page.home.rpartition("/")
    return f"{folder}/{quote(page.title.replace(' ', '_'), safe='/:,()')}" if slash else ""


def _date(templates: dict[str, Template]) -> date | None:
    for name, parameter in (("date", "1"), ("byline", "date")):
        if name in templates and templates[name].has(parameter):
            dates = possible_dates(words(templates[name].get(parameter).value))
            if len(dates) == 1:
                return dates.pop()
    return None


def _topics(code: Wikicode) -> tuple[str, ...]:
    links = (str(link.title).lower().replace("_", " ") for link in code.ifilter_wikilinks())
    return topics_for(link.partition(":")[2] for link in links if link.startswith("category:"))


def read_pages(dump: IO[bytes]) -> Iterator[Page]:
    """Stream the last revision of each page in the main namespace."""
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


def prose(page: Wikicode) -> str:
    """Extract a page's paragraphs, with blank lines between. A heading needs prose under it."""
    sections: list[tuple[str, list[str]]] = [("", [])]
    skipped_level = 0
    for node in page.nodes:
        if isinstance(node, Heading) and not 0 < skipped_level < node.level:
            heading = " ".join(_paragraphs(words(node.title)))
            skipped_level = node.level if _END_MATTER.fullmatch(heading) else 0
            sections.append((heading, []))
        elif not skipped_level:
            sections[-1][1].append(_shown(node))
    kept = []
    for heading, pieces in sections:
        if paragraphs := _paragraphs("".join(pieces)):
            kept += [heading, *paragraphs]
    return "\n\n".join(filter(None, kept))


def words(code: Wikicode | None) -> str:
    return "".join(map(_shown, code.nodes)) if code else ""


def template_name(template: Template) -> str:
    return words(template.name).strip().lower().removeprefix("template:")


def _paragraphs(text: str) -> list[str]:
    text = _STYLE.sub("", _ITALIC_POSSESSIVE.sub(r"\1'", text))
    text = re.sub(f"{_ITEM_START}(.*)", r"\n\n\1\n\n", text)
    blocks = (_EMPTIED.sub("", " ".join(block.split())) for block in re.split(r"\n\s*\n", text))
    return [block.strip() for block in blocks if any(map(str.isalnum, block))]


def _shown(node: Node) -> str:
    match node:
        case Text():
            return str(node)
        case HTMLEntity():
            return html.unescape(str(node))  # The parser's own reading lets surrogates through.
        case Wikilink() if not _NOT_SHOWN_LINK.match(str(node.title)):
            return words(node.text) or _LINK_PREFIX.sub("", words(node.title))
        case ExternalLink():
            return words(node.title if node.brackets else node.url)
        case Template():
            return _template_words(node)
        case Tag():
            return _tag_words(node)
    return ""


def _tag_words(tag: Tag) -> str:
    name = str(tag.tag).lower()
    is_side_box = any(re.search(r"float\s*:|thumb", str(option)) for option in tag.attributes)
    if name in _NO_PROSE_TAGS or is_side_box:
        return ""
    if tag.wiki_markup and name in {"li", "dd", "dt"}:
        return _ITEM_START
    return f"\n\n{words(tag.contents)}\n\n" if name in _BLOCK_TAGS else words(tag.contents)


def _template_words(template: Template) -> str:
    """Most templates are boxes and notices. These few hold words of the sentence around them."""
    name = template_name(template)
    if name not in {*_ENDS_IN_ITS_WORDS, *_QUOTATIONS, "convert", "cvt"}:
        return _SIGNS.get(name, "")
    given = (part for part in template.params if part.name.strip().isdigit() or part.name == "text")
    values = [value for part in given if (value := words(part.value).strip())] or [""]
    if name in _ENDS_IN_ITS_WORDS:
        return values[-1]
    if name in _QUOTATIONS:
        return f"\n\n{values[0]}\n\n"
    return " ".join(values[: 4 if _RANGES.intersection(values[1:2]) else 2])
