"""A text's difficulty, and a rough CEFR level for it."""

from bisect import bisect_right
from dataclasses import replace
from math import log

import numpy as np

from predictors.arrays import Floats
from predictors.complexity.interface import ComplexityModel, Target
from predictors.corpora import CEFR_LEVELS
from predictors.lexicon import word_zipf
from predictors.text import Document, Span, Token
from predictors.text.tokeniser import is_opaque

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
    """Tell whether a learner could have studied a word, unlike a name, number or address."""
    has_letters = any(map(str.isalpha, token.text))
    return token.is_word and has_letters and not (token.is_name or is_opaque(token.text))


def word_scores(model: ComplexityModel, document: Document) -> Floats:
    """Score each token's complexity, with NaN for all that is not vocabulary."""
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
    """Lower the case of all but names, since the models take capitals for abbreviations."""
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
    """Rate a text by the mean complexity of its new content words, and its sentence length."""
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
    return CEFR_LEVELS[bisect_right(LEVEL_STARTS, difficulty)]
