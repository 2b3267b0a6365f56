"""The CLAWS tags that a word could have, before its neighbours are considered."""

from enum import Enum, auto
from functools import lru_cache

import regex

from predictors.text import claws
from predictors.text.tokeniser import LEADING, is_opaque, words
from predictors.wordnet import base_forms, capitals, is_lemma


class Capital(Enum):
    """What the capital letters of a word say about it."""

    ABSENT = auto()
    UNCLEAR = auto()  # it starts a sentence, or is in a headline
    DELIBERATE = auto()


_OPEN_CLASSES = ("NN", "NP", "AJ", "AV0", "VV")
_MARKS = {
    **dict.fromkeys("([{", "PUL"),
    **dict.fromkeys(")]}", "PUR"),
    **dict.fromkeys(words("\" ' “ ” ‘ ’ `` '' ` « »"), "PUQ"),
    "&": "CJC",
    "%": "NN0",
}
# The corpus splits or spells these otherwise.
_FIXED = {
    "etc.": "AV0", "e.g.": "AV0", "i.e.": "AV0", "vs.": "PRP", "v.": "PRP", "approx.": "AV0",
    "a.m.": "NN0", "p.m.": "NN0", "a.m": "NN0", "p.m": "NN0", "pm": "NN0",
    "gonna": "VVG", "wanna": "VVB", "gotta": "VVN",
}  # fmt: skip
# The corpus model takes these for adverbs about half the time.
_NEVER_ADVERBS = words("same former latter other few fewer many several vice")
_ALSO_NAMES = words("may will bill mine don")
# Any other acronym is taken for a name, since a name must never be highlighted.
_COMMON_ACRONYMS = words(
    "AI AIDS ATM CD CEO CPU DJ DNA DVD GDP HIV ID IQ NGO PC RNA SUV TV UFO VIP"
)
_NUMBER = regex.compile(r"\.?\p{N}[\p{N}.,:/-]*")
_ORDINAL = regex.compile(r"\d[\d,]*(?:st|nd|rd|th)")
_DECADE = regex.compile(r"(?:'|mid-)?\d*0s")
_GUESS_RANGE = 4.0
_USUAL_TAG_BONUS = 2.0
# For words in neither the corpus nor WordNet, with the usual tag first.
_TAGS_BY_ENDING = (
    ("ed", "VVN VVD AJ0"),
    ("ing", "VVG NN1 AJ0"),
    ("ly", "AV0 AJ0"),
    (("al", "ble", "ic", "ive", "less", "ous"), "AJ0 NN1"),
    (("ss", "us", "is"), "NN1 AJ0"),
    ("s", "NN2 VVZ"),
    ("", "NN1 AJ0 VVI"),
)


@lru_cache(maxsize=25_000)
def candidates(form: str, capital: Capital) -> claws.Scores:
    """Return log P(word, tag) for each possible tag, up to a constant."""
    if tag := _tag_by_shape(form):
        return {tag: 0.0}
    word = form.lower()
    scores = word_scores(word)
    if capital is Capital.ABSENT:
        return _without_name(scores)
    if capital is Capital.DELIBERATE or not is_ordinary(word):
        return _deliberate_capital(form, scores)
    return scores


@lru_cache(maxsize=25_000)
def word_scores(word: str) -> claws.Scores:
    """Return the corpus's tag scores. For a word that it lacks, WordNet corrects the guess."""
    if claws.is_known(word):
        scores = claws.tag_probabilities(word)
        if word in _NEVER_ADVERBS:
            scores.pop("AV0", None)
        return scores or {"NN1": 0.0}
    listed = _dictionary_tags(word)
    stem = word.rpartition("-")[2]
    if not listed and stem.isalpha() and stem != word:
        return word_scores(stem)
    guessed = claws.tag_probabilities(word)
    floor = max(guessed.values(), default=0.0) - _GUESS_RANGE
    if listed:
        return {tag: max(guessed.get(tag, floor), floor) for tag in listed}
    tags = next(tags for ending, tags in _TAGS_BY_ENDING if word.endswith(ending))
    scores = {tag: max(guessed.get(tag, floor), floor) for tag in tags.split()}
    return {**scores, tags[:3]: floor + _GUESS_RANGE + _USUAL_TAG_BONUS}


def likeliest(scores: claws.Scores) -> str:
    return max(scores, key=scores.__getitem__)


def is_function_word(word: str) -> bool:
    return claws.is_known(word) and not likeliest(word_scores(word)).startswith(_OPEN_CLASSES)


def is_ordinary(word: str) -> bool:
    """Tell whether English has this word in lower case, and not only as a name."""
    if is_function_word(word):
        return True
    if word in capitals().always and not (is_lemma(word, "VERB") or is_lemma(word, "ADV")):
        return False
    if word.endswith("s") and word[:-1] in capitals().always and not is_lemma(word[:-1], "VERB"):
        return False
    if claws.is_known(word) and likeliest(word_scores(word)) != "NP0":
        return True
    return bool(_dictionary_tags(word.rpartition("-")[2]))


def _tag_by_shape(form: str) -> str | None:
    if form.endswith("$") or not any(map(str.isalnum, form)):
        return _MARKS.get(form, "PUN")
    if _NUMBER.fullmatch(form):
        return "CRD"
    if _ORDINAL.fullmatch(form):
        return "ORD"
    if _DECADE.fullmatch(form):
        return "NN2"
    if is_opaque(form):
        return "NP0"
    if form[0].isupper() and form.removesuffix(".") in LEADING:
        return "NP0"
    return "PNP" if form == "I" else _FIXED.get(form)


def _without_name(scores: claws.Scores) -> claws.Scores:
    common = {tag: score for tag, score in scores.items() if tag != "NP0"}
    if "NP0" in scores and not any(tag.startswith("NN") for tag in common):
        common["NN1"] = scores["NP0"]
    return common


def _deliberate_capital(form: str, scores: claws.Scores) -> claws.Scores:
    word = form.lower()
    if len(form) > 1 and form.removesuffix("s").isupper():
        if form.removesuffix("s") in _COMMON_ACRONYMS:
            return {"NN2" if form.endswith("s") else "NN1": 0.0}
        return {"NP0": 0.0}
    if is_function_word(word) and word not in _ALSO_NAMES:
        return scores
    if word.rpartition("-")[2] in capitals().adjectives:
        return {"AJ0": 0.0, "NP0": -1.0} if is_lemma(word, "NOUN") else {"AJ0": 0.0}
    return {"NP0": 0.0}


def _dictionary_tags(word: str) -> list[str]:
    tags = []
    for pos, lemma_tags in (("NOUN", "NN1"), ("VERB", "VVB VVI"), ("ADJ", "AJ0"), ("ADV", "AV0")):
        if is_lemma(word, pos):
            tags += lemma_tags.split()
    if base_forms(word, "NOUN"):
        tags.append("NN2")
    if base_forms(word, "ADJ"):
        tags.append("AJS" if word.endswith("st") else "AJC")
    if base_forms(word, "VERB"):
        if word.endswith("s"):
            tags += ["VVZ", "NN2"]  # WordNet has "podcast" only as a verb
        else:
            tags += ["VVG", "AJ0"] if word.endswith("ing") else ["VVD", "VVN", "AJ0"]
    return tags
