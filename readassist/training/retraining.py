"""Training a candidate, with a bounded search for its settings, and promoting it if it wins."""

import hashlib
import shutil
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils import timezone

from predictors.corpora import Record
from predictors.errors import InputError
from predictors.evaluation import (
    FEWEST_LEARNERS,
    MIN_LEARNERS,
    MIN_POSITIVES,
    Range,
    Recipe,
    Space,
    best_trial,
    break_down,
    format_settings,
    judge,
    search_settings,
    summarise,
)
from predictors.lookup import (
    EncoderUnavailable,
    LookupModel,
    Provenance,
    load_model,
    parent_folder,
    train_model,
)
from predictors.ml import MANIFEST
from readassist.annotations import model_versions
from readassist.annotations.models import ModelVersion
from readassist.training import activating, factsheets
from readassist.training.models import (
    DEFAULT_KIND,
    FOLDER_OPTIONS,
    Action,
    Status,
    TrainingJob,
    checkpoints,
)
from readassist.training.snapshot import Snapshot, take_snapshot

_FINE_TUNING = {"epochs": Range(1, 4), "learning_rate": Range(1e-5, 5e-4, log=True)}
SPACES: dict[str, Space] = {
    "words": {
        "trees": Range(50, 300, 25),
        "depth": Range(3, 8),
        "learning_rate": Range(0.02, 0.15, log=True),
    },
    "contextual": _FINE_TUNING,
    "transformer": _FINE_TUNING | {"batch": Range(8, 32, 8)},
}
MOST_TRIALS = 20
MIN_TRAINING_CLICKS = 100


def split_for_tuning(records: Sequence[Record]) -> tuple[list[Record], list[Record]]:
    """Four fifths of the learners to fit each trial, and a fifth to measure it."""
    learners = {record.user_id for record in records}
    shuffled = sorted(learners, key=lambda name: hashlib.sha256(name.encode()).digest())
    aside = set(shuffled[::5])
    return (
        [record for record in records if record.user_id not in aside],
        [record for record in records if record.user_id in aside],
    )


def best_settings(job: TrainingJob, train: Sequence[Record], steps: int) -> dict[str, float] | None:
    """Search for a kind's best settings. With too little data, the job ends."""
    fitting, tuning = split_for_tuning(train)
    clicks = min(sum(each.labels.count(1) for each in part) for part in (fitting, tuning))
    learners = len({record.user_id for record in tuning})
    if clicks < MIN_POSITIVES or learners < FEWEST_LEARNERS:
        job.finish(
            Status.TOO_LITTLE_DATA,
            "Too little data for a search. It sets a fifth of the training data's learners aside, "
            f"and needs {MIN_POSITIVES} look-ups from {FEWEST_LEARNERS} of them.",
        )
        return None
    job.say(f"Tuning on {learners:,} learners of the training data.")
    begun = 0

    def progress(line: str) -> None:
        nonlocal begun
        if line.startswith("Trial "):
            begun += 1
            job.advance(begun, steps)
        job.say(line)

    folder = checkpoints() / "search"
    shutil.rmtree(folder, ignore_errors=True)  # A worker that was killed leaves one.
    trials = search_settings(
        Recipe(job.kind), SPACES[job.kind], fitting, tuning, folder, job.trials, progress
    )
    best = best_trial(trials)
    job.record(trials=[[format_settings(each.settings), each.auc, each is best] for each in trials])
    job.say(f"The best settings are {format_settings(best.settings)}.")
    return best.settings


def retrain(job: TrainingJob) -> None:
    steps = job.trials + 4
    job.advance(0, steps)
    active = model_versions.active_version()
    incumbent = _active_model(active)
    rivals = {f"the active model, {active}": incumbent}
    if active.built_in != "frequency":
        rivals["frequency"] = load_model("frequency")
    snapshot = _snapshot(job, active, incumbent)
    snapshot = snapshot.unseen_by(*(rival.fitted_on for rival in rivals.values()))
    job.say(f"To train on: {_describe(snapshot.train)}.")
    job.say(f"Held back: {_describe(snapshot.held_back)}.")
    if snapshot.left_out:
        job.say(f"Left out, since a model was fitted on them: {_describe(snapshot.left_out)}.")
    if _ends_for_want_of_data(job, snapshot):
        return
    found = {}
    if job.action == Action.SEARCH:
        if (best := best_settings(job, snapshot.train, steps)) is None:
            return
        found = best
    job.advance(steps - 3, steps)
    candidate = _train(job, snapshot, found)
    # A held-back reading may have a copy, under another id, among those trained on.
    snapshot = snapshot.unseen_by(candidate.fitted_on)
    if _ends_for_want_of_data(job, snapshot):
        return
    job.advance(steps - 2, steps)
    wins = _wins(job, candidate, rivals, snapshot)
    job.advance(steps - 1, steps)
    if job.action != Action.RETRAIN:
        _offer(job, candidate, snapshot, wins)
    elif wins:
        _promote(job, candidate, snapshot, active)
    else:
        if job.keep and (version := _store(job, candidate, snapshot)):
            job.say(f"Kept the candidate as {version}. {model_versions.how_to_activate(version)}")
        job.finish(Status.REJECTED, f"No clear winner, so {active} stays active.")


