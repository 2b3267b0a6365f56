"""The stock of words that a test may offer as wrong options."""

from functools import cache
from math import exp

from predictors.lexicon import frequency, network, wordnet
from predictors.lexicon.capitals import capitals
from predictors.lexicon.inflection import base_forms, is_lemma
from predictors.lexicon.nearness import meanings
from predictors.lexicon.word_forms import Form, inflect
from predictors.text import claws
from readassist.aids.wholesome import is_wholesome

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
_SHORTEST = 4


@cache
def stock(pos: str) -> dict[str, float]:
    """Lemmas that are met at least once in a million words, with their Zipf frequencies."""
    listed = frequency.common_words("en").items()
    return {
        word: zipf
        for word, zipf in listed
        if len(word) >= _SHORTEST and is_lemma(word, pos) and word not in capitals().always
    }


@cache
def option(lemma: str, pos: str, form: Form) -> str | None:
    """The lemma in this form, if that is a real, ordinary and harmless word of this kind."""
    word = inflect(lemma, pos, form) if (pos, form) in _TAGS else None
    if word is None or tag_share(word, _TAGS[pos, form]) < _MAINLY:
        return None
    # `older` and `findings` are lemmas too, but do not look like the base form.
    if pos != "VERB" and base_forms(lemma, pos):
        return None
    is_fit = _is_mainly(lemma, pos) and _is_ordinary(lemma, pos) and is_wholesome(lemma, pos)
    return word if is_fit else None


def tag_share(word: str, tags: tuple[str, ...]) -> float:
    """How much of the word's use in the tagger's corpus has these tags; 0 if it is not there."""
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
