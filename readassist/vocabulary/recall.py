"""What marks and reviews tell the learner model about single words.

They say nothing of ability, since only words that were looked up get them.
"""

from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone

from predictors.arrays import Floats, Integers
from readassist.runtime.compiled import Compiled, among
from readassist.vocabulary.models import Item
from readassist.vocabulary.scheduling import chance_of_recall

# The least chance of a look-up for a word that was missed in its latest review.
_MISSED = 0.5


@Compiled
def _remembered(learner_id: int, keys: list[int]) -> QuerySet[Item, Any]:
    """Of a lemma's senses, the one touched last. To miss `call off` is not to miss `call`."""
    return (
        (Item.objects.known() | Item.objects.single_words())
        .filter(among("lemma_key", keys), learner=learner_id)
        .order_by("lemma_key", "-changed_at")
        .distinct("lemma_key")
        .values_list("lemma_key", "is_known", "met_at", "reviewed_at", "was_recalled", "stability")
    )


def known_among(learner_id: int, keys: list[int]) -> list[int]:
    return [key for key, is_known, *_ in _remembered(learner_id, keys) if is_known]


def corrected_chances(learner_id: int, lemmas: Integers, chances: Floats) -> Floats:
    corrected, now = chances.copy(), timezone.now()
    rows = _remembered(learner_id, np.unique(lemmas).tolist())
    for key, is_known, met_at, reviewed_at, was_recalled, stability in rows:
        if is_known:
            corrected[lemmas == key] = 0
        elif reviewed_at is None or reviewed_at < met_at:
            continue
        elif was_recalled:
            corrected[lemmas == key] *= 1 - chance_of_recall(stability, reviewed_at, now)
        else:
            corrected[lemmas == key] = corrected[lemmas == key].clip(_MISSED)
    return corrected
