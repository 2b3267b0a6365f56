"""A text's difficulty, and a rough CEFR level for it."""

from bisect import bisect_right
from dataclasses import replace
from math import log

import numpy as np

from predictors.arrays import Floats
from predictors.complexity.interface import ComplexityModel, Target
from predictors.lexicon.word_features import word_zipf
from predictors.text.document import Document, Span, Token
from predictors.text.forms import is_opaque

LEVELS = ("A1", "A2", "B1", "B2", "C1", "C2")
# The difficulty at which each level after A1 begins.
LEVEL_STARTS = (0.187, 0.207, 0.23, 0.265, 0.305)

# A lemma that came within so many tokens has just been learned, and does not count again.
_MEMORY = 200
# Words a sentence: the shortest mean that counts, a usual one, and the longest.
_SHORT, _USUAL, _LONG = 8, 18, 32
_SENTENCE_WEIGHT = 0.025
# The data rates no word such as "the" or "you", and a model takes them for abbreviations.
_EVERYDAY_ZIPF, _EVERYDAY_SCORE = 5.0, 0.1


def is_vocabulary(token: Token) -> bool:
    """Names, numbers and addresses are not words that a learner could have studied."""
    has_letters = any(map(str.isalpha, token.text))
    return token.is_word and has_letters and not (token.is_name or is_opaque(token.text))


def word_scores(model: ComplexityModel, document: Document) -> Floats:
    """One a token, and NaN for all but vocabulary."""
    scores, places = np.full(len(document.tokens), np.nan), []
    for place, token in enumerate(document.tokens):
        if not is_vocabulary(token):
            continue
        if token.content or word_zipf(token.text) < _EVERYDAY_ZIPF:
            places.append(place)
        else:
            scores[place] = _EVERYDAY_SCORE
    quiet = without_capitals(document)
    scores[places] = model.scores([Target(Span(quiet, place, place + 1)) for place in places])
    return scores


def without_capitals(document: Document) -> Document:
    """But for names. In the data, capitals mark abbreviations; in news, headlines and shouting."""
    tokens = tuple(
        replace(token, text=token.text.lower())
        if token.text.isascii() and not token.is_name
        else token
        for token in document.tokens
    )
    characters = list(document.text)
    for token in tokens:
        characters[token.start : token.end] = token.text
    return Document("".join(characters), tokens)


def difficulty(document: Document, scores: Floats) -> float | None:
    """The mean complexity of the new content words, and a little for long sentences."""
    last_seen: dict[str, int] = {}
    counted = []
    for place, (token, score) in enumerate(zip(document.tokens, scores, strict=True)):
        is_new = place - last_seen.get(token.lemma.lower(), -_MEMORY) >= _MEMORY
        if is_new and token.content and not np.isnan(score):
            counted.append(score)
            last_seen[token.lemma.lower()] = place
    if not counted:
        return None
    words = [token for token in document.tokens if token.is_word]
    length = np.clip(len(words) / len({word.sentence for word in words}), _SHORT, _LONG)
    return round(float(np.mean(counted)) + _SENTENCE_WEIGHT * log(length / _USUAL), 4)


def cefr_level(difficulty: float) -> str:
    return LEVELS[bisect_right(LEVEL_STARTS, difficulty)]
