"""A bounded search for a kind's settings, inside the training data."""

import hashlib
import shutil
from collections.abc import Sequence

from predictors.corpora.dlu import Record
from predictors.evaluation.breakdown import FEWEST_LEARNERS
from predictors.evaluation.promotion import MIN_POSITIVES
from predictors.evaluation.recipes import Recipe
from predictors.evaluation.search import best_trial, format_settings, search
from predictors.evaluation.spaces import Range, Space
from readassist.training.models import Status, TrainingJob, checkpoints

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
    trials = search(
        Recipe(job.kind), SPACES[job.kind], fitting, tuning, folder, job.trials, progress
    )
    best = best_trial(trials)
    job.record(trials=[[format_settings(each.settings), each.auc, each is best] for each in trials])
    job.say(f"The best settings are {format_settings(best.settings)}.")
    return best.settings
