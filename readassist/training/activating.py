"""Making a model the active one, and scoring the library with it: first what learners need."""

from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from predictors.errors import InputError
from predictors.lookup import LookupModel
from predictors.text import analyse
from readassist.annotations import model_versions, scoring
from readassist.annotations.models import ModelVersion, ModelVersionQuerySet
from readassist.reading.models import Reading
from readassist.training.models import Action, Status, TrainingJob

IN_USE_FOR = timedelta(days=30)
_TRIAL_TEXT = "Officials curbed grain exports as the drought worsened."


def tried_out(version: ModelVersion) -> LookupModel:
    """Load a model and score something with it: one that loads may still need an endpoint."""
    model = model_versions.load(version)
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
    scoring.score_all(
        model, scoring.unscored(model).filter(pk__in=recent.values("version")), progress
    )


def score_the_rest(model: ModelVersion, progress: Callable[[str], None]) -> None:
    scoring.score_all(model, scoring.unscored(model), progress)


def runnable() -> ModelVersionQuerySet:
    """Return all versions but the built-in models of earlier releases, whose weights are gone."""
    newer = ModelVersion.objects.filter(built_in=OuterRef("built_in"), pk__gt=OuterRef("pk"))
    return ModelVersion.objects.exclude(Exists(newer), folder="").defer("personal")


def activate(job: TrainingJob) -> None:
    version = job.version
    assert version
    job.say(f"Trying out {version}.")
    require_fit_to_serve(version)
    job.advance(1, 3)
    score_articles_in_use(version, job.say)
    with transaction.atomic():
        if not job.lock_if_unfinished():
            return
        model_versions.activate(version)
        job.record(activated=True)
    job.advance(2, 3)
    score_the_rest(version, job.say)
    job.finish(Status.DONE, f"Activated {version}, and rescored the library.")


@transaction.atomic
def roll_back(active: ModelVersion) -> ModelVersion | None:
    """Bring back the version before `active`, unless that is no longer the active one.

    It needs no worker: the old scores are still stored, and the sweep adds those of newer articles.
    """
    # An activation that was asked for earlier would undo this. Jobs are always locked first.
    pending = list(
        TrainingJob.objects.unfinished().filter(action=Action.ACTIVATE).select_for_update()
    )
    previous = runnable().previously_active().first()
    if previous is None or not model_versions.roll_back(active, to=previous):
        return None
    for job in pending:
        job.cancel()
    return previous
