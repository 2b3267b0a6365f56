"""The headword of a tagged word."""

from predictors.lexicon.inflection import base_forms


def lemma(form: str, tag: str, pos: str) -> str:
    if pos == "PROPN":
        return form
    word = form.lower()
    if pos in {"VERB", "AUX"}:
        return next(iter(base_forms(word, "VERB")), word)
    if tag == "NN2":
        return next(iter(base_forms(word, "NOUN")), word)
    return word
