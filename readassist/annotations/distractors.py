"""Wrong options for a gap-fill, and the stock of words that they are chosen from."""

import re
import zlib
from collections.abc import Collection, Sequence
from functools import cache
from itertools import takewhile
from math import exp

from predictors.lexicon import frequency, network, wordnet
from predictors.lexicon.capitals import capitals
from predictors.lexicon.families import are_one_family
from predictors.lexicon.inflection import base_forms, is_lemma
from predictors.lexicon.modifiers import is_foreign_to
from predictors.lexicon.nearness import are_near, meanings
from predictors.lexicon.word_forms import Form, form_of, inflect, is_own_past
from predictors.text import Span, Token, claws
from readassist.annotations.synonyms import is_wholesome

# The British National Corpus's tags for each form.
_TAGS = {
    ("NOUN", Form.BASE): ("NN1",),
    ("NOUN", Form.S): ("NN2",),
    ("VERB", Form.BASE): ("VVB", "VVI"),
    ("VERB", Form.S): ("VVZ",),
    ("VERB", Form.PAST): ("VVD", "VVN"),
    ("VERB", Form.ING): ("VVG",),
    ("ADJ", Form.BASE): ("AJ0",),
    ("ADJ", Form.COMPARATIVE): ("AJC",),
    ("ADJ", Form.SUPERLATIVE): ("AJS",),
}
_MAINLY = 0.75
_SHORTEST_IN_STOCK = 4
# No adverbs: in about half of their gaps, an unrelated one fits too.
_GAP_TAGS = frozenset({"NOUN", "VERB", "ADJ"})
_WHOLE_SENTENCE = 200
# Shorter tokens are mostly scraps, such as the halves of `[W]e`.
_SHORTEST = 3
# In steps of Zipf frequency: how far chance may move a word, and the cost of each unlikeness.
_SHUFFLE, _PER_LETTER, _OTHER_ENDING, _OTHER_GRAMMAR = 0.3, 0.03, 1.0, 0.6
_RAREST, _WIDEST_GAP = 3.0, 1.0
_TELLING_ENDING = re.compile("(ly|ed|ing)$")
# The sound of `h`, `u`, `eu` and `one` cannot be told from the letters, so these follow neither.
_AFTER_ARTICLE = {"a": re.compile("[^aeiouhx]"), "an": re.compile("(?!eu|ew|on[ce])[aeio]")}
_BEFORE_BASE = frozenset(
    {"to", "can", "could", "do", "may", "might", "must", "should", "will", "would"}
)
_BEFORE_PARTICIPLE = frozenset({"be", "have"})
# WordNet's classes of adjectives say nothing about meaning.
_WITH_FIELDS = frozenset({"NOUN", "VERB"})
_MAIN_SENSES = 2


@cache
def stock(pos: str) -> dict[str, float]:
    """Lemmas that are met at least once in a million words, with their Zipf frequencies."""
    listed = frequency.common_words("en").items()
    return {
        word: zipf
        for word, zipf in listed
        if len(word) >= _SHORTEST_IN_STOCK and is_lemma(word, pos) and word not in capitals().always
    }


@cache
def option(lemma: str, pos: str, form: Form) -> str | None:
    """Inflect a lemma as a wrong option, if that gives a real, ordinary and harmless word."""
    word = inflect(lemma, pos, form) if (pos, form) in _TAGS else None
    if word is None or tag_share(word, _TAGS[pos, form]) < _MAINLY:
        return None
    # `older` and `findings` are lemmas too, but do not look like the base form.
    if pos != "VERB" and base_forms(lemma, pos):
        return None
    is_fit = _is_mainly(lemma, pos) and _is_ordinary(lemma, pos) and is_wholesome(lemma, pos)
    return word if is_fit else None


def tag_share(word: str, tags: tuple[str, ...]) -> float:
    """Return the share of a word's uses in the tagger's corpus that have these tags, or 0."""
    if not claws.is_known(word):
        return 0.0
    chances = {tag: exp(score) for tag, score in claws.tag_probabilities(word).items()}
    return sum(chances.get(tag, 0.0) for tag in tags) / (sum(chances.values()) or 1)


def _is_mainly(lemma: str, pos: str) -> bool:
    """`threaded` is always a verb, but `thread` owes its frequency to the noun."""
    senses = {tag: network.senses_of(lemma, tag) for tag in wordnet.FILE_SUFFIXES}
    weights = {tag: sum(sense.uses + 1 for sense in found) for tag, found in senses.items()}
    return 2 * weights[pos] > sum(weights.values())


def _is_ordinary(lemma: str, pos: str) -> bool:
    """Its first sense is no name as any part of speech, and no number."""
    firsts = (synset for tag in wordnet.FILE_SUFFIXES for synset in meanings(lemma, tag)[:1])
    return all(lemma in each.words and not any(map(str.isdigit, each.words)) for each in firsts)


