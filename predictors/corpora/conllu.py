"""Read a CoNLL-U treebank file back into running text, with each word's place in it."""

from collections.abc import Iterator
from pathlib import Path

from predictors.text import Document, Token, read_text


def read_conllu(path: Path) -> Document:
    """The file as one Document. Contractions stay split into words, as the treebank has them."""
    text, tokens = "", []
    paragraph, gap = 0, ""
    for sentence, block in enumerate(read_text(path).strip().split("\n\n")):
        lines = block.split("\n")
        if text and any(line.startswith("# newpar") for line in lines):
            paragraph, gap = paragraph + 1, "\n\n"
        for form, lemma, pos, space_after in _words(lines):
            text += gap + form
            start = len(text) - len(form)
            tokens.append(Token(form, lemma, pos, paragraph, sentence, start, len(text)))
            gap = " " if space_after else ""
    return Document(text, tuple(tokens))


def _words(lines: list[str]) -> Iterator[tuple[str, str, str, bool]]:
    # Inside a multi-word token ("4-5  don't"), spacing is that of the whole token.
    spacing: dict[int, bool] = {}
    for line in lines:
        if line.startswith("#"):
            continue
        number, form, lemma, pos, *_, notes = line.split("\t")
        space_after = "SpaceAfter=No" not in notes.split("|")
        if "-" in number:
            first, last = map(int, number.split("-"))
            spacing = dict.fromkeys(range(first, last), False) | {last: space_after}
        elif "." not in number:
            yield form, lemma, pos, spacing.get(int(number), space_after)
