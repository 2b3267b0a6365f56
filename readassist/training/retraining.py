"""One training job, from the snapshot to the rescored library."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction

from predictors.corpora.dlu import Record
from predictors.errors import InputError
from predictors.evaluation.promotion import MIN_LEARNERS, MIN_POSITIVES, judge
from predictors.evaluation.report import summarise
from predictors.lookup import EncoderUnavailable, LookupModel, load_model, train_model
from readassist.scoring import versions
from readassist.scoring.models import ModelVersion
from readassist.training import rollout
from readassist.training.models import DEFAULT_KIND, FOLDER_OPTIONS, Status, TrainingJob
from readassist.training.snapshot import Snapshot, take_snapshot

MIN_TRAINING_CLICKS = 100


def retrain(job: TrainingJob) -> None:
    active = versions.active_version()
    rivals = {f"the active model, {active}": _active_model(active)}
    if active.built_in != "frequency":
        rivals["frequency"] = load_model("frequency")
    snapshot = take_snapshot(active.data_cutoff)
    job.say(f"To train on: {_describe(snapshot.train)}.")
    job.say(f"Held back: {_describe(snapshot.held_back)}.")
    if not _is_enough(snapshot):
        job.finish(
            Status.TOO_LITTLE_DATA,
            f"Too little data, so nothing changed. Retraining needs {MIN_TRAINING_CLICKS} "
            f"look-ups to train on, and {MIN_POSITIVES} more from {MIN_LEARNERS} learners "
            "held back.",
        )
        return
    candidate = _train(job, snapshot)
    if _wins(job, candidate, rivals, snapshot):
        _promote(job, candidate, snapshot, active)
        return
    if job.keep:
        version = _store(job, candidate, snapshot)
        job.say(f"Kept the candidate as {version}. {versions.how_to_activate(version)}")
    job.finish(Status.REJECTED, f"No clear winner, so {active} stays active.")


def _active_model(active: ModelVersion) -> LookupModel:
    try:
        return rollout.tried_out(active)
    except InputError as error:
        raise InputError(
            f"a candidate must be judged against the active model, {active}, which does not run. "
            f"Mend it, or run `readassist activate_model default`. The cause: {error}"
        ) from None


def _clicks(records: list[Record]) -> int:
    return sum(record.labels.count(1) for record in records)


def _learners(records: list[Record]) -> int:
    return len({record.user_id for record in records})


def _describe(records: list[Record]) -> str:
    return (
        f"{len(records):,} readings by {_learners(records):,} learners, "
        f"with {_clicks(records):,} look-ups"
    )


def _is_enough(snapshot: Snapshot) -> bool:
    return (
        _clicks(snapshot.train) >= MIN_TRAINING_CLICKS
        and _clicks(snapshot.held_back) >= MIN_POSITIVES
        and _learners(snapshot.held_back) >= MIN_LEARNERS
    )


def _train(job: TrainingJob, snapshot: Snapshot) -> LookupModel:
    options: dict[str, Any] = {"checkpoints": settings.HOME / "checkpoints", "progress": job.say}
    options |= {k: Path(v) if k in FOLDER_OPTIONS else v for k, v in job.options.items()}
    try:
        return train_model(job.kind or DEFAULT_KIND, snapshot.train, **options)
    except EncoderUnavailable as error:
        if job.kind or job.options:
            raise
        job.say(f"Training words instead: {error}")
        return train_model("words", snapshot.train, progress=job.say)


def _wins(
    job: TrainingJob, candidate: LookupModel, rivals: dict[str, LookupModel], snapshot: Snapshot
) -> bool:
    verdicts = {
        name: judge(candidate, rival, snapshot.held_back, snapshot.train)
        for name, rival in rivals.items()
    }
    for name, verdict in verdicts.items():
        job.say(f"Against {name}: {verdict.reason}")
    for name, count in candidate.report().items():
        job.say(f"In scoring, {name.replace('_', ' ')}: {count:,}")
    job.metrics = {
        "held_back": summarise(candidate, snapshot.held_back, snapshot.train),
        "against": {name: verdict.metrics for name, verdict in verdicts.items()},
    }
    job.save(update_fields=["metrics"])
    return all(verdict.wins for verdict in verdicts.values())


def _store(job: TrainingJob, candidate: LookupModel, snapshot: Snapshot) -> ModelVersion:
    candidate.metadata["metrics"] = job.metrics["held_back"]
    return versions.store(candidate, snapshot.cutoff)


def _promote(
    job: TrainingJob, candidate: LookupModel, snapshot: Snapshot, rival: ModelVersion
) -> None:
    version = _store(job, candidate, snapshot)
    rollout.score_articles_in_use(version, job.say)
    with transaction.atomic():
        if not job.lock_if_unfinished():
            return
        if not versions.activate(version, instead_of=rival):
            job.finish(Status.REJECTED, f"{rival} was replaced meanwhile, so nothing changed.")
            return
        job.promoted = version
        job.save(update_fields=["promoted"])
    rollout.score_the_rest(version, job.say)
    job.finish(Status.PROMOTED, f"Promoted {version}, and rescored the library.")
