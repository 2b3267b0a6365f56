"""What a text is: English or not, its topics, and whether it is violent or sexual.

The lists of words, here and in `topics.tsv`, are model-written.
"""

import re
import unicodedata
from collections import Counter
from functools import cache
from math import log1p
from pathlib import Path
from typing import NamedTuple

from predictors.lexicon.frequency import zipf
from predictors.text import Document
from readassist.library.models import Flag

_SAMPLE = 400
_FEWEST_WORDS = 5
# English prose has over nine words in ten at this frequency or above, and a list of hard words
# has half. Other languages share their short words with English, so those are not counted.
_LISTED_ZIPF, _SHORTEST, _LEAST_SHARE = 3.0, 4, 0.5
_LISTS = Path(__file__).with_name("topics.tsv")
# A story says what it is about at its start.
_OPENING_TOKENS, _OPENING_WEIGHT = 50, 3
# Three different words, or two at the start.
_LEAST_SCORE = 2.5
_SECOND_SHARE = 0.7
# One sure word is enough. A weak one counts double at the start, where a story says what it is.
_ENOUGH, _LEAD_TOKENS = 4, 50


def is_english(text: str) -> bool:
    """Names are left out, and a very short text has the benefit of the doubt."""
    # With its accent split off, café does not count as another script.
    words = re.findall(r"[^\W\d_]+", unicodedata.normalize("NFD", text[: 20 * _SAMPLE]))
    if sum(map(len, filter(str.isascii, words))) < sum(map(len, words)) / 2:
        return False
    telling = [word for word in words if len(word) >= _SHORTEST and not word.istitle()][:_SAMPLE]
    listed = sum(zipf(word) >= _LISTED_ZIPF for word in telling)
    return len(telling) < _FEWEST_WORDS or listed >= _LEAST_SHARE * len(telling)


def topics_of(document: Document) -> list[str]:
    """Return up to two topics of a text, the likeliest first."""
    counts: Counter[str] = Counter()
    for place, token in enumerate(document.tokens):
        counts[token.lemma.lower()] += _OPENING_WEIGHT if place < _OPENING_TOKENS else 1
    scores = {
        topic: sum(log1p(counts[word]) for word in words) for topic, words in _words().items()
    }
    best = sorted(scores, key=lambda topic: -scores[topic])[:2]
    least = max(_LEAST_SCORE, _SECOND_SHARE * scores[best[0]])
    return [topic for topic in best if scores[topic] >= least]


@cache
def _words() -> dict[str, list[str]]:
    rows = (line.split("\t") for line in _LISTS.read_text(encoding="utf-8").splitlines())
    return {topic: words.split() for topic, words in rows}


class Signs(NamedTuple):
    """`sure` words have no harmless use in news. `weak` ones count only in numbers."""

    sure: frozenset[str]
    weak: frozenset[str]


def _signs(sure: str, weak: str) -> Signs:
    return Signs(frozenset(sure.split()), frozenset(weak.split()))


_SIGNS = {
    Flag.VIOLENT: _signs(
        "assassin assassinate assassination atrocity behead bloodshed corpse decapitate dismember "
        "genocide gunfire gunman gunshot homicide immolation lynch manslaughter massacre maul "
        "murder murderer mutilate stab stabbing strangle suicide torture",
        "abduct airstrike assault bomb bomber bombing casualty dead deadly drown execute fatal "
        "fatality gun hostage injure kidnap kill killer killing knife militant missile rifle "
        "shooter shooting slaughter terrorism terrorist victim violence violent wound",
    ),
    Flag.SEXUAL: _signs(
        "brothel erotic genital incest intercourse masturbate masturbation molest molestation "
        "orgasm paedophile paedophilia pedophile pedophilia pædophilia penis porn pornographic "
        "pornography prostitute prostitution rape rapist sodomy vagina",
        "fetish grope indecent lewd naked nude nudity obscene sex sexual sexually",
    ),
}
SIGN_WORDS = frozenset(word for signs in _SIGNS.values() for word in signs.sure | signs.weak)


def flags_of(document: Document) -> list[str]:
    def weight(place: int, signs: Signs) -> int:
        token = document.tokens[place]
        # Headlines and `Lynch` have capitals alike, so a name counts only in lower case.
        forms = (
            {token.text}
            if token.is_name and token.paragraph
            else {token.lemma.lower(), token.text.lower()}
        )
        if not forms.isdisjoint(signs.sure):
            return _ENOUGH
        return 0 if forms.isdisjoint(signs.weak) else 1 + (place < _LEAD_TOKENS)

    places = range(len(document.tokens))
    return [
        flag.value
        for flag, signs in _SIGNS.items()
        if sum(weight(place, signs) for place in places) >= _ENOUGH
    ]
