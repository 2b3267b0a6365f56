"""Word frequencies from `wordfreq`, on the Zipf scale: 3 is once in a million words, 0 unknown.

Lists load on first use, so importing this is cheap.
"""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

_STEM_LENGTH = 6
_LATIN_WORD = re.compile("[a-zà-ÿ]+")
_DOUBLED = re.compile(r"(.)\1")
_SAME_SOUNDS = (("ph", "f"), ("th", "t"), ("y", "i"), ("k", "c"), ("z", "s"))
_ROMANCE_ENDINGS = ("", "a", "e", "o", "ar", "er")


def zipf(text: str) -> float:
    """Of an English word, or of a phrase as estimated from its words."""
    import wordfreq

    return wordfreq.zipf_frequency(text, "en")


def listed_zipf(*words: str) -> float:
    """Of some lower-case English words taken together, each exactly as it is spelt."""
    shares = _english_shares()
    return _from_share(sum(shares.get(word, 0.0) for word in words))


def foreign_zipf(word: str, language: str) -> float:
    """Of the same spelling in another language's texts: a loan, a cognate or a famous word."""
    return _latin_words(language).get(word, 0.0)


def stem_zipf(word: str, language: str) -> float:
    """Of the words of a language that start like this one, give or take spelling habits."""
    stem, shares = _plain_spelling(word), _stem_shares(language)
    if len(stem) >= _STEM_LENGTH:
        return _from_share(shares.get(stem[:_STEM_LENGTH], 0.0))
    forms = (stem.rstrip("e") + ending for ending in _ROMANCE_ENDINGS)
    return _from_share(max(shares.get(form, 0.0) for form in forms))


def commonest(language: str) -> Iterable[str]:
    """The words in Latin letters that occur at least once in a million."""
    return _latin_words(language).keys()


def _from_share(share: float) -> float:
    return math.log10(share) + 9 if share else 0.0


def _plain_spelling(word: str) -> str:
    plain = unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()
    for spelling, sound in _SAME_SOUNDS:
        plain = plain.replace(spelling, sound)
    return _DOUBLED.sub(r"\1", plain)


@cache
def _english_shares() -> Mapping[str, float]:
    import wordfreq

    return wordfreq.get_frequency_dict("en", "best")


def _entries(language: str, size: str) -> Iterator[tuple[str, float]]:
    import wordfreq

    # wordfreq's own getters would keep every whole list in memory.
    buckets = wordfreq.read_cBpack(wordfreq.available_languages(size)[language])
    return ((word, 9 - index / 100) for index, bucket in enumerate(buckets) for word in bucket)


@cache
def _latin_words(language: str) -> Mapping[str, float]:
    # English words are too rare in Chinese and Japanese to reach the short lists.
    entries = _entries(language, "large" if language in {"zh", "ja"} else "small")
    return {word: value for word, value in entries if _LATIN_WORD.fullmatch(word)}


@cache
def _stem_shares(language: str) -> Mapping[str, float]:
    shares: dict[str, float] = defaultdict(float)
    for word, value in _latin_words(language).items():
        shares[_plain_spelling(word)[:_STEM_LENGTH]] += 10 ** (value - 9)
    return shares
