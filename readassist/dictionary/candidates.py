"""Runs of words around a token that might be dictionary phrases."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from predictors.text.document import Token
from readassist.dictionary.spelling import fold

LONGEST_PHRASE = 6
_LONGEST_OBJECT = 4
_POSSESSIVES = frozenset({"my", "your", "his", "her", "its", "our", "their"})
_ADVERB_PARTICLES = frozenset({"apart", "aside", "away", "back", "forward", "out", "together"})
# These may instead be prepositions, as in `put the book on the table`.
_OTHER_PARTICLES = frozenset({"around", "down", "in", "off", "on", "over", "through", "up"})
_TIME_WORDS = frozenset({"last", "next", "today", "tomorrow", "tonight", "yesterday"})
_NOUN_TAGS = frozenset({"NOUN", "PROPN", "PRON", "NUM"})
_NOUN_PHRASE_TAGS = _NOUN_TAGS | {"DET", "ADJ"}


class Candidate(NamedTuple):
    """`words` leaves out the object of a split verb. `after` is the token that comes next."""

    spelling: str
    words: Sequence[Token]
    after: Token | None
    # The part of speech that the phrase must have for this spelling of it to make sense.
    pos: str | None = None
    is_split: bool = False
    is_hyphenated: bool = False


def candidates(tokens: Sequence[Token], index: int) -> Iterator[Candidate]:
    """Yield every run of words that holds `tokens[index]` and might be a phrase."""
    before = list(_reach(tokens, index, -1))[::-1]
    window = [*before, index, *_reach(tokens, index, 1)]
    here = len(before)
    for first in range(here + 1):
        for stop in range(max(here + 1, first + 2), min(first + LONGEST_PHRASE, len(window)) + 1):
            words = [tokens[position] for position in window[first:stop]]
            after = tokens[window[stop]] if stop < len(window) else None
            hyphens = window[stop - 1] - window[first] + 1 - len(words)
            for candidate in inflections(words, after):
                yield (
                    candidate._replace(is_hyphenated=True)
                    if hyphens == len(words) - 1
                    else candidate
                )
            if here in (first, stop - 1) and _is_split_verb(words, after):
                verb, particle = words[0], words[-1]
                spelling = fold(f"{verb.lemma} {particle.text}")
                yield Candidate(spelling, [verb, particle], after, "VERB", is_split=True)


def inflections(words: Sequence[Token], after: Token | None) -> Iterator[Candidate]:
    """Yield the words as written, and then with a phrase's inflected word in its plain form."""
    forms = [fold(word.text) for word in words]
    yield Candidate(_join(forms), words, after)
    first, last = fold(words[0].lemma), fold(words[-1].lemma)
    if words[0].pos in {"VERB", "AUX"}:
        yield Candidate(_join([first, *forms[1:]]), words, after, "VERB")
        if not _POSSESSIVES.isdisjoint(forms):
            rest = ["one's" if form in _POSSESSIVES else form for form in forms[1:]]
            yield Candidate(_join([first, *rest]), words, after, "VERB")
    elif words[0].pos == "NOUN" and words[1].pos in {"ADP", "ADJ"} and first != forms[0]:
        yield Candidate(_join([first, *forms[1:]]), words, after, "NOUN")  # `points of view`
    if forms[-1].endswith("s") or last != forms[-1]:
        singular = last if last != forms[-1] else last.removesuffix("s")
        yield Candidate(_join([*forms[:-1], singular]), words, after, "NOUN")


def starts_object(token: Token | None) -> bool:
    return (
        token is not None
        and (token.pos in _NOUN_PHRASE_TAGS or token.text.endswith("ing"))
        and token.text.lower() not in _TIME_WORDS
    )


def _join(forms: Sequence[str]) -> str:
    return " ".join(forms).replace(" '", "'")


def _reach(tokens: Sequence[Token], index: int, step: int) -> Iterator[int]:
    """Positions of words outwards from a token, across hyphens and up to any other mark."""
    stop = index + step * (LONGEST_PHRASE + 1)
    for position in range(index + step, min(max(stop, -1), len(tokens)), step):
        token, inner = tokens[position], tokens[position - step]
        if token.sentence != tokens[index].sentence:
            return
        if token.is_word:
            yield position
        elif fold(token.text) != " " or not (token.start == inner.end or token.end == inner.start):
            return


def _is_split_verb(words: Sequence[Token], after: Token | None) -> bool:
    verb, *between, particle = words
    if verb.pos != "VERB" or not _is_object(between):
        return False
    if particle.text.lower() in _ADVERB_PARTICLES:
        return after is None or after.text != "of"
    return particle.text.lower() in _OTHER_PARTICLES and not starts_object(after)


def _is_object(words: Sequence[Token]) -> bool:
    """One short noun phrase: `it`, `the strike`, `the union's strike`."""
    if not 0 < len(words) <= _LONGEST_OBJECT:
        return False
    if words[-1].pos not in _NOUN_TAGS and words[-1].text not in {"this", "that", "all"}:
        return False
    starts_again = any(word.pos in {"DET", "PRON"} and word.text != "all" for word in words[1:])
    return not starts_again and all(
        word.pos in _NOUN_PHRASE_TAGS or fold(word.text) in {"'s", "'"} for word in words
    )
