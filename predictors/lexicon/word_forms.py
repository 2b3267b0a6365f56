"""Which form of its lemma a word is, and the same form of another lemma."""

import re
from collections import defaultdict
from collections.abc import Mapping
from enum import StrEnum
from functools import cache

from predictors import wordnet
from predictors.lexicon.frequency import listed_zipf
from predictors.wordnet import base_forms


class Form(StrEnum):
    """Each with its regular ending. `PAST` is both the past tense and the participle."""

    BASE = ""
    S = "s"
    PAST = "ed"
    ING = "ing"
    COMPARATIVE = "er"
    SUPERLATIVE = "est"


# Verbs whose past tense or participle is spelt like the base.
_UNCHANGED = re.compile(
    r"(mis|off|out|over|re|un|under|up)?(be|broad|fore|tele)?(beat|bet|bid|burst|cast|come|cost|cut"
    r"|hit|hurt|let|put|quit|read|rid|run|set|shed|shut|slit|split|spread|thrust)"
)
# On the Zipf scale. A form that is much rarer than its base is a slip or a joke: `informations`.
_RAREST_FORM, _MOST_RARER = 2.0, 1.3
_MOST_RARER_COMPARED = 2.0


def form_of(word: str, lemma: str, pos: str) -> Form:
    """Tell which form of its lemma a word is. Both are in lower case."""
    if word == lemma:
        return Form.BASE
    if pos == "NOUN":
        return Form.S
    if pos == "VERB":
        if word.endswith("ing"):
            return Form.ING
        return Form.S if word.endswith("s") and word != "was" else Form.PAST
    return Form.SUPERLATIVE if word.endswith("st") else Form.COMPARATIVE


def is_own_past(verb: str) -> bool:
    return _UNCHANGED.fullmatch(verb) is not None


def inflect(lemma: str, pos: str, form: Form) -> str | None:
    """Inflect a lemma, if that form is regular and in real use. A past is a participle too."""
    if form is Form.BASE:
        return lemma
    listed = [each for each in _listed(pos).get(lemma, ()) if form_of(each, lemma, pos) is form]
    if form is Form.PAST and is_own_past(lemma):
        return None
    if not all(each.endswith(form) for each in listed):
        return None
    # `hoped` is no form of `hop`.
    own = [
        each for each in (*listed, _regular(lemma, form)) if base_forms(each, pos)[:1] == [lemma]
    ]
    word = max(own, key=listed_zipf, default="")
    is_compared = form in {Form.COMPARATIVE, Form.SUPERLATIVE}
    least = listed_zipf(lemma) - (_MOST_RARER_COMPARED if is_compared else _MOST_RARER)
    return word if listed_zipf(word) >= max(least, _RAREST_FORM) else None


def _regular(lemma: str, form: Form) -> str:
    if form is Form.ING:
        return re.sub("(?<=[^eoy])e$", "", lemma) + "ing"
    if re.search("[^aeiou]y$", lemma):
        return lemma[:-1] + ("ies" if form is Form.S else f"i{form}")
    if form is Form.S:
        return lemma + ("es" if lemma.endswith(("s", "x", "z", "ch", "sh")) else "s")
    return lemma.removesuffix("e") + form


@cache
def _listed(pos: str) -> Mapping[str, list[str]]:
    forms = defaultdict(list)
    for form, lemmas in wordnet.irregular_forms(pos).items():
        for lemma in lemmas:
            if form != lemma:
                forms[lemma].append(form)
    return forms