def distractors(span: Span, count: int = 3, avoid: Collection[str] = ()) -> list[str]:
    """Fewer than `count`, often none, where no more would be fair. `avoid` holds lemmas."""
    if len(span.tokens) != 1:
        raise ValueError(f"A gap is one word, not {len(span.tokens)}.")
    [answer] = span.tokens
    lemma, pos, sentence = answer.lemma.lower(), answer.pos, span.sentence(_WHOLE_SENTENCE)
    before = [t for t in span.document.tokens[sentence.start : span.start] if t.is_word]
    if not _can_be_gap(answer) or (form := _form(answer, before)) is None:
        return []
    noun = _described(span.document.tokens[span.end : sentence.end]) if pos == "ADJ" else None
    start = _AFTER_ARTICLE.get(before[-1].text.lower()) if before else None
    taken = {each.lower() for each in avoid}
    taken |= {each.lower() for token in sentence.tokens for each in (token.text, token.lemma)}
    chosen: dict[str, str] = {}
    for other in _likest_first(lemma, pos, form, seed=sentence.text):
        if len(chosen) >= count:
            break
        word = option(other, pos, form)
        if word is None or {word, other} & taken or (start and not start.match(word)):
            continue
        if noun and form is Form.BASE and not is_foreign_to(other, noun):
            continue
        if not _could_stand_for(lemma, other, pos) and not any(
            are_one_family(each, other) for each in (lemma, *chosen)
        ):
            chosen[other] = word
    return [_cased_like(answer.text, word) for word in chosen.values()]


def _can_be_gap(answer: Token) -> bool:
    if answer.pos not in _GAP_TAGS or answer.is_name or not answer.text.isalpha():
        return False
    # With no senses, nothing tells which words are its synonyms.
    return len(answer.text) >= _SHORTEST and bool(meanings(answer.lemma.lower(), answer.pos))


def _described(after: Sequence[Token]) -> str | None:
    """The last noun of the phrase that an adjective opens."""
    phrase = takewhile(lambda token: token.pos in {"ADJ", "NOUN"}, after)
    nouns = [token.lemma.lower() for token in phrase if token.pos == "NOUN"]
    return nouns[-1] if nouns else None


def _form(answer: Token, before: list[Token]) -> Form | None:
    """None where the spelling hides it, as with `aircraft`, and nothing else shows it."""
    word = answer.text.lower()
    form = form_of(word, answer.lemma.lower(), answer.pos)
    if form is Form.BASE and answer.pos == "NOUN":
        if tag_share(word, ("NN2",)) > 0.5:
            return Form.S
        return None if tag_share(word, ("NN0",)) > 0.5 else form
    if form is Form.BASE and answer.pos == "VERB" and is_own_past(word):
        helpers = (t.lemma.lower() for t in reversed(before) if t.pos != "ADV" and t.lemma != "not")
        helper = next(helpers, "")
        return (
            form if helper in _BEFORE_BASE else Form.PAST if helper in _BEFORE_PARTICIPLE else None
        )
    return form


def _likest_first(lemma: str, pos: str, form: Form, seed: str) -> list[str]:
    """By frequency and looks, a little shuffled so that each sentence has its own options."""
    level, ending = max(frequency.zipf(lemma), _RAREST), _ending(lemma)
    salt = zlib.crc32(f"{lemma} {seed}".encode())

    def unlikeness(other: str) -> float:
        return (
            abs(stock(pos)[other] - level)
            + _PER_LETTER * abs(len(other) - len(lemma))
            + _OTHER_ENDING * (_ending(other) != ending)
            + _OTHER_GRAMMAR * (_grammar(other, pos) != _grammar(lemma, pos))
            + _SHUFFLE * zlib.crc32(other.encode(), salt) / 2**32
        )

    near = (other for other, zipf in stock(pos).items() if abs(zipf - level) <= _WIDEST_GAP)
    return sorted(near, key=unlikeness)


def _ending(lemma: str) -> str:
    return found[0] if (found := _TELLING_ENDING.search(lemma)) else ""


@cache
def _grammar(lemma: str, pos: str) -> bool:
    """Whether a noun can be counted, or a verb takes an object."""
    if pos == "NOUN":
        return inflect(lemma, pos, Form.S) is not None
    return pos == "VERB" and any(each.takes_object for each in meanings(lemma, pos)[:1])


def _could_stand_for(lemma: str, other: str, pos: str) -> bool:
    """One person, place or act of speech mostly fits where another does, however unlike."""
    fields = [{each.field for each in meanings(w, pos)[:_MAIN_SENSES]} for w in (lemma, other)]
    return (pos in _WITH_FIELDS and bool(fields[0] & fields[1])) or are_near(lemma, other)


def _cased_like(answer: str, word: str) -> str:
    return word.upper() if answer.isupper() else word.capitalize() if answer[0].isupper() else word
