"""An article from the paragraphs of a formatted document."""

from collections.abc import Iterable
from typing import NamedTuple

from predictors.text import normalise
from predictors.text.dialogue import opens_with_turn
from readassist.library.adding import Draft
from readassist.library.importers.dates import possible_dates, split_date_line
from readassist.library.importers.plain import looks_like_title


class Paragraph(NamedTuple):
    text: str
    is_heading: bool = False


def draft_from(paragraphs: Iterable[Paragraph], fallback_title: str, title: str = "") -> Draft:
    """`title` is the one in the document's properties. A heading above the story outranks it."""
    story = [
        Paragraph(text, paragraph.is_heading)
        for paragraph in paragraphs
        for text in normalise(paragraph.text).split("\n\n")
        if text
    ]
    title = " ".join(normalise(title).split())
    opening = 1 if story and possible_dates(story[0].text) else 0
    if _opens_with_title(story[opening:], title):
        title = story.pop(opening).text
    published, body = split_date_line("\n\n".join(paragraph.text for paragraph in story))
    return Draft(
        title or fallback_title, body.strip(), title_in_text=bool(title), published=published
    )


def _opens_with_title(story: list[Paragraph], stated_title: str) -> bool:
    if not story:
        return False
    first, *rest = story
    if first.is_heading or first.text == stated_title:
        return True
    # People often make a title bold and give it no style. It stands out only above sentences.
    return (
        (not stated_title or stated_title.startswith(first.text))
        and looks_like_title(first.text)
        and not opens_with_turn("\n".join(paragraph.text for paragraph in story))
        and not all(looks_like_title(paragraph.text) for paragraph in rest)
    )