def _active_model(active: ModelVersion) -> LookupModel:
    try:
        return activating.tried_out(active)
    except InputError as error:
        raise InputError(
            f"a candidate must be judged against the active model, {active}, which does not run. "
            f"Mend it, or run `readassist activate_model default`. The cause: {error}"
        ) from None


def _parent(job: TrainingJob) -> Path | None:
    return parent_folder(job.options.get("init_from"), job.options.get("encoder"))


def _snapshot(job: TrainingJob, active: ModelVersion, incumbent: LookupModel) -> Snapshot:
    """Hold back nothing that a model without a record of its data may have met."""
    cutoff, judge_imported = active.data_cutoff, factsheets.can_judge_on_imports(active, incumbent)
    if (parent := _parent(job)) and not Provenance.read(parent).is_complete:
        written = datetime.fromtimestamp((parent / MANIFEST).stat().st_mtime, UTC)
        cutoff, judge_imported = max(cutoff or written, written), False
    if not judge_imported:
        job.say(
            "The active or the starting model has no record of its data, so only this site's "
            "newer readings can judge the candidate."
        )
    return take_snapshot(cutoff, judge_imported=judge_imported)


def _clicks(records: list[Record]) -> int:
    return sum(record.labels.count(1) for record in records)


def _learners(records: list[Record]) -> int:
    return len({record.user_id for record in records})


def _describe(records: list[Record]) -> str:
    return (
        f"{len(records):,} readings by {_learners(records):,} learners, "
        f"with {_clicks(records):,} look-ups"
    )


def _ends_for_want_of_data(job: TrainingJob, snapshot: Snapshot) -> bool:
    if (
        _clicks(snapshot.train) >= MIN_TRAINING_CLICKS
        and _clicks(snapshot.held_back) >= MIN_POSITIVES
        and _learners(snapshot.held_back) >= MIN_LEARNERS
    ):
        return False
    job.finish(
        Status.TOO_LITTLE_DATA,
        f"Too little data, so nothing changed. Retraining needs {MIN_TRAINING_CLICKS} look-ups to "
        f"train on, and {MIN_POSITIVES} more from {MIN_LEARNERS} learners held back.",
    )
    return True


def _train(job: TrainingJob, snapshot: Snapshot, found: dict[str, float]) -> LookupModel:
    options: dict[str, Any] = {"checkpoints": checkpoints(), "progress": job.say}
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
        name: judge(candidate, rival, snapshot.held_back, snapshot.history)
        for name, rival in rivals.items()
    }
    for name, verdict in verdicts.items():
        job.say(f"Against {name}: {verdict.reason}")
    for name, count in candidate.report().items():
        job.say(f"In scoring, {name.replace('_', ' ')}: {count:,}")
    job.metrics = {
        "held_back": summarise(candidate, snapshot.held_back, snapshot.history),
        "against": {name: verdict.metrics for name, verdict in verdicts.items()},
    }
    job.save(update_fields=["metrics"])
    wins = all(verdict.wins for verdict in verdicts.values())
    job.record(wins=wins, verdicts=[[name, each.reason] for name, each in verdicts.items()])
    return wins


def _store(job: TrainingJob, candidate: LookupModel, snapshot: Snapshot) -> ModelVersion | None:
    """None if the job was cancelled or restarted meanwhile."""
    candidate.metadata["metrics"] = job.metrics["held_back"]
    measured = break_down(candidate, snapshot.held_back, snapshot.history)
    cutoff = snapshot.cutoff if candidate.fitted_on.is_complete else timezone.now()
    with transaction.atomic():
        if not job.lock_if_unfinished():
            return None
        job.version = version = model_versions.store(candidate, cutoff)
        job.save(update_fields=["version"])
        factsheets.describe(version, candidate, measured, trained_here=_parent(job) is None)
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
    activating.score_articles_in_use(version, job.say)
    with transaction.atomic():
        if not job.lock_if_unfinished():
            return
        if not model_versions.activate(version, instead_of=rival):
            job.finish(Status.REJECTED, f"{rival} was replaced meanwhile, so nothing changed.")
            return
        job.promoted = version
        job.save(update_fields=["promoted"])
    activating.score_the_rest(version, job.say)
    job.finish(Status.PROMOTED, f"Promoted {version}, and rescored the library.")
