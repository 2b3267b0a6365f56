"""Ranking what the dictionary has for each word of a text."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from operator import attrgetter
from typing import NamedTuple

from predictors import wordnet
from predictors.complexity import ComplexityModel, Target, without_capitals
from predictors.senses import Meaning, Question, SenseModel
from predictors.text import Document, Span
from readassist.annotations.models import sense_number
from readassist.dictionary.entries import Entry, Explanation, Sense
from readassist.dictionary.explain import explain
from readassist.dictionary.rows import WORDNET

# For each token, and each of its entries that was ranked, the chance of each sense by its number.
Chances = dict[int, list[dict[int, float]]]

_MOST_RANKED = 10
# An offensive sense comes first only with this chance: a wrong guess would insult the reader.
_SURE = 0.95
# The panel shows a second sense too, if it has this share of the first one's chance.
_CLOSE = 0.5


class Asked(NamedTuple):
    place: int
    senses: tuple[Sense, ...]
    question: Question


def explained(document: Document) -> dict[int, Explanation]:
    """Look each word of a text up, as a click on it would."""
    places = (place for place, token in enumerate(document.tokens) if token.is_word)
    return {place: explain(document, place, place + 1) for place in places}


def questions(document: Document, words: Mapping[int, Explanation]) -> list[Asked]:
    """List what to ask the sense model: a question for each entry with several senses."""
    return [
        Asked(place, entry.senses, Question(span, entry.headword, _meanings(entry)))
        for place, word in words.items()
        for entry, span in _to_rank(document, place, word)
        if len(entry.senses) > 1
    ]


def sense_chances(
    model: SenseModel, document: Document, words: Mapping[int, Explanation]
) -> Chances:
    asked = questions(document, words)
    found: Chances = {}
    answers = model.chances([each.question for each in asked])
    for (place, senses, _), chances in zip(asked, answers, strict=True):
        if not senses[0].is_offensive:
            chances[[each.is_offensive for each in senses] & (chances < _SURE)] = 0
        numbers = map(sense_number, senses)
        found.setdefault(place, []).append(dict(zip(numbers, chances.tolist(), strict=True)))
    return found


def rankings(chances: Chances) -> dict[int, list[int]]:
    """Return each token's likeliest senses in order, where that is not the dictionary's order."""
    found: dict[int, list[int]] = {}
    for place, entries in chances.items():
        for senses in entries:
            if (order := sorted(senses, key=senses.__getitem__, reverse=True)) != list(senses):
                found.setdefault(place, []).extend(order[:_MOST_RANKED])
    return found


def unsure_places(words: Mapping[int, Explanation], chances: Chances) -> set[int]:
    """Return the tokens for which the entry shown first has two likely senses."""
    places = set()
    for place, entries in chances.items():
        shown = words[place].first_entry
        for senses in entries:
            if shown and sense_number(shown.senses[0]) in senses:
                # Two senses with one wording share a number, so there may be no second.
                first, *others = sorted(senses.values(), reverse=True)
                if max(others, default=0) >= _CLOSE * first:
                    places.add(place)
    return places


def offensive_places(words: Mapping[int, Explanation], chances: Chances) -> set[int]:
    """Return the tokens whose likeliest sense is offensive."""
    places = set()
    for place, word in words.items():
        senses = word.entries[0].senses if word.entries else ()
        known = {number: c for entry in chances.get(place, ()) for number, c in entry.items()}
        best = max(senses, key=lambda sense: known.get(sense_number(sense), 0), default=None)
        if best is not None and best.is_offensive:
            places.add(place)
    return places


def phrase_scores(
    model: ComplexityModel, document: Document, words: Mapping[int, Explanation]
) -> dict[int, dict[str, float]]:
    phrases = [(place, entry) for place, word in words.items() for entry in word.phrases]
    spans = list(dict.fromkeys(entry.place for _, entry in phrases))
    quiet = without_capitals(document)
    scores = model.scores([Target(_span(quiet, characters)) for characters in spans])
    by_span = dict(zip(spans, scores.round(3).tolist(), strict=True))
    found: dict[int, dict[str, float]] = {}
    for place, entry in phrases:
        found.setdefault(place, {})[entry.headword] = by_span[entry.place]
    return found


def _to_rank(document: Document, place: int, word: Explanation) -> Iterator[tuple[Entry, Span]]:
    """A function word's entry is in an order that the model, fitted on WordNet, cannot better."""
    token = document.tokens[place]
    if token.content and word.entries:
        yield word.entries[0], Span(document, place, place + 1)
    for entry in word.phrases:
        yield entry, _span(document, entry.place)


def _span(document: Document, characters: tuple[int, int]) -> Span:
    start, end = (bisect_left(document.tokens, at, key=attrgetter("start")) for at in characters)
    return Span(document, start, end)


def _meanings(entry: Entry) -> tuple[Meaning, ...]:
    """Describe an entry's senses to the model. A sense that WordNet lacks has no count."""
    meanings = []
    for rank, sense in enumerate(entry.senses):
        if entry.source == WORDNET and sense.synset:
            own = wordnet.synset(sense.synset)
            meanings.append(Meaning(own.words, own.definition, own.examples, sense.uses, own.id))
        else:
            words = (entry.headword, *sense.synonyms)
            uses = max(sense.uses, 8 >> rank)
            meanings.append(Meaning(words, sense.definition, sense.examples, uses, sense.synset))
    return tuple(meanings)
