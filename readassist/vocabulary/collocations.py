"""The words that occur with a word in the library, and the sentences that hold both."""

from collections import defaultdict
from collections.abc import Mapping
from math import log
from statistics import mode
from typing import Any, NamedTuple

from django.db.models import QuerySet

from readassist.annotations.aids import Shown
from readassist.annotations.models import Sentence
from readassist.runtime.caching import Compiled

MOST_WORDS, MOST_SENTENCES = 12, 5

_SAMPLE = 200
_WORDS_A_SENTENCE = 22
# In tenths of a Zipf. Words as common as "also" and "year" go with anything.
_EVERYDAY = 57
# Being rarer than this does not make a word more telling, or every misspelling would lead.
_RARE = 42
# With one sentence, the cloud would be that sentence.
_FEWEST_SENTENCES, _FEWEST_WORDS = 2, 3


class Companion(NamedTuple):
    """`form` is the lemma's commonest in those sentences, and `size` runs from 1 to 3."""

    form: str
    lemma: str
    size: int


@Compiled
def _sample(lemma: str, learner_id: int) -> QuerySet[Sentence, Any]:
    rows = Sentence.objects.offered_to(learner_id).filter(lemmas__contains=[lemma])
    return rows.values_list("text", "lemmas", "frequencies", "marks")[:_SAMPLE]


def companions(lemma: str, learner_id: int) -> list[Companion]:
    """List the words that occur with this one, in alphabetical order."""
    # News repeats its sentences from one article to the next.
    distinct = {row[0]: row for row in _sample(lemma, learner_id)}
    if len(distinct) < _FEWEST_SENTENCES:
        return []
    forms: dict[str, list[str]] = defaultdict(list)
    frequency = {}
    for text, lemmas, frequencies, marks in distinct.values():
        for word, value, start, end in zip(
            lemmas, frequencies, marks[::2], marks[1::2], strict=True
        ):
            forms[word].append(text[start:end].lower())
            frequency[word] = value
    counts = {word: len(found) for word, found in forms.items() if word != lemma}
    sizes = cloud(counts, frequency, len(distinct))
    found = sorted(Companion(mode(forms[word]), word, size) for word, size in sizes.items())
    return found if len(found) >= _FEWEST_WORDS else []


def cloud(
    counts: Mapping[str, int], frequency: Mapping[str, int], sentences: int
) -> dict[str, int]:
    """Sizes for the words that are there most often and furthest beyond chance."""

    def strength(word: str) -> float:
        share = 10 ** (max(frequency[word], _RARE) / 10 - 9)
        return counts[word] * log(counts[word] / (share * _WORDS_A_SENTENCE * sentences))

    fitting = [word for word in counts if 0 < frequency[word] < _EVERYDAY and strength(word) > 0]
    if len(repeated := [word for word in fitting if counts[word] > 1]) >= MOST_WORDS / 2:
        fitting = repeated
    best = sorted(fitting, key=lambda word: (-strength(word), -frequency[word]))[:MOST_WORDS]
    shown = [counts[word] for word in best] or [1]
    spread = max(max(shown) - min(shown), 2)
    return {word: 1 + round(2 * (counts[word] - min(shown)) / spread) for word in best}


def sentences_with(lemma: str, other: str, learner_id: int) -> list[Shown]:
    """Find the shortest sentences that hold both words, with the marks of both."""
    rows = Sentence.objects.offered_to(learner_id).filter(lemmas__contains=[lemma, other])
    columns = ("text", "lemmas", "marks", "version__article", "version__article__title")
    found = {}
    for text, lemmas, marks, article_id, title in rows.values_list(*columns)[: 10 * MOST_SENTENCES]:
        places = [2 * lemmas.index(each) for each in dict.fromkeys((lemma, other))]
        both = [at for place in places for at in marks[place : place + 2]]
        found[text] = Shown(text, both, article_id, title)
    return sorted(found.values(), key=lambda shown: len(shown.text))[:MOST_SENTENCES]
