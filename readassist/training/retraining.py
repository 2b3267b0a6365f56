"""One training job, from the snapshot to the rescored library."""

from pathlib import Path
from typing import Any

from django.db import transaction

from predictors.corpora.dlu import Record
from predictors.errors import InputError
from predictors.evaluation.breakdown import break_down
from predictors.evaluation.promotion import MIN_LEARNERS, MIN_POSITIVES, judge
from predictors.evaluation.report import summarise
from predictors.lookup import EncoderUnavailable, LookupModel, load_model, train_model
from readassist.scoring import versions
from readassist.scoring.models import ModelVersion
from readassist.training import factsheets, jobs, rollout, searching
from readassist.training.models import DEFAULT_KIND, FOLDER_OPTIONS, Action, Status, TrainingJob
from readassist.training.snapshot import Snapshot, take_snapshot

MIN_TRAINING_CLICKS = 100


def retrain(job: TrainingJob) -> None:
    steps = job.trials + 4
    job.advance(0, steps)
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
    found = {}
    if job.action == Action.SEARCH:
        if (best := searching.best_settings(job, snapshot.train, steps)) is None:
            return
        found = best
    job.advance(steps - 3, steps)
    candidate = _train(job, snapshot, found)
    job.advance(steps - 2, steps)
    wins = _wins(job, candidate, rivals, snapshot)
    job.advance(steps - 1, steps)
    if job.action != Action.RETRAIN:
        _offer(job, candidate, snapshot, wins)
    elif wins:
        _promote(job, candidate, snapshot, active)
    else:
        if job.keep and (version := _store(job, candidate, snapshot)):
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


def _train(job: TrainingJob, snapshot: Snapshot, found: dict[str, float]) -> LookupModel:
    options: dict[str, Any] = {"checkpoints": jobs.checkpoints(), "progress": job.say}
    options |= {k: Path(v) if k in FOLDER_OPTIONS else v for k, v in job.options.items()}
    if found:
        options["settings"] = found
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
    wins = all(verdict.wins for verdict in verdicts.values())
    job.record(wins=wins, verdicts=[[name, each.reason] for name, each in verdicts.items()])
    return wins


def _store(job: TrainingJob, candidate: LookupModel, snapshot: Snapshot) -> ModelVersion | None:
    """None if the job was cancelled or restarted meanwhile."""
    candidate.metadata["metrics"] = job.metrics["held_back"]
    measured = break_down(candidate, snapshot.held_back, snapshot.train)
    with transaction.atomic():
        if not job.lock_if_unfinished():
            return None
        job.version = version = versions.store(candidate, snapshot.cutoff)
        job.save(update_fields=["version"])
        trained_here = "init_from" not in job.options
        factsheets.describe(version, candidate, measured, trained_here=trained_here)
    return version


def _offer(job: TrainingJob, candidate: LookupModel, snapshot: Snapshot, wins: bool) -> None:
    if version := _store(job, candidate, snapshot):
        job.finish(
            Status.DONE,
            f"Kept the candidate as {version}. It would {'win' if wins else 'not win'} under the "
            "promotion rule. The active model is unchanged.",
        )


def _promote(
    job: TrainingJob, candidate: LookupModel, snapshot: Snapshot, rival: ModelVersion
) -> None:
    if (version := _store(job, candidate, snapshot)) is None:
        return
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
