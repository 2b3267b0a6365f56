"""The words of a feed's entry, and whether they are the story or only a teaser for it."""

import html
import re
from typing import Any

from predictors.text import normalise
from readassist.library.importers.markup import paragraphs_in, parse
from readassist.library.importers.paragraphs import Paragraph

# Few teasers are this long, and fetching the page of a shorter story does no harm.
_STORY_WORDS = 120
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_BLOG_FOOTER = re.compile(r"The post .{1,300} (appeared first|first appeared) on .{1,200}")
_TRAILS_OFF = re.compile(r"(…|\.\.\.)[\])\s]*$")
_POINTS_ON = re.compile(
    r"\b(Continue [Rr]eading|Keep [Rr]eading|Read [Mm]ore|Read (the )?([Ff]ull|[Rr]est))\b"
)
_ENDING_CHARACTERS = 150


def story_of(item: dict[str, Any], *, has_link: bool) -> tuple[list[Paragraph], bool]:
    """The longest text that the entry has, and whether it is a teaser."""
    summary = _paragraphs(item.get("summary_detail"))
    texts = [_paragraphs(detail) for detail in item.get("content", [])]
    story = max([summary, *texts], key=_words)
    if not story or _is_cut(story):
        return story, True
    # Some feeds repeat the summary as the content, with a picture's credit or the like.
    says_more = _words(story) >= 2 * _words(summary)
    return story, has_link and _words(story) < _STORY_WORDS and not says_more


def one_line(detail: dict[str, Any] | None) -> str:
    return " ".join(normalise(" ".join(part.text for part in _paragraphs(detail))).split())


def _paragraphs(detail: dict[str, Any] | None) -> list[Paragraph]:
    if not detail:
        return []
    text, is_markup = detail.get("value", ""), "html" in detail.get("type", "")
    if is_markup and _TAG.search(text):
        parts = list(paragraphs_in(parse(text)))
    else:
        plain = normalise(html.unescape(text) if is_markup else text)
        parts = [Paragraph(part) for part in plain.split("\n\n") if part]
    return [part for part in parts if not _BLOG_FOOTER.fullmatch(part.text.strip())]


def _is_cut(story: list[Paragraph]) -> bool:
    ending = story[-1].text[-_ENDING_CHARACTERS:]
    return bool(_TRAILS_OFF.search(ending) or _POINTS_ON.search(ending))


def _words(story: list[Paragraph]) -> int:
    return sum(len(part.text.split()) for part in story)
