"""An administrator's choice of the active model."""

from django.db import transaction
from django.db.models import Exists, OuterRef

from readassist.scoring import versions
from readassist.scoring.models import ModelVersion, ModelVersionQuerySet
from readassist.training import rollout
from readassist.training.models import Action, Status, TrainingJob


def runnable() -> ModelVersionQuerySet:
    """All but the built-in models of earlier releases, whose weights are gone."""
    newer = ModelVersion.objects.filter(built_in=OuterRef("built_in"), pk__gt=OuterRef("pk"))
    return ModelVersion.objects.exclude(Exists(newer), folder="").defer("personal")


def activate(job: TrainingJob) -> None:
    version = job.version
    assert version
    job.say(f"Trying out {version}.")
    rollout.require_fit_to_serve(version)
    job.advance(1, 3)
    rollout.score_articles_in_use(version, job.say)
    with transaction.atomic():
        if not job.lock_if_unfinished():
            return
        versions.activate(version)
        job.record(activated=True)
    job.advance(2, 3)
    rollout.score_the_rest(version, job.say)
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
    if previous is None or not versions.roll_back(active, to=previous):
        return None
    for job in pending:
        job.cancel()
    return previous
