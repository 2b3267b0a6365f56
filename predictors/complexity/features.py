"""A word or phrase as numbers: those of its rarest word and of its commonest."""

from collections.abc import Sequence

import numpy as np

from predictors.arrays import Floats
from predictors.complexity.interface import Target
from predictors.lexicon.word_features import word_feature_names, word_row, word_zipf
from predictors.text.document import Span, Token

GENRES = ("bible", "biomed", "europarl")
_CAPITALS = ("name", "capital", "all_capitals")


def extremes(span: Span) -> tuple[Token, Token]:
    """Its rarest content word and its commonest. A word alone is both."""
    words = [token for token in span.tokens if token.content] or span.tokens
    ordered = sorted(words, key=lambda token: word_zipf(token.text))
    return ordered[0], ordered[-1]


def word_columns(tokens: Sequence[Token]) -> Floats:
    columns = np.empty((len(tokens), len(word_feature_names()) + len(_CAPITALS)), np.float32)
    for row, token in zip(columns, tokens, strict=True):
        row[: -len(_CAPITALS)] = word_row(token.text, token.lemma, token.pos)
        row[-len(_CAPITALS) :] = token.is_name, token.text[:1].isupper(), token.text.isupper()
    return columns


def genre_columns(targets: Sequence[Target]) -> Floats:
    return np.array([[each.genre == genre for genre in GENRES] for each in targets], np.float32)


def feature_columns(targets: Sequence[Target]) -> Floats:
    rarest, commonest = zip(*(extremes(target.span) for target in targets), strict=True)
    shape = [
        (len(target.span.text.split()), word is target.span.tokens[0])
        for target, word in zip(targets, rarest, strict=True)
    ]
    return np.hstack([word_columns(rarest), word_columns(commonest), np.array(shape, np.float32)])
