"""Find the verb of a headline, which has too few small words to give it away."""

from collections.abc import Sequence

from predictors.lexicon.inflection import base_forms, uses
from predictors.text.candidates import word_scores

# How far, in log probability, the corpus may favour the noun: "collapses" passes, "talks" does not.
_NOUN_LEAD = 1.5


def missed_verb(forms: Sequence[str], tags: Sequence[str]) -> int | None:
    """Where "collapses" is in "Bridge collapses in storm", if all was tagged without a verb."""
    if tags[-1] == "PUN" or any(tag.startswith("V") for tag in tags):
        return None
    for index in range(1, len(forms) - 1):
        follows_subject = tags[index - 1] in {"NN1", "NP0"} and tags[index + 1] != "PRF"
        if tags[index] == "NN2" and follows_subject and _is_likely_verb(forms[index].lower()):
            return index
    return None


def _is_likely_verb(word: str) -> bool:
    scores, bases = word_scores(word), base_forms(word, "VERB")
    if not bases or not scores.keys() >= {"NN2", "VVZ"}:
        return False
    is_close = scores["NN2"] - scores["VVZ"] <= _NOUN_LEAD
    return is_close and uses(bases[0], "VERB") > uses(bases[0], "NOUN")
