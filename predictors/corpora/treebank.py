"""Read a CoNLL-U treebank, and measure how well the analyser agrees with it.

Tokens match only on the exact character span.
"""

from collections.abc import Iterable, Iterator, Set
from pathlib import Path
from typing import NamedTuple

from predictors.text import Document, Token, read_text
from predictors.text.document import CONTENT_TAGS

_Pair = tuple[Token | None, Token | None]


def read_conllu(path: Path) -> Document:
    """Read a treebank as one Document. Contractions stay split, as the treebank has them."""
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


class Agreement(NamedTuple):
    """Percentages. A gold token that the analyser split or joined counts as wrong."""

    content_f1_names_apart: float
    content_f1_names_in: float
    name_f1: float
    pos_accuracy: float
    lemma_accuracy: float
    content_lemma_accuracy: float


def agreement(documents: Iterable[tuple[Document, Document]]) -> Agreement:
    """Score (gold, analysed) pairs of the same text. Lemmas are compared without case."""
    pairs = [pair for gold, found in documents for pair in _align(gold, found)]
    golden = [(gold, found) for gold, found in pairs if gold]
    lemmas = [
        (gold, bool(found and found.lemma.lower() == gold.lemma.lower())) for gold, found in golden
    ]
    return Agreement(
        _f1(pairs, CONTENT_TAGS - {"PROPN"}),
        _f1(pairs, CONTENT_TAGS),
        _f1(pairs, {"PROPN"}),
        _percent([bool(found and found.pos == gold.pos) for gold, found in golden]),
        _percent([right for _, right in lemmas]),
        _percent([right for gold, right in lemmas if gold.content]),
    )


def _align(gold: Document, found: Document) -> list[_Pair]:
    if gold.text != found.text:
        raise ValueError("The texts differ, so their offsets cannot be compared.")
    left, right = ({(t.start, t.end): t for t in side.tokens} for side in (gold, found))
    return [(left.get(span), right.get(span)) for span in left.keys() | right.keys()]


def _f1(pairs: list[_Pair], tags: Set[str]) -> float:
    marks = [[bool(token and token.pos in tags) for token in pair] for pair in pairs]
    return 200 * sum(map(all, marks)) / sum(map(sum, marks))


def _percent(outcomes: list[bool]) -> float:
    return 100 * sum(outcomes) / len(outcomes)
