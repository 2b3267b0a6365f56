"""The tags that a word could have, before its neighbours are considered."""

from functools import lru_cache

from predictors.text import claws


@lru_cache(maxsize=50_000)
def candidates(form: str, capital_matters: bool) -> claws.Scores:
    if not any(map(str.isalnum, form)):
        return {"PUN": 0.0}
    scores = claws.tag_probabilities(form.lower()) or {"NN1": 0.0}
    if capital_matters and form[0].isupper():
        scores["NP0"] = max(scores.values()) + 1
    return scores
