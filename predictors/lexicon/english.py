"""Tell whether an analysed text is English, so that no figure is given for one that is not."""

from predictors.lexicon import frequency, wordnet
from predictors.lexicon.inflection import is_lemma
from predictors.text import Document, Token
from predictors.text.forms import plain_form

_COMMON_ZIPF, _MOST_FOREIGN = 4.5, 0.25


def ordinary_words(document: Document) -> list[Token]:
    """Its words, less names and numbers, which belong to no language."""
    return [t for t in document.tokens if t.is_word and t.pos != "NUM" and not t.is_name]


def is_mostly_english(document: Document) -> bool:
    words = ordinary_words(document)
    return sum(not _is_english(word) for word in words) <= _MOST_FOREIGN * len(words)


def _is_english(word: Token) -> bool:
    is_listed = any(is_lemma(word.lemma.lower(), pos) for pos in wordnet.FILE_SUFFIXES)
    return is_listed or frequency.zipf(plain_form(word.text).lower()) >= _COMMON_ZIPF
