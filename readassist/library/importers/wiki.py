"""The articles in a MediaWiki dump. Wikinews pages also give their date and licence."""

import re
from collections.abc import Iterator
from datetime import date
from typing import IO
from urllib.parse import quote

import mwparserfromhell
from mwparserfromhell.nodes import Template
from mwparserfromhell.wikicode import Wikicode

from predictors.errors import InputError
from readassist.library.adding import Draft
from readassist.library.importers.categories import topics_for
from readassist.library.importers.dates import possible_dates
from readassist.library.importers.found import Found
from readassist.library.importers.sources import credit
from readassist.library.importers.wiki_dump import Page, read_pages
from readassist.library.importers.wikitext import prose, template_name, words

_PUBLISHED = {"publish", "published", "archive", "archived"}
_DISAMBIGUATION = {"disambiguation", "disambig", "dab"}
_PUBLISHED_MARK = re.compile(r"\{\{\s*(template:)?(publish|archive)", re.IGNORECASE)
_DATE_TEMPLATE = re.compile(r"\{\{\s*(?:template:)?(?:date|byline)\s*\|[^{}]*\}\}", re.IGNORECASE)


def read_wiki(dump: IO[bytes], name: str) -> Iterator[Found]:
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
    """Far quicker than `draft_of`. None for an unpublished page, `date.min` for an undated one."""
    if not _PUBLISHED_MARK.search(page.wikitext):
        return None
    dating = mwparserfromhell.parse("".join(_DATE_TEMPLATE.findall(page.wikitext)))
    return _date(_templates(dating)) or date.min


def _templates(code: Wikicode) -> dict[str, Template]:
    """The first of each name."""
    return {template_name(template): template for template in code.filter_templates()[::-1]}


def address_of(page: Page) -> str:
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
