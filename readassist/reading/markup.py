"""An article's text as HTML in which every word can be clicked."""

from collections.abc import Collection
from html import escape

from django.utils.safestring import SafeString

from predictors.text import Document


def paragraphs(
    document: Document, highlighted: Collection[int], looked_up: Collection[int]
) -> list[SafeString]:
    """Each paragraph's inner HTML.

    Words are inline and the text between them is kept, so punctuation wraps with its word.
    """
    pieces: list[list[str]] = []
    position = 0
    for index, token in enumerate(document.tokens):
        if token.paragraph == len(pieces):
            pieces.append([])
        elif token.start > position:
            pieces[-1].append(" ")
        position = token.end
        html = escape(token.text, quote=False)
        if token.is_word:
            classes = _classes(index in highlighted, index in looked_up)
            html = f'<span data-i="{index}"{classes}>{html}</span>'
        pieces[-1].append(html)
    return [SafeString("".join(paragraph)) for paragraph in pieces]


def _classes(highlighted: bool, looked_up: bool) -> str:
    if not (highlighted or looked_up):
        return ""
    names = ["highlight"] * highlighted + ["looked-up"] * looked_up
    return f' class="{" ".join(names)}"'
