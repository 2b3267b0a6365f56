"""One learner's chance of looking up each token of an article."""

from predictors.arrays import Floats
from readassist.accounts.models import User
from readassist.reading import evidence
from readassist.reading.models import learner_in
from readassist.scoring.serving import Served, cohort_scores, scores_to_serve


def predict(learner: User, version_id: int) -> tuple[Served, Floats]:
    model, logits = scores_to_serve(version_id)
    profile = learner_in(learner)
    rate = evidence.rate_of(learner) if model.cohorts.rates else None
    if cohort := model.cohorts.number(model.cohorts.of(profile, rate)):
        logits = cohort_scores(version_id, model, cohort)
    history = evidence.history(learner, model.pk, cohort) if model.personal.population else []
    lemmas = evidence.lemmas_of(version_id)
    return model, model.personal.probabilities(logits, lemmas, profile, history)
