"""What a web process needs of a model."""

from functools import lru_cache

import numpy as np
from django.db.models import Q, QuerySet
from numpy.typing import NDArray

from predictors.lookup.personal import PersonalStep
from readassist.runtime.compiled import Compiled
from readassist.scoring.models import SHIPPED, ModelVersion, Scores, unpack


@Compiled
def _best_scores(version_id: int) -> QuerySet[Scores, tuple[int, bytes | memoryview]]:
    servable = Q(model__is_active=True) | Q(model__built_in=SHIPPED)
    return (
        Scores.objects.filter(servable, version=version_id)
        .order_by("-model__is_active", "-model_id")
        .values_list("model_id", "logits")[:1]
    )


def scores_to_serve(version_id: int) -> tuple[int, NDArray[np.float32]]:
    """The active model's id and logits, or the shipped model's until a worker has made them."""
    [(model_id, logits)] = _best_scores(version_id)
    return model_id, unpack(logits)


@lru_cache(maxsize=8)
def personal_step_of(model_id: int) -> tuple[PersonalStep, float]:
    """A version's personal step and threshold, which never change."""
    personal, threshold = ModelVersion.objects.values_list("personal", "threshold").get(pk=model_id)
    return PersonalStep.from_json(personal), threshold
