"""A text file: one article, perhaps under a title and a date."""

from predictors.text import normalise
from readassist.library.adding import Draft
from readassist.library.importers.dates import split_date_line

_LONGEST_TITLE = 200


def read_plain(text: str, fallback_title: str) -> Draft:
    published, body = split_date_line(normalise(text))
    first, _, rest = body.strip().partition("\n\n")
    if not (rest and _is_title(first)):
        return Draft(fallback_title, body, title_in_text=False, published=published)
    if published is None:
        published, rest = split_date_line(rest)
    return Draft(first, rest, published=published)


def _is_title(paragraph: str) -> bool:
    ends_a_sentence = paragraph.rstrip("\"'”’)").endswith((".", ":", ",", ";"))
    return len(paragraph) <= _LONGEST_TITLE and not ends_a_sentence
