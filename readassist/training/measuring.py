"""Jobs that measure one version or compare two, on readings that none of them has seen."""

from django.db import transaction

from predictors.evaluation import (
    MIN_LEARNERS,
    MIN_POSITIVES,
    break_down,
    labels_and_learners,
    paired_comparison,
    shortage,
)
from predictors.lookup import LookupModel
from readassist.annotations.models import ModelVersion
from readassist.training import activating, factsheets
from readassist.training.models import Status, TrainingJob
from readassist.training.snapshot import Snapshot, take_snapshot

_STEPS = 3


def measure(job: TrainingJob) -> None:
    assert job.version
    model = activating.tried_out(job.version)
    factsheets.describe(job.version, model)
    if unseen := _unseen_by(job, {job.version: model}):
        measured = break_down(model, unseen.held_back, unseen.history)
        with transaction.atomic():
            if job.lock_if_unfinished():
                factsheets.describe(job.version, model, measured)
                job.finish(Status.DONE, f"Measured {job.version}.")


def compare(job: TrainingJob) -> None:
    assert job.version and job.rival
    first, second = activating.tried_out(job.version), activating.tried_out(job.rival)
    if unseen := _unseen_by(job, {job.version: first, job.rival: second}):
        comparison = paired_comparison(first, second, unseen.held_back, unseen.history)
        better = job.version if comparison["gain"] > 0 else job.rival
        verdict = f"The difference is significant: {better} ranks words better."
        if not comparison["significant"]:
            verdict = "The difference is not significant."
        with transaction.atomic():
            if job.lock_if_unfinished():
                job.record(comparison=comparison)
                job.finish(Status.DONE, verdict)


def _unseen_by(job: TrainingJob, versions: dict[ModelVersion, LookupModel]) -> Snapshot | None:
    """Find the readings that none of the versions was fitted on. With too few, the job ends."""
    job.advance(1, _STEPS)
    cutoff = max((each.data_cutoff for each in versions if each.data_cutoff), default=None)
    with_imported = all(factsheets.can_judge_on_imports(*each) for each in versions.items())
    since = f"begun after {cutoff:%Y-%m-%d %H:%M} UTC" if cutoff else "of any date"
    imported = (
        "and the held-back learners of any imported sets"
        if with_imported
        else "but no imported sets, which a model with no record of its data may have seen"
    )
    job.say(f"Using this site's readings {since}, {imported}.")
    snapshot = take_snapshot(cutoff, share=1, judge_imported=with_imported)
    snapshot = snapshot.unseen_by(*(model.fitted_on for model in versions.values()))
    if snapshot.left_out:
        job.say(f"Left out {len(snapshot.left_out):,} readings that a version was fitted on.")
    clicked, learners = labels_and_learners(snapshot.held_back)
    if shortage(int(clicked.sum()), int((~clicked).sum()), len(set(learners))):
        job.finish(
            Status.TOO_LITTLE_DATA,
            f"Too little data. A fair figure needs {MIN_POSITIVES} look-ups, and as many words "
            f"passed over, from {MIN_LEARNERS} learners, in readings that were not trained on.",
        )
        return None
    job.say(f"Scoring {len(snapshot.held_back):,} readings by {len(set(learners)):,} learners.")
    job.advance(2, _STEPS)
    return snapshot
