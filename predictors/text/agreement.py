"""How well an analysis agrees with a treebank. Tokens match only on the exact character span."""

from collections.abc import Iterable, Set
from typing import NamedTuple

from predictors.text.document import CONTENT_TAGS, Document, Token

_Pair = tuple[Token | None, Token | None]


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
