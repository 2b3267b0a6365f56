"""Scoring the library with a model that goes live: first what learners need, then the rest."""

from collections.abc import Callable
from datetime import timedelta

from django.utils import timezone

from predictors.errors import InputError
from predictors.lookup import LookupModel
from predictors.text import analyse
from readassist.reading.models import Reading
from readassist.scoring import scorer, versions
from readassist.scoring.models import ModelVersion

IN_USE_FOR = timedelta(days=30)
_TRIAL_TEXT = "Officials curbed grain exports as the drought worsened."


def tried_out(version: ModelVersion) -> LookupModel:
    """The model, once it has scored something: one that loads may still need an endpoint."""
    model = versions.load(version)
    cohorts = model.cohorts.stored()
    model.logits([analyse(_TRIAL_TEXT)] * len(cohorts), cohorts)
    return model


def require_fit_to_serve(version: ModelVersion) -> None:
    counts = tried_out(version).report()
    if (invalid := counts.get("invalid_json", 0)) > counts.get("prompts", 0) / 2:
        raise InputError(
            f"{invalid} of {counts['prompts']} trial answers of {version} were invalid JSON, "
            "so it would highlight almost nothing. Try a larger model or more answer_tokens."
        )


def score_articles_in_use(model: ModelVersion, progress: Callable[[str], None]) -> None:
    """Run before activation: a learner's ability is estimated from the scores of what they read."""
    recent = Reading.objects.filter(started_at__gt=timezone.now() - IN_USE_FOR)
    scorer.score_all(
        model, scorer.unscored(model).filter(pk__in=recent.values("version")), progress
    )


def score_the_rest(model: ModelVersion, progress: Callable[[str], None]) -> None:
    scorer.score_all(model, scorer.unscored(model), progress)
