"""The headword of a tagged word: what a learner would find it under in a dictionary."""

from predictors.text.candidates import word_scores
from predictors.text.claws import is_known
from predictors.text.tokeniser import words
from predictors.wordnet import base_forms, capitals, is_lemma, uses
from predictors.wordnet.inflection import unlisted_base

_FUNCTION_WORDS = {
    "i": "I", "me": "I", "him": "he", "us": "we", "them": "they", "an": "a", "these": "this",
    "those": "that", "n't": "not", "ca": "can", "wo": "will", "sha": "shall", "'ll": "will",
    "'d": "would", "'s": "'s",
}  # fmt: skip
_AUXILIARIES = {"VB": "be", "VH": "have", "VD": "do"}
_IRREGULAR = {
    ("people", "NOUN"): "person", ("bases", "NOUN"): "base",
    ("gonna", "VERB"): "go", ("wanna", "VERB"): "want",
    ("gotta", "VERB"): "get", ("ai", "AUX"): "be",
}  # fmt: skip
# WordNet would derive these from another word, which is not how they are used.
_OWN_HEADWORDS = words("""
    news series species means politics economics physics ethics athletics headquarters clothes
    data media more most less least further thanks
""")


def lemma(form: str, tag: str, pos: str, keep_capitals: bool) -> str:
    word = form.lower()
    if pos in {"PUNCT", "SYM", "X"}:
        return form
    if pos == "PROPN":
        return _name(form)
    if keep_capitals:
        return form.removesuffix("s") if tag == "NN2" else form
    if (word, pos) in _IRREGULAR:
        return _IRREGULAR[word, pos]
    if tag[:2] in _AUXILIARIES:
        return _AUXILIARIES[tag[:2]]
    if pos == "VERB":
        return _verb(word, tag)
    if pos == "NOUN":
        return _noun(word, tag)
    if pos in {"ADJ", "ADV"}:
        return _graded(word, tag, pos)
    return "we" if (word, tag) == ("'s", "PNP") else _FUNCTION_WORDS.get(word, word)


def _name(form: str) -> str:
    """A name as written, unless it is plainly a plural: "Muslims" or "MPs", but not "Sanders"."""
    singular, word = form[:-1], form.lower()
    if not form.endswith("s") or len(form) < 3:
        return form
    is_people = word[:-1] in capitals().adjectives and is_lemma(word[:-1], "NOUN")
    is_noun = is_known(word) and _is_never_a_name(word) and _noun(word, "NN2") == word[:-1]
    return singular if singular.isupper() or is_people or is_noun else form


def _is_never_a_name(word: str) -> bool:
    scores = word_scores(word)
    return "NN2" in scores and "NP0" not in scores


def _verb(word: str, tag: str) -> str:
    bases = _bases(word, "VERB")
    if is_lemma(word, "VERB") and (tag in {"VVB", "VVI"} or not bases or _is_own_past(word, bases)):
        return word
    return bases[0] if bases else unlisted_base(word, "VERB")


def _is_own_past(word: str, bases: list[str]) -> bool:
    """WordNet derives "feed" from "fee", and "bed" from "be"."""
    return word.endswith("eed") or (len(word) == 3 and bases[0] == "be")


def _noun(word: str, tag: str) -> str:
    if word in _OWN_HEADWORDS:
        return word
    bases = _bases(word, "NOUN")
    if is_lemma(word, "NOUN") and (tag != "NN2" or not bases):
        return word
    if bases:
        return word if uses(word, "NOUN") > 4 * uses(bases[0], "NOUN") + 4 else bases[0]
    return unlisted_base(word, "NOUN") if tag == "NN2" else word


def _graded(word: str, tag: str, pos: str) -> str:
    if word in _OWN_HEADWORDS:
        return word
    is_graded = tag in {"AJC", "AJS"} or (pos == "ADV" and word.endswith(("er", "est")))
    if not is_graded and is_lemma(word, pos):
        return word
    bases = base_forms(word, pos) or [b for b in base_forms(word, "ADJ") if is_lemma(b, pos)]
    return bases[0] if bases else word


def _bases(word: str, pos: str) -> list[str]:
    """Base forms of the word, or failing that of its last part: "co-wrote" is "co-write"."""
    prefix, hyphen, stem = word.rpartition("-")
    return base_forms(word, pos) or [prefix + hyphen + base for base in base_forms(stem, pos)]
