"""One learner's chance of looking up each token of an article, or any word of some difficulty."""

from collections.abc import Sequence

import numpy as np
from django.utils import timezone

from predictors.arrays import Floats, Integers
from predictors.lookup.logistic import Gaussian
from predictors.lookup.personal import Learner, Observation
from readassist.accounts.models import User
from readassist.annotations.scores import Served, cohort_scores, scores_to_serve, served, shipped
from readassist.reading import evidence, seams
from readassist.reading.placement import Result, result_of, usual_evidence


def predict(learner: User, version_id: int, model_id: int | None = None) -> tuple[Served, Floats]:
    """Return one learner's look-up probability for each token of an article, and the model."""
    if model_id is None:
        model, logits = scores_to_serve(version_id)
    else:
        logits = cohort_scores(version_id, model := served(model_id), cohort=0)
    profile = _profile(learner)
    rate = evidence.rate_of(learner) if model.cohorts.rates else None
    if cohort := model.cohorts.number(model.cohorts.of(profile, rate)):
        logits = cohort_scores(version_id, model, cohort)
    history = evidence.history(learner, model.pk, cohort) if model.personal.population else []
    lemmas = evidence.lemmas_of(version_id)
    chances = model.personal.probabilities(logits, lemmas, profile, history, _standing(learner))
    for correct in seams.word_memories:
        chances = correct(learner.pk, lemmas, chances)
    return model, chances


def lookup_curve(learner: User, logits: Floats) -> Floats:
    """Return a learner's chance of looking up a word at each difficulty.

    For words that the learner has not met, by the shipped model's logits.
    """
    model, unmet = shipped(), np.full(len(logits), -1)
    history = evidence.history(learner, model.pk, cohort=0)
    return cautious_chances(
        model, learner, result_of(learner.pk, timezone.now()), logits, unmet, history
    )


def cautious_chances(
    model: Served,
    learner: User,
    result: Result | None,
    logits: Floats,
    lemmas: Integers,
    history: Sequence[Observation],
) -> Floats:
    """Return a learner's chances of look-ups, for judging how hard a text is.

    For judging how hard a text is, from no more than the check and the readings given.

    Without a check, a usual one for their level stands in. The model's own prior comes from few
    people below B2, and would send a beginner to texts that are far too hard.
    """
    profile, known = (
        _profile(learner),
        result.evidence if result else usual_evidence(learner.cefr_self),
    )
    standing = model.population.standing(profile, known)
    return model.personal.probabilities(logits, lemmas, profile, history, standing)


def _profile(learner: User) -> Learner:
    """Without the estimated level, which would count the same evidence twice."""
    return Learner(learner.l1 or None, learner.cefr_self, None)


def _standing(learner: User) -> Gaussian | None:
    if (result := result_of(learner.pk, timezone.now())) is None:
        return None
    return shipped().population.standing(_profile(learner), result.evidence)
