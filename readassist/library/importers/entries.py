"""From a feed's entries to articles: what is new, and the story behind a teaser."""

from collections.abc import Iterable
from dataclasses import replace

from predictors.errors import InputError
from readassist.accounts.models import User
from readassist.library.adding import Draft
from readassist.library.classifying import is_english
from readassist.library.importers.addresses import read_address
from readassist.library.importers.feeds import Entry
from readassist.library.importers.found import Found
from readassist.library.importers.limits import MAX_PATIENT_SECONDS
from readassist.library.models import Article


def not_imported(entries: Iterable[Entry], reader: User | None = None) -> list[Entry]:
    """Whole stories may all link to one page, so for them the title must match too."""
    entries = list(entries)
    links = {entry.draft.url for entry in entries} - {""}
    known = set(
        Article.objects.visible_to(reader).filter(url__in=links).values_list("url", "title")
    )
    known_links = {url for url, _ in known}
    return [
        entry
        for entry in entries
        if (entry.draft.url, entry.draft.title) not in known
        and not (entry.is_teaser and entry.draft.url in known_links)
    ]


def read_entry(entry: Entry, feed_name: str) -> Found:
    place = f"{feed_name}, {entry.link or repr(entry.draft.title)}"
    if not entry.is_teaser:
        refusal = InputError("the text is not in English")
        return Found(place, entry.draft if is_english(entry.draft.body) else refusal)
    if not entry.link:
        return Found(place, InputError("the entry has neither its whole text nor a link"))
    page, *more = read_address(entry.link, seconds=MAX_PATIENT_SECONDS)
    if more:
        return Found(place, InputError("the entry links to a book; import that address itself"))
    if isinstance(page.content, InputError):
        return Found(place, page.content)
    return Found(place, _completed(entry.draft, page.content))


def _completed(teaser: Draft, page: Draft) -> Draft:
    """The entry's link is kept even if it redirects, so that the entry is known next time."""
    titled = teaser if teaser.title_in_text else page
    return replace(
        teaser,
        title=titled.title,
        title_in_text=titled.title_in_text,
        body=page.body,
        licence=teaser.licence or page.licence,
        published=teaser.published or page.published,
    )
